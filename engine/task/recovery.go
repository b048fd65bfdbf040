package task

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// mostFailuresInARow ends a task that keeps going on without its steps.
const mostFailuresInARow = 3

const plannedAgain = "planned again after "

func (r *reduction) attemptFailed(i int, why *failure.Failure) {
	step := &r.Steps[i]
	if step.ByPerson { // what they gave does not pass the step's checks
		r.handOver(i, why)
		return
	}
	step.InDoubt = step.InDoubt || r.leavesDoubt(i, why)
	if wait, ok := r.retryWait(i, why); ok {
		step.Retried++
		step.Failure = why
		r.move(i, BackingOff, r.event.Data, why)
		r.command(i, Command{Verb: Wait, Duration: wait, RetryAfter: why.RetryAfter})
	} else if step.InDoubt {
		r.handOver(i, why)
	} else {
		r.giveUp(i, why)
	}
}

func (r *reduction) leavesDoubt(i int, why *failure.Failure) bool {
	switch node, inner := r.node(i), r.event.Inner; {
	case inner != nil: // it has had its own doubts settled, unless it was stopped halfway
		return inner.Halted && len(inner.Sent) > 0
	case r.Steps[i].Status == Checking: // the write reached its backend, which said something unexpected
		return len(node.Writes) > 0 && (!node.Composite || node.Undo != 0 && !node.UndoesWithin)
	default:
		return len(node.Writes) > 0 && why.LeavesDoubt()
	}
}

func (r *reduction) retryWait(i int, why *failure.Failure) (time.Duration, bool) {
	step, node := &r.Steps[i], r.node(i)
	if step.Retried >= node.Retries || !why.Transient() || why.RetryAfter > LongestRetryAfter {
		return 0, false
	}
	jitter := rand.New(rand.NewPCG(r.Seed, uint64(r.Plan)<<48|uint64(i)<<24|uint64(step.Attempt))).Float64()
	wait := node.backoff(step.Retried + 1)
	if why.RetryAfter > 0 {
		wait = why.RetryAfter
	}
	wait += time.Duration(jitter * float64(node.mostJitter()))
	left, limited := r.timeLeft(i)
	return wait, !limited || wait < left
}

func (r *reduction) report(i int, why *failure.Failure) *Report {
	return &Report{Step: r.node(i).ID, Skill: r.node(i).Skill, Attempts: r.Steps[i].Attempt, Failure: *why, Data: r.event.Data}
}

// giveUp applies on_failure to a step that will not be tried again.
func (r *reduction) giveUp(i int, why *failure.Failure) {
	node := r.node(i)
	r.Steps[i].Failure = why
	choice := node.OnFailure
	if r.alone(i) {
		r.Streak++
	}
	if node.IsLoop() && choice == Fallback { // its list is at fault, so there is no item to fall back on
		choice = Fail
	}
	if r.Streak >= mostFailuresInARow && node.Item == nil && choice != Escalate && choice != Fail {
		streak := *why
		streak.Message += fmt.Sprintf(" (%d steps have failed in a row)", r.Streak)
		choice, why = Fail, &streak
	}
	switch {
	case choice == SkipAndNotify:
		r.notify(node.ID, "skipped after "+why.String())
		r.finish(i, StepMissed, "")
	case choice == Fallback:
		r.notify(node.ID, fmt.Sprintf("fell back to %s after %s", r.node(node.Fallback).Skill, why))
		r.move(i, Open, r.event.Data, why)
		r.start(node.Fallback)
	case choice == Escalate:
		r.handOver(i, why)
	case choice == Replan && r.mayReplan() && node.Item == nil:
		r.replan(i, r.report(i, why))
	default:
		r.fail(i, r.report(i, why))
	}
}

func (r *reduction) fail(i int, report *Report) {
	why, group, item := new(report.Failure), r.group(i), r.node(i).Item
	if item != nil {
		group = item.Loop
	}
	r.move(i, StepFailed, report.Data, why)
	for step := i; r.node(step).Parent != None && r.node(step).Parent != group; {
		step = r.node(step).Parent
		r.move(step, StepFailed, "", nil)
	}
	if group == None {
		r.end(Failed, report)
		return
	}
	if item != nil {
		r.fillLoop(group)
		return
	}
	r.abort(func(other int) bool { return r.group(other) == group })
	member := *why
	member.Message = "step " + report.Step + ": " + why.Message
	r.giveUp(group, &member)
}

// replan undoes the first plan's writes, since a second starts afresh.
func (r *reduction) replan(i int, cause *Report) {
	r.notify(cause.Step, plannedAgain+cause.String())
	r.move(i, StepFailed, cause.Data, new(cause.Failure))
	r.end(Planning, cause)
}
