package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine"
)

// Outage returns the attempt, if any, that keeps a trial from being evidence either way: a real
// backend or a model gave a step no answer, and the case did not ask for just that.
func (t *Task) Outage(trace *engine.Trace) *engine.Attempt {
	if trace.Workflow != "" && t.expect.misrouted(trace) {
		return nil // the miss came first
	}
	endedAt, _ := failureOf(trace)
	for i := range trace.Attempts {
		attempt := &trace.Attempts[i]
		if !attempt.Outage() || attempt.Step == endedAt && attempt.Failure.Kind == t.expect.failure.Kind {
			continue
		}
		// A retry makes up for an outage, unless the case counts the attempts.
		later := trace.Attempts[i+1:]
		next := slices.IndexFunc(later, func(other engine.Attempt) bool { return other.Step == attempt.Step })
		counted := slices.ContainsFunc(spellings(attempt.Step, attempt.Skill), func(name string) bool { return t.expect.attempts[name] > 0 })
		if counted || next < 0 || later[next].Attempt <= attempt.Attempt {
			return attempt
		}
	}
	return nil
}
