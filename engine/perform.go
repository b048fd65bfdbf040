package engine

import (
	"context"
	"strconv"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/skills"
)

// taskData holds a task's data, and carries out the commands that need it. Nothing in it is shared with another task.
type taskData struct {
	engine     *Engine
	request    Request
	state      task.State
	unreadable error // why the request's input is not JSON
	workflow   *workflow.Workflow
	planned    *workflow.Workflow // becomes the workflow once the reducer has taken it
	// contract is that of the first plan. A second must give what the first had promised.
	contract *workflow.Skill
	data     map[string]any // by id; never changed once kept
	views    []any          // what expressions see of each step that is done, built when first read
	attempts []Attempt
	private  secrets
	// messageMaskers are what executors applied to the messages of their failures.
	messageMaskers []*secret.Masker
	// byModel is set when a model chose the steps or their inputs, and so answers for bad ones.
	byModel  bool
	planText string   // of the present plan, if a model wrote it
	unsaved  *unsaved // nil unless the task has a journal
	// reopenings go into the ids of data, so that earlier events keep theirs.
	reopenings int

	recorded, followed *Reference // nil unless a StandIn asks for them
	takenOver          []bool     // for each node, whether it ended as part of the followed run

	// Of a composite step's task:
	given      *workflow.Workflow
	path       string // before the names of its steps
	dataPrefix string // before the ids of its data
	lockPrefix string
}

// keep stores data, and returns its id within the task.
func (p *taskData) keep(at task.Address, what string, value any) string {
	id := p.dataID(at, what)
	p.set(id, value)
	return id
}

func (p *taskData) set(id string, value any) {
	p.recorded.noteData(id, value)
	if p.data[id] = value; p.unsaved != nil {
		p.unsaved.data = append(p.unsaved.data, id)
	}
}

func (p *taskData) dataID(at task.Address, what string) string {
	id := what
	if at.Node != task.None {
		id = p.state.Program.Nodes[at.Node].ID + "." + strconv.Itoa(at.Attempt) + "." + what
	}
	if at.Plan > 1 {
		id = "again." + id
	}
	if p.reopenings > 0 {
		id = "retry" + strconv.Itoa(p.reopenings) + "." + id
	}
	return id
}

// stepOf returns what the workflow says of a node, which may be one that the task has grown.
func (p *taskData) stepOf(node int) *workflow.Step {
	return &p.workflow.Steps[p.state.Program.Written(node)]
}

func (p *taskData) perform(ctx context.Context, command task.Command) task.Event {
	event := task.Event{Verb: command.Verb, Address: command.Address}
	switch command.Verb {
	case task.Plan:
		if event.Failure = p.plan(ctx, command, &event); event.Failure == nil {
			p.private.noteInputs(p.planned, p.request.Input, p.request.Text)
		}
	case task.Prepare:
		event.Failure = p.prepare(&event)
		if event.Failure != nil && p.byModel && event.Failure.Kind != failure.Stopped {
			event.Failure = event.Failure.By(failure.Model)
		}
	case task.Check:
		event.Data = command.Data
		event.Failure = p.check(&event)
	case task.Join:
		event.Failure = p.join(&event)
	default:
		if event.Failure = p.conclude(&event); event.Failure != nil && p.byModel {
			event.Failure = event.Failure.By(failure.Model)
		}
	}
	return event
}

func (p *taskData) prepare(event *task.Event) *failure.Failure {
	step, node := p.stepOf(event.Node), &p.state.Program.Nodes[event.Node]
	if step.When != nil && node.Item == nil {
		holds, err := step.When.Bool(p.lookUp)
		if err != nil {
			return failure.New(failure.BadReference, "when `%s`: %v", step.When, err)
		}
		if event.Skip = !holds; event.Skip {
			return nil
		}
	}
	switch node.Kind {
	case task.SkillNode:
		if node.IsLoop() {
			return p.prepareList(step, event)
		}
		return p.prepareInput(step, event)
	case task.BranchNode:
		return p.chooseArm(step, event)
	case task.ApprovalNode, task.FailNode:
		question, err := step.Question.Eval(p.lookUp)
		if err != nil {
			return failure.New(failure.BadReference, "%v", err)
		}
		if node.Kind == task.FailNode {
			return failure.New(failure.Stopped, "%s", jsonvalue.Text(question))
		}
		event.Data = p.keep(event.Address, "question", question)
	case task.GroupNode:
	}
	return nil
}

func (p *taskData) chooseArm(step *workflow.Step, event *task.Event) *failure.Failure {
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

func (p *taskData) prepareInput(step *workflow.Step, event *task.Event) *failure.Failure {
	if why := p.lacksResult(event.Node); why != nil {
		return why
	}
	var value any = p.request.Input
	if step.Inputs != nil {
		var err error
		if value, err = step.Inputs.Eval(p.scopeOf(event.Node)); err != nil {
			return failure.New(failure.BadReference, "%v", err)
		}
	}
	p.private.note(step.Skill.Input, value)
	input, breach := step.Skill.CheckInput(value)
	if breach != nil {
		event.Data = p.keep(event.Address, "input", value)
		return breached(failure.InvalidInput, "input of "+step.Skill.Name, breach)
	}
	p.private.note(step.Skill.Input, input) // a default may be sensitive too
	event.Data = p.keep(event.Address, "input", input)
	return nil
}

// lacksResult keeps an undo from being sent with nulls, when all that is known of its write is that it happened.
func (p *taskData) lacksResult(undo int) *failure.Failure {
	program := p.state.Program
	if !program.IsUndo(undo) || p.state.Steps[program.Nodes[undo].Parent].Result != "" {
		return nil
	}
	id := program.Nodes[program.Written(program.Nodes[undo].Parent)].ID
	for _, reference := range p.stepOf(undo).Inputs.References() {
		if reference.Path[0] == id {
			return failure.New(failure.BadReference, "the undo needs the reply of %s, which is lost; undo it by hand",
				id)
		}
	}
	return nil
}

func breached(kind failure.Kind, what string, breach *skills.Breach) *failure.Failure {
	if breach.OfRule {
		kind = failure.RuleBroken
	}
	return failure.New(kind, "%s: %s", what, breach.Message)
}

func (p *taskData) check(event *task.Event) *failure.Failure {
	skill, progress := p.stepOf(event.Node).Skill, &p.state.Steps[event.Node]
	reply := p.data[event.Data]
	if progress.ByPerson {
		p.private.note(skill.Output, reply)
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

func (p *taskData) conclude(event *task.Event) *failure.Failure {
	if standIn := p.request.StandIn; standIn != nil && standIn.FailsAtEnd && p.state.Outer.Lineage == "" {
		return failure.New(failure.Stopped, "failed on purpose, to reach its undos")
	}
	var output any
	if p.workflow.Output != nil {
		var err error
		if output, err = p.workflow.Output.Eval(p.lookUp); err != nil {
			return failure.New(failure.BadReference, "the workflow's output: %v", err)
		}
	} else if last := p.lastWithData(); last != task.None {
		output = p.dataOf(last)
	}
	if contract := p.contract; contract != nil {
		p.private.note(contract.Output, output)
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

func (p *taskData) lastWithData() int {
	last := task.None
	for i := 0; i != task.None; i = p.state.Program.Nodes[i].Next {
		if p.dataOf(i) != nil {
			last = i
		}
	}
	return last
}
