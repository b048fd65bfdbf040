package engine

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Input returns what the task was asked, masked. Which values are sensitive is known only once there is a plan.
func (t *Task) Input() (input any, text string, planned bool) {
	hide := t.private.masker()
	if len(t.request.Input) > 0 {
		input = hide.Value(t.request.Input)
	}
	return input, hide.Text(t.request.Text), t.state.Program != nil
}

// CanReopen reports whether the task has stopped short at a place from which it can go on.
func (t *Task) CanReopen() bool {
	event := task.Event{Verb: task.Reopen, Address: task.Address{Plan: t.state.Plan, Node: t.state.RetryFrom()}}
	_, _, err := task.Apply(t.state, event, task.Effects{})
	return err == nil
}

// WasGiven reports whether a person has given this very value as the result of a step.
func (t *Task) WasGiven(value any) bool {
	for id, datum := range t.data {
		if strings.HasSuffix(id, ".given") && string(jsonvalue.Encode(datum)) == string(jsonvalue.Encode(value)) {
			return true
		}
	}
	return false
}

// AskedAbout returns the skill at which a restored task waits for a person, if it is one, and its input unmasked.
func (e *Engine) AskedAbout(t *Task) (*workflow.Skill, any, error) {
	node := t.state.Waiting()
	if node == task.None {
		return nil, nil, errors.New("the task is not waiting for a person")
	} else if err := t.attach(e); err != nil {
		return nil, nil, err
	}
	for t.state.Steps[node].Ticket.Nested {
		t = t.children[t.state.Program.Owner(node)]
		node = t.state.Waiting()
	}
	return t.workflow.Steps[t.state.Program.Written(node)].Skill, t.data[t.state.Steps[node].Input], nil
}

// Culprit names the skill, or else the step, where the failure that ended a task began.
// A group or a nested workflow passes a failure on with the step's name in front, so the shortest message is the first.
func (t *Trace) Culprit() string {
	if t.Failure == nil {
		return ""
	}
	name, message := cmp.Or(t.Failure.Skill, t.Failure.Step), t.Failure.Message
	for i := len(t.Events) - 1; i >= 0; i-- {
		event := &t.Events[i]
		if why := event.Failure; event.To == string(task.StepFailed) && why != nil && why.Kind == t.Failure.Kind &&
			strings.HasSuffix(message, ": "+why.Message) {
			name, message = cmp.Or(event.Skill, event.Step), why.Message
		}
	}
	return name
}

// timeBeforeQuestions is how long an attempt at a nested workflow had run when it last stopped for a person.
func (t *Task) timeBeforeQuestions(step string, attempt int) (took time.Duration) {
	for i := range t.effects.Transitions {
		if move := &t.effects.Transitions[i]; move.Step == step && move.Attempt == attempt && move.From == string(task.Calling) {
			took += move.Took
		}
	}
	return took
}
