package engine

import (
	"context"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

// StandIn carries out a task's calls in place of the engine's executors, so that none of those is reached.
//
// The task's clock then moves only by what a call Takes and by backoff, and the engine ends no call:
// however busy the machine is, a step times out only when the stand-in says so.
type StandIn struct {
	// Execute gets the step's path, and the timeout that the call has on the task's clock.
	// The steps of a parallel group call it concurrently.
	Execute func(ctx context.Context, step string, skill *workflow.Skill, call executor.Call, timeout time.Duration) Scripted
	// WaitFactor is the share of each backoff that is really waited. Retry-After is waited in full.
	WaitFactor float64

	// FailsAtEnd makes the task fail once all its steps have run, so that it undoes them.
	FailsAtEnd bool

	// Record, if set, is filled in as the task runs.
	Record *Reference
	// Follow, if set, is a run of the same request. Repeats is then asked before each stretch of it is taken over,
	// and reports whether the calls that were made there, each named by its step, would be answered as they were.
	Follow  *Reference
	Repeats func(steps []string) bool
}

// take returns what carries out an attempt. That of a composite step stays, since its own steps come here.
func (s *StandIn) take(result *callResult, skill *workflow.Skill, call executor.Call, composite executeFunc) executeFunc {
	timeout := result.command.Duration
	result.command.Duration, result.command.Within = 0, 0
	if skill.Inner != nil {
		return composite
	}
	result.log.Backend = StubBackend
	return func(ctx context.Context) executor.Result {
		answer := s.Execute(ctx, result.log.Step, skill, call, timeout)
		result.takes = answer.Takes
		return answer.Result
	}
}
