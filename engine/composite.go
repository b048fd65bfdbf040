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

func (c composite) newTask(from Request, call executor.Call) *Task {
	from.ID, from.Input = call.Task+"/"+call.Step+"/"+strconv.Itoa(call.Attempt), call.Input
	child := c.engine.newTask(from)
	child.given = c.skill.Inner
	return child
}

// Execute runs the workflow outside any task, so there is nobody to ask if it needs a person.
func (c composite) Execute(ctx context.Context, call executor.Call) executor.Result {
	child := c.newTask(Request{}, call)
	child.drive(ctx, task.Event{Verb: task.Start})
	return child.asResult(ctx)
}

func (t *Task) asResult(ctx context.Context) executor.Result {
	switch report := t.state.Report; {
	case t.state.Name == task.Done:
		return executor.Succeeded(t.data[t.state.Result])
	case t.state.Name == task.HumanApproval:
		return executor.Failed(failure.New(failure.Denied, "the workflow needs a person"))
	case report != nil && report.Step != "":
		inner := report.Failure
		inner.Message = "step " + report.Step + ": " + inner.Message
		return executor.Failed(&inner)
	case report != nil:
		return executor.Failed(&report.Failure)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return executor.Failed(failure.New(failure.Timeout, "the workflow did not end in time"))
	default:
		return executor.Failed(failure.New(failure.Cancelled, "the workflow was cancelled"))
	}
}

// childCall starts a composite step's task, or passes a person's decision on to the one that waits.
func (t *Task) childCall(command task.Command, call executor.Call) (*Task, func(context.Context, executor.Call) executor.Result) {
	if decision := command.Decision; decision != nil {
		child, data := t.children[command.Node], t.data[decision.Data]
		delete(t.children, command.Node)
		return child, func(ctx context.Context, _ executor.Call) executor.Result {
			_ = child.Decide(ctx, decision.Answer, decision.By, data) // the parent has checked it against the same ticket
			return child.asResult(ctx)
		}
	}
	step := &t.workflow.Steps[command.Node]
	if t.state.Plan > 1 {
		call.Task += "/again"
	}
	child := composite{engine: t.engine, skill: step.Skill}.newTask(t.request, call)
	if child.path, child.lockPrefix = t.path+call.Step+"/", t.lockPrefix; len(step.Locks) > 0 {
		child.lockPrefix = child.state.Task + "/"
	}
	return child, func(ctx context.Context, _ executor.Call) executor.Result {
		child.drive(ctx, task.Event{Verb: task.Start})
		return child.asResult(ctx)
	}
}

// childArrived completes a composite step's event, and returns the time that its task skipped.
func (t *Task) childArrived(came arrival, event *task.Event) time.Duration {
	child, node := came.child, came.command.Node
	if child.state.Name == task.HumanApproval {
		if t.children == nil {
			t.children = map[int]*Task{}
		}
		t.children[node] = child
		event.Failure, event.Ticket = nil, child.state.Steps[child.state.Waiting()].Ticket
		return 0
	}
	event.Notices = child.state.Notices
	t.ended = append(t.ended, child)
	return child.skipped
}
