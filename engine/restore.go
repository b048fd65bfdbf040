package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Restore rebuilds a task from its request, which has its id, seed and time, and its records so far.
// It needs no project and runs nothing. The task can be traced and amended at once, and Continue runs it.
func Restore(request Request, records []Record) (*Task, error) {
	root := (*Engine)(nil).newTask(request)
	root.writer = &journalWriter{}
	tasks := map[string]*Task{"": root}
	for i := range records {
		t := tasks[records[i].Inner]
		if t == nil {
			return nil, fmt.Errorf("record %d is of %q, which the task never started", i+1, records[i].Inner)
		}
		if err := t.absorb(&records[i], tasks); err != nil {
			return nil, fmt.Errorf("record %d: %w", i+1, err)
		}
		root.private.absorb(t.private)
	}
	for _, t := range tasks {
		t.private = root.private.clone()
		t.unsaved = &unsaved{attempts: len(t.attempts), secrets: len(t.private.values) + len(t.private.flags)}
	}
	root.writer.standing = *root.standing()
	return root, nil
}

func (t *Task) absorb(record *Record, tasks map[string]*Task) error {
	if t.unsaved = nil; t.unfinished == nil {
		t.unfinished = newUnfinished()
	}
	if record.Sent != nil {
		t.unfinished.sent[*record.Sent] = true
		return nil
	}
	if record.Data != nil {
		decoded, err := jsonvalue.Decode(record.Data)
		data, isObject := decoded.(map[string]any)
		if !isObject {
			return errors.Join(errors.New("its data is not a JSON object"), err)
		}
		maps.Copy(t.data, data)
	}
	if plan := record.Plan; plan != nil {
		input, _ := jsonvalue.Decode(plan.Input) // null for a task with no input
		t.request.Input, _ = input.(map[string]any)
		t.planText, t.byModel = plan.Text, plan.ByModel
	}
	t.private.restore(record.Sensitive, record.SensitiveFlags, record.OnlyVariables)
	t.attempts, t.unfinished.sideEffects = append(t.attempts, record.Attempts...), record.SideEffects
	for i := range record.Events {
		if err := t.replay(&record.Events[i], tasks); err != nil {
			return fmt.Errorf("event %s: %w", record.Events[i].Verb, err)
		}
	}
	return nil
}

// replay applies an event, and notes the commands that followed without carrying them out.
func (t *Task) replay(event *task.Event, tasks map[string]*Task) error {
	if event.Program != nil {
		if err := event.Program.CheckLinks(); err != nil {
			return err
		}
	} else if event.Verb == task.Plan && event.Failure == nil {
		return errors.New("it has neither steps nor a failure")
	}
	if err := t.advance(event); err != nil {
		return err
	}
	if event.Program != nil && event.Plan == 1 && (t.request.Planner != ByModel || t.request.Name != "") {
		t.unfinished.firstPlan = event.Program.Workflow
	}
	for _, command := range t.effects.Commands {
		if command.Verb == task.Abort {
			continue
		}
		t.unfinished.commands[command.Node] = issued{command, event.At}
		if command.Verb != task.Call || command.Decision != nil {
			continue
		}
		if node := &t.state.Program.Nodes[command.Node]; node.Composite && !node.Unwinds {
			input, _ := t.data[command.Data].(map[string]any)
			child := t.newChild(command, input)
			t.takeBackChild(child, command.Address)
			tasks[child.state.Task] = child
		}
	}
	return nil
}

// Continue runs a restored task until it ends or waits for a person, and writes each call's intent to the
// journal before it is made. Ending the context cancels the task. The caller then saves Unsaved, unless
// the error is another than ErrPaused: the task then stands as the journal has it.
func (e *Engine) Continue(ctx context.Context, t *Task, journal Journal) error {
	if err := t.attach(e); err != nil {
		return err
	}
	t.writer.journal = journal
	t.resume(ctx)
	return t.writer.halted()
}

// attach finds the workflows that a restored task had come to.
func (t *Task) attach(e *Engine) (err error) {
	if t.engine = e; t.state.Program == nil {
		return nil
	}
	first := t.given
	if first == nil && t.unfinished.firstPlan != "" {
		named, why := t.named(t.unfinished.firstPlan)
		if why != nil {
			return errors.New(why.Message)
		}
		first = named
	}
	if t.workflow = first; first != nil {
		t.contract = first.Contract
	}
	if t.planText != "" {
		if t.workflow, err = e.Library.Plan([]byte(t.planText), nil); err != nil {
			return err
		}
	}
	if !fits(t.workflow, t.state.Program) {
		return fmt.Errorf("the steps of %s are not those that the task started with", t.state.Program.Workflow)
	}
	for node, child := range t.children {
		t.configureChild(child, node)
		err = cmp.Or(err, child.attach(e))
	}
	return err
}

func fits(definition *workflow.Workflow, program *task.Program) bool {
	written := slices.DeleteFunc(slices.Clone(program.Nodes), func(n task.Node) bool {
		return n.Item != nil || n.Unwinds
	})
	return definition != nil && slices.EqualFunc(definition.Program.Nodes, written, func(a, b task.Node) bool {
		return a.ID == b.ID && a.Skill == b.Skill && a.Version == b.Version
	})
}

// resume takes up whatever was under way, and then drives the task.
func (t *Task) resume(ctx context.Context, events ...task.Event) {
	switch {
	case t.state.Name == task.Pending:
		events = append(events, task.Event{Verb: task.Start})
	case t.unfinished != nil && t.workflow != nil && t.request.StandIn == nil:
		t.engine.preparePrograms(ctx, t.workflow)
	}
	if t.unfinished != nil {
		for _, node := range slices.Sorted(maps.Keys(t.unfinished.commands)) {
			command := t.unfinished.commands[node]
			if command.Verb == task.Wait {
				command.Duration = max(time.Until(command.at.Add(command.Duration)), 0)
			}
			if t.state.Awaits(command.Command) {
				t.carryOut(ctx, command.Command)
			}
		}
		clear(t.unfinished.commands)
	}
	t.drive(ctx, events...)
}
