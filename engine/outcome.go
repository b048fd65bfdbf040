package engine

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
)

// Outcome is the little of a trace that a list of tasks needs. Its messages are not masked.
type Outcome struct {
	Degraded bool
	Ticket   *task.Ticket
	Report   *task.Report
	Culprit  string // see Trace.Culprit
	InDoubt  []string
	// Attempts take in those of composite steps. One whose reply was refused has that as its failure.
	Attempts []Attempt
}

// Outcome returns how the task stands.
func (t *Task) Outcome() Outcome {
	outcome := Outcome{Degraded: len(t.state.Notices) > 0, Ticket: t.state.AsInner().Ticket, Report: t.state.Report, Attempts: t.judgedAttempts(nil)}
	var steps Trace
	t.traceSteps(&steps)
	if outcome.InDoubt = steps.InDoubt; outcome.Report != nil {
		outcome.Culprit = t.Trace().Culprit()
	}
	return outcome
}

func (t *Task) judgedAttempts(all []Attempt) []Attempt {
	own := len(all)
	all = append(all, t.attempts...)
	for i := range t.effects.Transitions {
		event := &t.effects.Transitions[i]
		if event.From != string(task.Checking) || event.Failure == nil {
			continue
		}
		if j := slices.IndexFunc(all[own:], func(a Attempt) bool {
			return a.Step == t.path+event.Step && a.Attempt == event.Attempt && a.Failure == nil
		}); j >= 0 {
			all[own+j].Failure = event.Failure
		}
	}
	for _, child := range t.allChildren {
		all = child.judgedAttempts(all)
	}
	return all
}
