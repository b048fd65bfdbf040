package engine

import (
	"context"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/skills"
)

// performer carries out the commands that need a task's data. It is the one context of its task:
// nothing in it is shared with another.
type performer struct {
	engine   *Engine
	request  Request
	state    task.State
	workflow *workflow.Workflow
	data     map[string]any // by id; never changed once kept
	attempts []Attempt
	private  secrets
	// byModel is set when a model chose the steps or their inputs, and so answers for bad ones.
	byModel bool

	// Of a composite step's task:
	given      *workflow.Workflow
	path       string
	lockPrefix string
}

// keep stores data, and returns its id within the task.
func (p *performer) keep(at task.Address, what string, value any) string {
	id := what
	if at.Node != task.None {
		id = p.state.Program.Nodes[at.Node].ID + "." + strconv.Itoa(at.Attempt) + "." + what
	}
	if at.Plan > 1 {
		id = "again." + id
	}
	p.data[id] = value
	return id
}

func (p *performer) perform(ctx context.Context, command task.Command) task.Event {
	event := task.Event{Verb: command.Verb, Address: command.Address}
	switch command.Verb {
	case task.Plan:
		event.Failure = p.plan(ctx, command, &event)
	case task.Prepare:
		if event.Failure = p.prepare(&event); event.Failure != nil && p.byModel {
			event.Failure = event.Failure.By(failure.Model)
		}
	case task.Check:
		event.Data = command.Data
		event.Failure = p.check(&event)
	case task.Join:
		event.Failure = p.join(&event)
	default:
		event.Failure = p.conclude(&event)
	}
	return event
}

func (p *performer) prepare(event *task.Event) *failure.Failure {
	step := &p.workflow.Steps[event.Node]
	if step.When != nil {
		holds, err := step.When.Bool(p.lookUp)
		if err != nil {
			return failure.New(failure.BadReference, "when `%s`: %v", step.When, err)
		}
		if event.Skip = !holds; event.Skip {
			return nil
		}
	}
	switch p.state.Program.Nodes[event.Node].Kind {
	case task.SkillNode:
		return p.prepareInput(step, event)
	case task.BranchNode:
		return p.chooseArm(step, event)
	case task.ApprovalNode:
		question, err := step.Question.Eval(p.lookUp)
		if err != nil {
			return failure.New(failure.BadReference, "%v", err)
		}
		event.Data = p.keep(event.Address, "question", question)
	case task.GroupNode:
	}
	return nil
}

func (p *performer) chooseArm(step *workflow.Step, event *task.Event) *failure.Failure {
	for event.Arm = range step.Arms {
		when := step.Arms[event.Arm]
		if when == nil {
			return nil
		}
		if holds, err := when.Bool(p.lookUp); err != nil {
			return failure.New(failure.BadReference, "when `%s`: %v", when, err)
		} else if holds {
			return nil
		}
	}
	event.Skip = true
	return nil
}

func (p *performer) prepareInput(step *workflow.Step, event *task.Event) *failure.Failure {
	var value any = p.request.Input
	if step.Inputs != nil {
		var err error
		if value, err = step.Inputs.Eval(p.lookUp); err != nil {
			return failure.New(failure.BadReference, "%v", err)
		}
	}
	p.private.note(step.Skill.Input.Sensitive(value))
	input, breach := step.Skill.CheckInput(value)
	if breach != nil {
		event.Data = p.keep(event.Address, "input", value)
		return breached(failure.InvalidInput, "input of "+step.Skill.Name, breach)
	}
	event.Data = p.keep(event.Address, "input", input)
	return nil
}

func breached(kind failure.Kind, what string, breach *skills.Breach) *failure.Failure {
	if breach.OfRule {
		kind = failure.RuleBroken
	}
	return failure.New(kind, "%s: %s", what, breach.Message)
}

func (p *performer) check(event *task.Event) *failure.Failure {
	skill, progress := p.workflow.Steps[event.Node].Skill, &p.state.Steps[event.Node]
	reply := p.data[event.Data]
	if progress.ByPerson {
		p.private.note(skill.Output.Sensitive(reply))
	}
	output, breach := skill.CheckOutput(p.data[progress.Input], reply)
	if breach == nil {
		event.Data = p.keep(event.Address, "output", output)
		return nil
	}
	why := breached(failure.InvalidOutput, "output of "+skill.Name, breach)
	if skill.AsksModel() && !progress.ByPerson {
		return why.By(failure.Model)
	}
	return why
}

func (p *performer) conclude(event *task.Event) *failure.Failure {
	var output any
	if p.workflow.Output != nil {
		var err error
		if output, err = p.workflow.Output.Eval(p.lookUp); err != nil {
			return failure.New(failure.BadReference, "the workflow's output: %v", err)
		}
	} else if last := p.lastWithData(); last != task.None {
		output = p.dataOf(last)
	}
	if contract := p.workflow.Contract; contract != nil {
		p.private.note(contract.Output.Sensitive(output))
		checked, breach := contract.CheckOutput(p.request.Input, output)
		if breach != nil {
			event.Data = p.keep(event.Address, "output", output)
			return breached(failure.InvalidOutput, "the workflow's output", breach)
		}
		output = checked
	}
	event.Data = p.keep(event.Address, "output", output)
	return nil
}

func (p *performer) lastWithData() int {
	last := task.None
	for i := 0; i != task.None; i = p.state.Program.Nodes[i].Next {
		if p.dataOf(i) != nil {
			last = i
		}
	}
	return last
}

// lookUp is the scope of the workflow's expressions.
func (p *performer) lookUp(name string) (any, bool) {
	switch name {
	case workflow.InputName:
		return p.request.Input, true
	case workflow.TextName:
		return p.request.Text, true
	case workflow.VarsName:
		return p.engine.vars, true
	case workflow.TaskName:
		now := p.request.Now
		return map[string]any{"id": p.state.Task, "caller": p.state.Caller, "now": now.Format(time.RFC3339), "today": now.Format(time.DateOnly)}, true
	}
	i, ok := p.workflow.ByID[name]
	if !ok {
		return nil, false
	}
	return map[string]any{"output": p.resultOf(i)}, true
}

// resultOf is a step's {status, data, error}, as later steps see it.
func (p *performer) resultOf(i int) map[string]any {
	step := &p.state.Steps[i]
	result := map[string]any{"status": "skipped", "data": p.dataOf(i), "error": nil, "id": nil}
	switch {
	case step.Status == task.StepDone:
		result["status"], result["id"] = "success", p.state.Task+"/"+step.Result
	case step.Failure != nil:
		result["status"] = "error"
		result["error"] = map[string]any{"kind": string(step.Failure.Kind), "class": string(step.Failure.Class), "message": step.Failure.Message}
	}
	if p.state.Program.Nodes[i].Kind == task.GroupNode {
		gaps, conflicts := p.gapsOf(i), p.data[step.Result+conflictsSuffix]
		result["gaps"], _ = jsonvalue.From(gaps)
		if result["conflicts"] = conflicts; conflicts == nil {
			result["conflicts"] = []any{}
		}
	}
	return result
}

func (p *performer) dataOf(i int) any {
	step := &p.state.Steps[i]
	if step.Result != "" {
		return p.data[step.Result]
	}
	if step.Status == task.NotStarted {
		return nil
	}
	return p.workflow.Steps[i].Placeholder
}
