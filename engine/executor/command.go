package executor

import (
	"bytes"
	"context"
	"os/exec"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/tail"
)

// commandExecutor starts a program for each call: JSON in, JSON out.
type commandExecutor struct {
	spec *Spec
	env  Environment
}

// Prepare finds or builds the program. Execute reports what went wrong with that.
func (e commandExecutor) Prepare(ctx context.Context) {
	_, _ = e.spec.command.launch(ctx, e.env.Programs)
}

func (e commandExecutor) Execute(ctx context.Context, call Call) Result {
	if call.Input == nil {
		call.Input = map[string]any{}
	}
	attempt := commandAttempt{spec: e.spec.command, env: e.env, call: call}
	scope, failed := e.env.scope(e.spec, call, &attempt.secrets)
	if failed != nil {
		return Failed(failed)
	}
	var err error
	attempt.launch, err = attempt.spec.launch(ctx, e.env.Programs)
	if ctx.Err() != nil {
		return Failed(Interrupted(ctx))
	}
	if err == nil {
		attempt.grant, err = attempt.spec.grant(scope, e.env, &attempt.secrets)
	}
	if err == nil && e.env.Disposable && e.spec.WritesFiles() {
		var copied workFolder
		copied, err = attempt.moveToCopy()
		defer copied.remove()
	}
	if err == nil {
		err = attempt.run(ctx)
	}
	if err != nil {
		return Failed(failure.New(failure.Misconfigured, "%s cannot be started: %s", e.spec.skill, attempt.secrets.Text(err.Error())))
	}
	data, failed := attempt.interpret(ctx)
	if host := attempt.refusedHost; failed != nil && host != nil && ctx.Err() == nil {
		failed = failure.New(failure.Forbidden, "%s; it asked for a host that is not under hosts%s",
			failed.Message, e.env.detail(attempt.secrets.Text(*host)))
	}
	logged := Exchange{Target: attempt.title, Status: attempt.exitCode, Took: attempt.took}
	logged.Body = e.env.loggable(attempt.log())
	return attempt.secrets.attachTo(resultOf(data, failed, []Exchange{logged}))
}

type commandAttempt struct {
	launch
	grant
	spec    *commandSpec
	env     Environment
	call    Call
	secrets secrets

	stdout      boundedOutput
	stderr      tail.Buffer
	exit        error // nil for status 0
	exitCode    int
	took        time.Duration
	refusedHost *string // one that it asked its proxy for in vain
}

// run returns an error only if the program was not started.
func (a *commandAttempt) run(ctx context.Context) error {
	ctx, a.stdout.overflow = context.WithCancel(ctx)
	defer a.stdout.overflow()

	cmd := exec.Command(a.program.Path, a.args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(jsonvalue.Encode(a.call.Input), '\n')), &a.stdout, &a.stderr
	cmd.Env = a.callVariables()

	var proxy *hostProxy
	if len(a.hosts) > 0 {
		var err error
		if proxy, err = startHostProxy(a.hosts); err != nil {
			return err
		}
		defer proxy.stop()
		a.policy.Ports, a.policy.TCPOnly, cmd.Env = []int{proxy.port}, true, append(cmd.Env, proxy.variables()...)
	}
	started := time.Now()
	process, err := a.spec.start(cmd, a.launch, a.grant)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	a.exit = process.Wait()
	if proxy != nil {
		a.refusedHost = proxy.refused.Load()
	}
	a.exitCode, a.took = cmd.ProcessState.ExitCode(), time.Since(started)
	return nil
}

func (a *commandAttempt) callVariables() []string {
	variables := []string{
		"SKILLDRILL_SKILL_DIR=" + a.spec.dir, "SKILLDRILL_TASK=" + a.call.Task, "SKILLDRILL_STEP=" + a.call.Step,
		"SKILLDRILL_ATTEMPT=" + strconv.Itoa(a.call.Attempt),
	}
	if key := a.call.IdempotencyKey; key != "" {
		variables = append(variables, "SKILLDRILL_IDEMPOTENCY_KEY="+key)
	}
	return variables
}
