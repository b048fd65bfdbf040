package history

import (
	"cmp"
	"path"
	"slices"
	"strings"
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
	Step        string           // the skill, or else the step, where that began
	Calls       []Call
}

// Call is one finished attempt of a skill.
type Call struct {
	Skill, Version string
	Took           time.Duration
	Failure        *failure.Failure // nil if its reply was accepted
	Nested         bool             // it ran a workflow, whose own calls are listed too
}

// TaskOf reduces a trace. A call whose reply was then refused has failed; one that was cancelled is left out.
func TaskOf(trace *engine.Trace) Task {
	t := Task{ID: trace.ID, Workflow: trace.Workflow, State: trace.State, Degraded: trace.Degraded}
	t.Started, t.Took = extent(trace)
	if report := trace.Failure; report != nil {
		t.Failure, t.Step = new(report.Failure), trace.Culprit()
	}
	latest, outer, paused := map[string]int{}, map[string]bool{}, map[string]time.Duration{}
	for _, event := range trace.Events {
		if event.Skill == "" || task.Status(event.To) == task.StepCancelled {
			continue
		}
		for step := path.Dir(event.Step); step != "." && step != "/"; step = path.Dir(step) {
			outer[step] = true
		}
		switch i, called := latest[event.Step]; {
		case task.Status(event.From) == task.Calling && task.Status(event.To) == task.Awaiting && asksWithin(trace, event):
			paused[event.Step] += event.Took // the same call goes on after the answer
		case task.Status(event.From) == task.Calling:
			latest[event.Step] = len(t.Calls)
			t.Calls = append(t.Calls, Call{
				Skill: event.Skill, Version: event.Version, Took: paused[event.Step] + event.Took, Failure: event.Failure,
				Nested: outer[event.Step],
			})
			delete(paused, event.Step)
		case called && task.Status(event.From) == task.Checking:
			t.Calls[i].Failure = cmp.Or(t.Calls[i].Failure, event.Failure)
		}
	}
	return t
}

// asksWithin tells a nested workflow that has stopped at a question from a call that has failed and gone to a person.
func asksWithin(trace *engine.Trace, stop task.Transition) bool {
	return slices.ContainsFunc(trace.Events, func(inner task.Transition) bool {
		return task.Status(inner.To) == task.Awaiting && strings.HasPrefix(inner.Step, stop.Step+"/") &&
			!inner.At.Before(stop.At.Add(-stop.Took)) && !inner.At.After(stop.At)
	})
}

func extent(trace *engine.Trace) (start time.Time, took time.Duration) {
	if len(trace.Events) == 0 {
		return start, 0
	}
	start = trace.Events[0].At
	return start, trace.Events[len(trace.Events)-1].At.Sub(start)
}
