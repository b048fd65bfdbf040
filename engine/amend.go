package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
	return t.interject(event)
}

// interject applies an event and runs nothing. It stops what the event aborts, and leaves all else for resume.
func (t *Task) interject(event task.Event) error {
	event.At = t.now()
	if err := t.advance(&event); err != nil {
		return err
	}
	if t.unfinished == nil {
		t.unfinished = newUnfinished()
	}
	for _, command := range t.effects.Commands {
		if command.Verb == task.Abort {
			t.abort(command.Address)
		} else {
			t.unfinished.commands[command.Node] = issued{command, event.At}
		}
	}
	return nil
}

// Stop cancels a task that is not running, and runs nothing. If it has writes to undo, it is left for Continue.
func (t *Task) Stop() {
	_ = t.interject(t.cancellation(context.Background())) // refused if it is ending already
	t.checkpoint()
}

// EndsAs returns the state that a task will end in once its writes have been undone, or "" if it is not undoing.
func (t *Task) EndsAs() task.StateName { return t.state.EndsAs() }

// Expire is an answer that only Decide takes: the task's clock moves on until its approval has expired.
const Expire = task.Answer(task.Expire)

// ExpireIfDue rejects a restored task whose approval has expired, and runs nothing. It reports whether it had.
func (t *Task) ExpireIfDue() bool { return t.interject(task.Event{Verb: task.Expire}) == nil }

func (t *Task) answering(answer task.Answer, by string, data any) (task.Event, error) {
	if t.state.Name != task.HumanApproval {
		return task.Event{}, errors.New("the task is not waiting for a person")
	}
	data, err := jsonvalue.From(data)
	if err != nil {
		return task.Event{}, fmt.Errorf("the data is not JSON: %w", err)
	}
	event := t.decision(answer, by, data)
	event.At = t.now()
	_, _, err = task.Apply(t.state, event, task.Effects{})
	return event, err
}

// Decide answers the task's Question as Answer does, and runs on.
func (t *Task) Decide(ctx context.Context, answer task.Answer, by string, data any) error {
	if node, at := t.state.Expiry(); answer == Expire && node != task.None {
		t.skipped += max(at.Sub(t.now()), 0) + time.Millisecond
		t.drive(ctx, task.Event{Verb: task.Expire})
		return nil
	}
	event, err := t.answering(answer, by, data)
	if err == nil {
		t.drive(ctx, event)
	}
	return err
}

// Cancel ends a task that is not running, and undoes its writes.
func (t *Task) Cancel(ctx context.Context) { t.drive(ctx, task.Event{Verb: task.Cancel}) }

// Reopen sets a restored task that has ended to go on from a step, or with "" from the one that failed. It runs nothing.
func (t *Task) Reopen(step string) error {
	node := t.state.RetryFrom()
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
