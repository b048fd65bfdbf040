package drill

import (
	"context"
	"io"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/internal/tail"
	"github.com/skilldrill/skilldrill/skills"
)

// execName stands for the user's command in the ids of drills and in waivers.
const execName = "exec"

// Exec says how the user's own program is drilled. All but Command and Output hold for an agent too.
type Exec struct {
	Command string // for the shell
	Route   string // to fault; empty for all
	Stubs   []string
	Backend *url.URL       // the user's own server, which answers in place of the stubs; or nil
	Limit   skills.Seconds // of one run; zero for the default
	Output  io.Writer      // for all that the program prints
}

func (plan *Plan) planExec(ctx context.Context, p *project.Project) error {
	own := plan.request.Exec
	stubs, err := DeclaredStubs(ctx, p, own.Stubs)
	if err != nil {
		return err
	}
	backends, err := plan.openBackends(ctx, stubs)
	if err != nil {
		return err
	}
	program := &program{
		backends: backends, name: execName, flags: []string{"--exec", own.Command}, allWaivers: p.Drills.Waive,
		mask: secret.OfEnvironment(os.Environ()).Text, // the program has had all of it
	}
	program.start = func(ctx context.Context, front target.Front) ending { return own.run(ctx, front, stubs.HasModel()) }
	plan.jobs = program.drills(ctx)
	plan.workers, plan.Run.Drills.Exec = 1, own.Command // the program may keep files of its own
	return nil
}

func shell(command string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", "/C", command)
	}
	return exec.Command("/bin/sh", "-c", command)
}

func (e Exec) run(ctx context.Context, front target.Front, scripted bool) ending {
	proxy, err := front(nil)
	if err != nil {
		return ending{err: err}
	}
	command := shell(e.Command)
	if command.Env = append(os.Environ(), target.StubVariable+"="+proxy.String()); scripted {
		command.Env = append(command.Env, agent.ModelVariables(proxy.String(), gateway.DummyKey)...)
	}
	var printed, log tail.Buffer
	shown := &sharedWriter{to: e.Output}
	command.Stdout, command.Stderr = io.MultiWriter(&printed, shown), io.MultiWriter(&log, shown)
	process, err := sandbox.Start(command, sandbox.Policy{})
	if err != nil {
		return ending{err: err}
	}
	defer context.AfterFunc(ctx, process.Kill)()
	_ = process.Wait() // the exit code says the same
	return ending{code: command.ProcessState.ExitCode(), answer: strings.TrimSpace(printed.String()), log: log.String()}
}

// sharedWriter lets a program's two streams go to one place.
type sharedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *sharedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(text)
}
