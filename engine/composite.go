package engine

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

// composite is the executor of a workflow that is used as a skill. Each call is a task of its own.
type composite struct {
	engine *Engine
	skill  *workflow.Skill
}

// Execute runs the workflow outside any task, so there is nobody to ask if it needs a person.
func (c composite) Execute(ctx context.Context, call executor.Call) executor.Result {
	child := c.engine.newTask(Request{ID: call.Task + "/" + call.Step + "/" + strconv.Itoa(call.Attempt), Input: call.Input})
	child.given, child.state.Outer.Lineage = c.skill.Inner, call.IdempotencyKey
	child.drive(ctx, task.Event{Verb: task.Start})
	return child.asResult(ctx)
}

func (t *Task) asResult(ctx context.Context) executor.Result {
	switch report := t.state.Report; {
	case t.state.Name == task.Done:
		return executor.Succeeded(t.Output())
	case t.state.Name == task.HumanApproval:
		return executor.Failed(failure.New(failure.Denied, "the workflow needs a person"))
	case report != nil:
		inner := report.Failure
		if report.Step != "" {
			inner.Message = "step " + report.Step + ": " + inner.Message
		}
		return executor.Failed(&inner)
	case errors.Is(ctx.Err(), context.Canceled):
		return executor.Failed(failure.New(failure.Cancelled, "the workflow was cancelled"))
	default:
		return executor.Failed(failure.New(failure.Timeout, "the workflow did not end in time"))
	}
}

// childCall starts a composite step's task, or passes a person's decision on to the one that waits.
func (t *Task) childCall(command task.Command, input map[string]any) (*Task, executeFunc) {
	owner := t.state.Program.Owner(command.Node)
	child, unwinds := t.children[owner], owner != command.Node
	var first []task.Event
	switch decision := command.Decision; {
	case unwinds && decision == nil:
		_ = child.interject(task.Event{Verb: task.Undo}) // refused if it has nothing to undo, or has begun to
	case t.unfinished.holds(command) && (decision == nil || t.unfinished.sent[command.Address]): // it goes on from its own journal
	case decision != nil:
		first = append(first, child.decision(decision.Answer, decision.By, t.data[decision.Data]))
	default:
		child = t.newChild(command, input)
		t.configureChild(child, command.Node)
		t.shareReferences(child, command.Node)
	}
	delete(t.children, owner) // it belongs to the call until that arrives
	child.skipped, child.private = t.skipped, t.private.clone()
	return child, func(ctx context.Context) executor.Result {
		if child.deadline = (time.Time{}); command.Duration > 0 {
			child.deadline = child.now().Add(command.Duration)
		}
		child.resume(ctx, first...)
		if unwinds && child.state.Name.Ended() {
			return executor.Succeeded(nil)
		}
		return child.asResult(ctx)
	}
}

func (t *Task) newChild(command task.Command, input map[string]any) *Task {
	id, state := t.state.Program.Nodes[command.Node].ID, t.state.Child(command.Address)
	request := t.request
	request.ID, request.Input = state.Task, input
	child := t.engine.newTask(request)
	if child.state, child.writer = state, t.writer; t.writer != nil {
		child.unsaved = &unsaved{}
	}
	child.path, child.dataPrefix = t.path+id+"/", t.dataPrefix+t.dataID(command.Address, "")
	t.allChildren = append(t.allChildren, child)
	return child
}

// configureChild gives the task of a composite step what only the workflow knows.
func (t *Task) configureChild(child *Task, node int) {
	step := t.stepOf(node)
	if child.given, child.lockPrefix = step.Skill.Inner, t.lockPrefix; len(step.Locks) > 0 {
		child.lockPrefix = child.state.Task + "/"
	}
}

// takeBackChild takes a composite step's task back from its call.
func (t *Task) takeBackChild(child *Task, at task.Address) {
	t.private.absorb(child.private)
	if at.Plan != t.state.Plan {
		return
	}
	if t.children == nil {
		t.children = map[int]*Task{}
	}
	t.children[t.state.Program.Owner(at.Node)] = child
}
