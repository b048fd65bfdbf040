package target

import (
	"context"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// liveOnce lets each of some skills reach its real backend in one trial, and leaves the other trials to the stubs.
type liveOnce struct {
	mu      sync.Mutex
	waiting []string // the skills that have not been called for real yet
}

// run makes one trial of a case. Those that may make a real call go one at a time, so that only one does.
func (o *liveOnce) run(ctx context.Context, c *golden.Task, on *engine.Engine, seed uint64) *transcript.Execution {
	runOn := func(e *engine.Engine) *transcript.Execution {
		return c.Run(ctx, e, e.Live || slices.Contains(e.LiveSkills, c.Target), seed)
	}
	o.mu.Lock()
	if !slices.ContainsFunc(o.waiting, func(skill string) bool { return slices.Contains(c.Called, skill) }) {
		o.mu.Unlock()
		return runOn(on)
	}
	defer o.mu.Unlock()
	config := on.Config
	config.LiveSkills = slices.Concat(config.LiveSkills, o.waiting)
	execution := runOn(engine.New(config))
	trace := execution.Trace()
	passed := len(c.Check(execution, trace)) == 0
	o.waiting = slices.DeleteFunc(o.waiting, func(skill string) bool {
		return slices.ContainsFunc(trace.Attempts, func(a engine.Attempt) bool {
			// A refusal that the case expects shows nothing of the skill's work, so another case may try.
			refused := passed && a.Failure != nil && !a.Failure.LeavesDoubt()
			return a.Skill == skill && a.Backend != engine.ScriptBackend && !refused
		})
	})
	return execution
}
