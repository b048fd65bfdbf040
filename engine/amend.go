package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Answer settles a restored task's Question, and runs nothing. data, unless nil, stands for a failed step's result.
func (t *Task) Answer(answer task.Answer, by string, data any) error {
	event, err := t.answering(answer, by, data)
	if err != nil {
		return err
	}
	event.At = t.now()
	if err := t.advance(&event); err != nil {
		return err
	}
	for _, command := range t.effects.Commands {
		if command.Verb == task.Abort { // a denial ends the tasks of composite steps too
			t.abort(context.Background(), command.Address)
		}
	}
	return nil
}

func (t *Task) answering(answer task.Answer, by string, data any) (task.Event, error) {
	if t.state.Name != task.HumanApproval {
		return task.Event{}, errors.New("the task is not waiting for a person")
	}
	data, err := jsonvalue.From(data)
	if err != nil {
		return task.Event{}, fmt.Errorf("the data is not JSON: %w", err)
	}
	event := t.decision(answer, by, data)
	_, _, err = task.Apply(t.state, event, task.Effects{})
	return event, err
}

// Decide answers the task's Question as Answer does, and runs on.
func (t *Task) Decide(ctx context.Context, answer task.Answer, by string, data any) error {
	event, err := t.answering(answer, by, data)
	if err == nil {
		t.drive(ctx, event)
	}
	return err
}

// Cancel ends a task that is not running.
func (t *Task) Cancel(ctx context.Context) { t.drive(ctx, task.Event{Verb: task.Cancel}) }

// Reopen sets a restored task that has ended to go on from a step, or with "" from the one that failed. It runs nothing.
func (t *Task) Reopen(step string) error {
	node := t.state.FailedAt()
	if step != "" {
		var ids []string
		for i := range t.state.Steps {
			ids = append(ids, t.state.Program.Nodes[i].ID)
		}
		if node = slices.Index(ids, step); node < 0 && strings.Contains(step, "/") {
			return fmt.Errorf("a composite step runs again whole; name it, not %q within it", step)
		} else if node < 0 {
			return fmt.Errorf("there is no step %q%s", step, problem.Suggest(step, ids))
		}
	}
	return t.advance(&task.Event{Verb: task.Reopen, At: t.now(), Address: task.Address{Plan: t.state.Plan, Node: node}, Inner: &task.Inner{Sent: t.sentWithin()}})
}

// sentWithin takes in the writes of a composite step that was stopped before it could report them.
func (t *Task) sentWithin() (sent []string) {
	for _, child := range t.allChildren {
		sent = slices.Concat(sent, child.state.AsInner().Sent, child.sentWithin())
	}
	return sent
}
