package tasks

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

type differ struct {
	was, now *engine.Task
	found    []taskview.Difference
}

// differences come in the order of the steps, so the first is most likely the cause.
func differences(was, now *engine.Task) []taskview.Difference {
	d := &differ{was: was, now: now, found: []taskview.Difference{}}
	before, after := was.Recording().Steps, now.Recording().Steps
	for _, step := range after {
		if i := slices.IndexFunc(before, func(old engine.RecordedStep) bool { return old.ID == step.ID }); i < 0 {
			d.say(step.ID, "is reached, and was not")
		} else {
			d.step(before[i], step)
			before = slices.Delete(before, i, i+1)
		}
	}
	for _, step := range before {
		d.say(step.ID, "was reached, and is not")
	}
	switch old, report := was.Trace().Failure, now.Trace().Failure; {
	case report != nil && (old == nil || old.Kind != report.Kind || old.Step != report.Step):
		d.say(report.Step, "the task is %s: %s", now.State(), report.String())
	case was.State() != now.State():
		d.say("", "the task was %s, and is %s", was.State(), now.State())
	default:
		d.value("", "output", was.Output(), now.Output())
	}
	return d.found
}

func (d *differ) step(old, step engine.RecordedStep) {
	if old.Skill != step.Skill {
		d.say(step.ID, "ran %q, and runs %q", old.Skill, step.Skill)
	}
	d.value(step.ID, "input", old.Input, step.Input)
	switch {
	case old.Status != step.Status:
		d.say(step.ID, "was %s, and is %s", old.Status, step.Status)
	case old.Attempts != step.Attempts && step.Status != task.StepCancelled:
		d.say(step.ID, "the attempts were %d, and are %d", old.Attempts, step.Attempts)
	default:
		d.value(step.ID, "result", old.Result, step.Result)
	}
}

// value masks before it quotes, since a quotation may be cut short.
func (d *differ) value(step, what string, old, value any) {
	if len(jsonvalue.Diff(old, value, false, 0)) == 0 {
		return
	}
	quotable := jsonvalue.Diff(d.now.MaskValue(d.was.MaskValue(old)), d.now.MaskValue(d.was.MaskValue(value)), false, 0)
	if len(quotable) == 0 {
		d.say(step, "%s differs in a sensitive value", what)
	}
	for _, difference := range quotable {
		d.say(step, "%s %s", what, difference)
	}
}

func (d *differ) say(step, format string, args ...any) {
	d.found = append(d.found, taskview.Difference{Step: step, What: d.now.Mask(d.was.Mask(fmt.Sprintf(format, args...)))})
}
