package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/sandbox"
)

const (
	refreshTimeout = 30 * time.Second
	// refreshPause keeps a backend that refuses every credential from starting the command for each call.
	refreshPause = 10 * time.Second
)

// Credentials renews secrets that have expired, and keeps the new values in memory.
// Engines share one. It is safe for concurrent use.
type Credentials struct {
	// Commands print the new value of the secret that they are listed under. They start in Dir.
	Commands map[string][]string
	Dir      string
	Now      func() time.Time

	mu     sync.Mutex
	values map[string]string
	latest map[string]*refresh
}

// refresh is one run of a command. Its other fields may be read once done is closed.
type refresh struct {
	done  chan struct{}
	ended time.Time
	err   error
}

// renewable returns the secrets of a spec that have a command. It is safe on nil.
func (c *Credentials) renewable(spec *Spec, servers *MCPServers) []string {
	if c == nil {
		return nil
	}
	names := slices.Compact(slices.Sorted(slices.Values(cmp.Or(servers, &MCPServers{}).SecretsOf(spec))))
	return slices.DeleteFunc(names, func(name string) bool { return c.Commands[name] == nil })
}

// value returns "" for a secret that has not been renewed. It is safe on nil.
func (c *Credentials) value(name string) string {
	if c == nil {
		return ""
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.values[name]
}

// renew replaces a value that was refused, unless another call has done so or is doing so.
func (c *Credentials) renew(ctx context.Context, name, refused string) error {
	c.mu.Lock()
	run := c.latest[name]
	if c.values[name] != refused {
		c.mu.Unlock()
		return nil
	}
	if run == nil || !run.ended.IsZero() && c.Now().Sub(run.ended) >= refreshPause {
		if run = (&refresh{done: make(chan struct{})}); c.latest == nil {
			c.values, c.latest = map[string]string{}, map[string]*refresh{}
		}
		c.latest[name] = run
		go c.carryOut(name, run) // other calls wait for it, so this one's end must not stop it
	}
	c.mu.Unlock()
	select {
	case <-run.done:
	case <-ctx.Done():
		return errors.New("the step's time ran out first")
	}
	if run.err == nil && c.value(name) == refused {
		return errors.New("its value was renewed only a moment ago")
	}
	return run.err
}

func (c *Credentials) carryOut(name string, run *refresh) {
	defer close(run.done)
	value, err := c.ask(c.Commands[name])
	c.mu.Lock()
	defer c.mu.Unlock()
	if run.ended, run.err = c.Now(), err; err == nil {
		c.values[name] = value
	}
}

// ask quotes nothing that the command printed, since any of it may be a secret.
func (c *Credentials) ask(command []string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), refreshTimeout)
	defer cancel()
	cmd, printed := exec.Command(command[0], command[1:]...), boundedOutput{overflow: cancel}
	cmd.Stdout = &printed
	process, err := sandbox.Start(cmd, sandbox.Policy{WorkDir: c.Dir})
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	if err := process.Wait(); err != nil {
		return "", fmt.Errorf("%s ended with %w", command[0], err)
	}
	value := strings.TrimSpace(strings.TrimPrefix(string(printed.text), "\uFEFF"))
	if value == "" || strings.ContainsFunc(value, breaksHeaderValue) {
		return "", fmt.Errorf("%s must print the new value alone, on one line", command[0])
	}
	return value, nil
}

// refreshing renews the secrets of a call that was refused, and makes it once more if that is safe.
type refreshing struct {
	Executor
	credentials *Credentials
	names       []string
	isProgram   bool
}

func (r refreshing) Prepare(ctx context.Context) {
	if inner, ok := r.Executor.(Preparer); ok {
		inner.Prepare(ctx)
	}
}

func (r refreshing) Execute(ctx context.Context, call Call) Result {
	used := map[string]string{}
	for _, name := range r.names {
		used[name] = r.credentials.value(name)
	}
	first := r.Executor.Execute(ctx, call)
	if first.Error == nil || first.Error.Kind != failure.CredentialsRefused {
		return first
	}
	renewed := false
	for _, name := range r.names {
		started, outcome := time.Now(), "renewed"
		if err := r.credentials.renew(ctx, name, used[name]); err != nil {
			outcome = err.Error()
			first.Error.Message += "; " + name + " was not refreshed: " + outcome
		} else {
			renewed = true
		}
		logged := Exchange{Target: "refresh " + name, Took: time.Since(started), Body: outcome}
		first.Exchanges = append(first.Exchanges, logged)
	}
	// A refused request had no effect, but a program may have made other writes before it.
	if !renewed || r.isProgram && call.IdempotencyKey != "" {
		return first
	}
	second := r.Executor.Execute(ctx, call)
	second.Exchanges = append(first.Exchanges, second.Exchanges...)
	return second
}
