package drill

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/faults"
)

const (
	// waitFactor is the share of each timeout and backoff that is really waited.
	waitFactor = 0.001
	// extraWait is how much longer than its timeout a healthy call may take. Past that the drill is inconclusive.
	extraWait = time.Minute

	pollInterval = 2 * time.Millisecond
)

var errTimedOut = errors.New("the shortened timeout has passed")

// call is one attempt of a step.
type call struct {
	key      callKey
	answer   engine.Scripted
	input    map[string]any
	failure  *failure.Failure
	accepted bool
	result   any            // what the skill's checks let through
	entries  []faults.Entry // its part of the ledger
}

// accepted reports whether the step's last attempt passed its checks.
func (p *stepProxy) accepted() bool { return p != nil && len(p.calls) > 0 && p.last().accepted }

func (p *stepProxy) last() call { return p.calls[len(p.calls)-1] }

// execute shortens a timeout only once a fault is holding the call, so load cannot time a healthy one out.
func (p *stepProxy) execute(ctx context.Context, attempt executor.Call, timeout time.Duration) engine.Scripted {
	before := p.proxy.Ledger().Requests
	patient, stop := context.WithTimeout(ctx, timeout+extraWait)
	defer stop()
	held, release := context.WithCancelCause(patient)
	if len(p.faults) > 0 {
		go p.timeOut(held, before, timeout, release)
	}
	answer := engine.Scripted{Result: p.executor.Execute(held, attempt)}
	if errors.Is(context.Cause(held), errTimedOut) {
		answer = engine.Scripted{Result: executor.Failed(failure.New(failure.Timeout, "no reply in %s", timeout)), Takes: timeout}
	}
	release(nil)
	// A write may land after its client has left, and must do so before any retry on every run.
	if (p.proxy.Wait(patient) != nil || patient.Err() != nil) && ctx.Err() == nil {
		p.setTrouble("it took over %s, though no fault held it", timeout+extraWait)
	}
	if why := answer.Error; why != nil && len(p.faults) == 0 {
		if !p.program && (why.Kind == failure.Unreachable || why.Kind == failure.ConnectionLost) {
			p.setTrouble("its stub could not be reached: %s", why.Message)
		}
		answer.Error = new(*why)
		answer.Error.RetryAfter = 0 // only a fault's is waited for
	}
	p.note(attempt, answer, before)
	return answer
}

func (p *stepProxy) note(attempt executor.Call, answer engine.Scripted, before int) {
	made := call{
		key: keyOf(p.step, p.skill, attempt), answer: answer,
		input: attempt.Input, failure: answer.Error, entries: since(p.proxy.Ledger(), before),
	}
	if answer.Error == nil {
		checked, breach := p.skill.CheckOutput(attempt.Input, answer.Data)
		made.result, made.accepted = checked, breach == nil
	}
	p.calls = append(p.calls, made)
}

func since(ledger faults.Ledger, requests int) []faults.Entry {
	return ledger.Entries[max(requests-ledger.Dropped, 0):]
}

func shortened(duration time.Duration) time.Duration {
	return time.Duration(float64(duration) * waitFactor)
}

// holds reports whether a fault would keep a call waiting for all of its timeout.
func (p *stepProxy) holds(fault faults.Fault, timeout time.Duration) bool {
	switch settings := fault.Settings.(type) {
	case *faults.Timeout, *faults.Stall, *faults.Hang:
		return true
	case *faults.EndlessBody:
		return p.program // which may read until the memory is full
	case *faults.Pause:
		return settings.For == 0 || time.Duration(settings.For) >= timeout
	case *faults.Latency:
		return time.Duration(settings.Delay) >= timeout
	default:
		return false
	}
}

// timeOut ends a call that a fault holds, and a program that a fault has set retrying without end.
func (p *stepProxy) timeOut(ctx context.Context, before int, timeout time.Duration, release context.CancelCauseFunc) {
	var hit time.Time
	for faults.Sleep(ctx, pollInterval) {
		entries := since(p.proxy.Ledger(), before)
		for _, fault := range p.faults {
			if !slices.ContainsFunc(entries, func(e faults.Entry) bool { return e.Fault == fault.Kind.Name }) {
				continue
			}
			if hit = cmp.Or(hit, time.Now()); p.holds(fault, timeout) && faults.Sleep(ctx, shortened(timeout)) {
				release(errTimedOut)
			}
		}
		if !p.program || hit.IsZero() {
			continue
		}
		overdue := time.Since(hit) > max(timeout, extraWait/2)
		if overdue || retriesBounded(faults.Ledger{Entries: entries}, mostTries) != nil {
			release(errTimedOut)
		}
	}
}
