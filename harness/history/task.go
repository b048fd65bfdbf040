package history

import (
	"cmp"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// Task is the little that the figures need to know of one.
type Task struct {
	ID          string // by which its source finds it again
	Workflow    string
	Origin      string // who or what started it
	Environment string
	State       task.StateName
	Degraded    bool
	Started     time.Time
	Took        time.Duration    // until its latest event
	Failure     *failure.Failure // why it ended badly
	Step        string           // where it did
	Calls       []Call
}

// Call is one finished attempt of a skill.
type Call struct {
	Skill, Version string
	Took           time.Duration
	Failure        *failure.Failure // nil if its reply was accepted
}

// TaskOf reduces a trace. A call whose reply was then refused has failed; one that was cancelled is left out.
func TaskOf(trace *engine.Trace) Task {
	t := Task{ID: trace.ID, Workflow: trace.Workflow, State: trace.State, Degraded: trace.Degraded}
	t.Started, t.Took = extent(trace)
	if report := trace.Failure; report != nil {
		t.Failure, t.Step = new(report.Failure), cmp.Or(report.Skill, report.Step)
	}
	latest := map[string]int{}
	for _, event := range trace.Events {
		if event.Skill == "" || task.Status(event.To) == task.StepCancelled {
			continue
		}
		if i, called := latest[event.Step]; task.Status(event.From) == task.Calling {
			latest[event.Step] = len(t.Calls)
			t.Calls = append(t.Calls, Call{Skill: event.Skill, Version: event.Version, Took: event.Took, Failure: event.Failure})
		} else if called && task.Status(event.From) == task.Checking {
			t.Calls[i].Failure = cmp.Or(t.Calls[i].Failure, event.Failure)
		}
	}
	return t
}

func extent(trace *engine.Trace) (start time.Time, took time.Duration) {
	if len(trace.Events) == 0 {
		return start, 0
	}
	start = trace.Events[0].At
	return start, trace.Events[len(trace.Events)-1].At.Sub(start)
}
