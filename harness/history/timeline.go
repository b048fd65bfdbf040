package history

import (
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// Timeline is when each step of a task did what.
type Timeline struct {
	Started time.Time
	Took    time.Duration
	Lanes   []Lane // in the order in which they started
}

// Lane is one step, or the planning.
type Lane struct {
	engine.StepTrace
	Took  time.Duration
	Spans []Span
}

// Span is a stretch of time that a step spent in one status.
type Span struct {
	Status      task.Status
	Attempt     int
	After, Took time.Duration    // After is from the task's start
	Failure     *failure.Failure // with which it ended
}

// TimelineOf lays out a trace. The steps of a plan that was replaced keep their lanes.
func TimelineOf(trace *engine.Trace) Timeline {
	var line Timeline
	line.Started, line.Took = extent(trace)
	lanes := map[string]int{}
	for _, event := range trace.Events {
		if event.Step == "" && task.StateName(event.From) != task.Planning {
			continue
		}
		if _, seen := lanes[event.Step]; !seen {
			lanes[event.Step] = len(line.Lanes)
			line.Lanes = append(line.Lanes, Lane{StepTrace: engine.StepTrace{ID: event.Step, Skill: event.Skill, Version: event.Version}})
		}
		lane := &line.Lanes[lanes[event.Step]]
		span := Span{Status: task.Status(event.From), Attempt: event.Attempt, After: event.At.Sub(line.Started) - event.Took, Took: event.Took, Failure: event.Failure}
		if lane.Status = task.Status(event.To); event.Step == "" {
			if span.Status, lane.Status = task.Preparing, task.StepDone; event.Failure != nil {
				lane.Status = task.StepFailed
			}
		}
		if span.Status != task.NotStarted && span.Status != task.StepDone { // a step that is done may yet be undone
			lane.Took, lane.Spans = lane.Took+span.Took, append(lane.Spans, span)
		}
	}
	for _, step := range trace.Steps {
		if i, seen := lanes[step.ID]; seen {
			line.Lanes[i].StepTrace = step
		}
	}
	return line
}
