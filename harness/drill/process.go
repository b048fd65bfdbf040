package drill

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
)

const (
	addressVariable = "SKILLDRILL_STUB_URL"
	watchInterval   = 100 * time.Millisecond
)

// programEnd is how one run of the user's program went.
type programEnd struct {
	ledger   faults.Ledger
	code     int
	outlived time.Duration // the limit, if it was killed there
	runaway  bool          // it was killed for retrying without end
}

func (e programEnd) String() string {
	if e.outlived > 0 || e.runaway {
		return "killed"
	}
	return fmt.Sprintf("exit code %d", e.code)
}

// inTime blames the fault only if it fired.
func (e programEnd) inTime(fault faults.Fault) *transcript.Finding {
	if e.outlived == 0 || fired(e.ledger, fault) != nil {
		return nil
	}
	return fails("deadline", "the program was still running after %s, and was killed", e.outlived)
}

func shell(command string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", "/C", command)
	}
	return exec.Command("/bin/sh", "-c", command)
}

func (plan *Plan) runProgram(ctx context.Context, stubs *stub.Stubs, fault faults.Fault) (end programEnd, err error) {
	own, aimed, leased := plan.request.Exec, []faults.Fault{fault}, lease{containers: plan.containers}
	defer leased.end()
	backend, err := leased.upstreamOf(ctx, stubs, "", aimed)
	if err != nil {
		return end, err
	}
	proxy, err := faults.Listen(faults.Options{Backend: backend, Container: backend.container, Route: stubs.Route, Faults: aimed, Seed: plan.request.Seed})
	if err != nil {
		return end, err
	}
	defer proxy.Close()
	command := shell(own.Command)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), addressVariable+"="+proxy.URL.String()), own.Output, own.Output
	process, err := sandbox.Start(command, sandbox.Policy{})
	if err != nil {
		return end, err
	}
	running, exited := context.WithCancel(ctx)
	watched := make(chan programEnd)
	go func() {
		stopped := watch(running, proxy, cmp.Or(time.Duration(own.Limit), defaultLimit))
		process.Kill()
		watched <- stopped
	}()
	_ = process.Wait() // its exit code is shown, and decides nothing
	exited()
	end = <-watched
	settling, stop := context.WithTimeout(ctx, extraWait)
	defer stop()
	err = proxy.Wait(settling)
	end.code, end.ledger = command.ProcessState.ExitCode(), proxy.Ledger()
	return end, err
}

// watch returns when the program has ended, or must be ended.
func watch(ctx context.Context, proxy *faults.Proxy, limit time.Duration) programEnd {
	for started := time.Now(); faults.Sleep(ctx, watchInterval); {
		if retriesBounded(proxy.Ledger(), mostTries) != nil {
			return programEnd{runaway: true}
		}
		if time.Since(started) > limit {
			return programEnd{outlived: limit}
		}
	}
	return programEnd{}
}
