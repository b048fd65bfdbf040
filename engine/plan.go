package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// planStep is the Step of the planner's attempts.
const planStep = "(plan)"

func (p *taskData) plan(ctx context.Context, command task.Command, event *task.Event) *failure.Failure {
	var chosen *workflow.Workflow
	var why *failure.Failure
	switch {
	case p.unreadable != nil:
		why = failure.New(failure.InvalidInput, "the task's input is not JSON: %v", p.unreadable)
	case command.Cause != nil, p.given == nil && p.request.Name == "" && p.request.Planner == ByModel:
		chosen, why = p.askPlanner(ctx, command, event)
	case p.given != nil:
		chosen = p.given
	case p.request.Name != "":
		chosen, why = p.named(p.request.Name)
	default:
		chosen, why = p.askRouter(ctx, event)
	}
	if why != nil {
		return why
	}
	if chosen.Contract != nil {
		p.private.note(chosen.Contract.Input, p.request.Input)
		p.contract = chosen.Contract
	}
	input, why := accept(chosen, p.request.Input, p.request.Text)
	if why != nil && p.byModel {
		return why.By(failure.Model)
	} else if why != nil {
		return why
	}
	// A model that only chose a workflow does not answer for the steps that someone else wrote.
	p.byModel = p.byModel && chosen.Contract == nil
	p.planned, p.request.Input, event.Program = chosen, input, chosen.Program
	return nil
}

// accept checks a task's input against its workflow, and fills in the defaults.
func accept(chosen *workflow.Workflow, input map[string]any, text string) (map[string]any, *failure.Failure) {
	if chosen.NeedsText && text == "" {
		return nil, failure.New(failure.InvalidInput, "%s reads ${user_input}, and the task has no text", chosen.Program.Workflow)
	}
	if chosen.Contract == nil {
		return input, nil
	}
	filled, breach := chosen.Contract.CheckInput(input)
	if breach != nil {
		return nil, breached(failure.InvalidInput, "input of "+chosen.Program.Workflow, breach)
	}
	return filled, nil
}

func (p *taskData) named(name string) (*workflow.Workflow, *failure.Failure) {
	library := p.engine.Library
	name, err := library.Catalogue.Resolve(name)
	if err != nil {
		return nil, failure.New(failure.BadPlan, "%v", err)
	}
	if library.Withdrawn(name) {
		return nil, failure.New(failure.BadPlan,
			"%s was withdrawn by a rollback, and no version of it is released; `skilldrill skill promote` releases one",
			name)
	}
	skill := library.Find(name)
	if skill == nil {
		return nil, failure.New(failure.BadPlan, "unknown workflow or skill %q%s", name, problem.Suggest(name, library.Catalogue.Names()))
	}
	chosen, err := library.Alone(skill, p.request.Alone)
	if err != nil {
		return nil, failure.New(failure.BadPlan, "%v", err)
	}
	return chosen, nil
}

// Check refuses, before it starts, a request that names what cannot run or whose input cannot do.
// It returns the workflow that the request would run, or nil if a planner is to choose.
func (e *Engine) Check(request Request) (*workflow.Workflow, error) {
	p := &e.newTask(request).taskData
	if p.unreadable != nil {
		return nil, fmt.Errorf("the task's input is not JSON: %w", p.unreadable)
	}
	for i, turn := range request.History {
		if err := turn.Check(); err != nil {
			return nil, fmt.Errorf("history, turn %d: %w", i+1, err)
		}
	}
	if request.Name == "" {
		if p.request.Text == "" {
			return nil, errors.New("a task needs a workflow's name, or a text to plan from")
		}
		return nil, nil
	}
	chosen, why := p.named(request.Name)
	if why != nil {
		return nil, errors.New(why.Message)
	}
	// A lone skill's contract stands in for that of the workflow that it lacks.
	checked := *chosen
	if checked.Contract == nil {
		checked.Contract = chosen.Steps[0].Skill
	}
	p.private.note(checked.Contract.Input, p.request.Input)
	if _, why = accept(&checked, p.request.Input, p.request.Text); why != nil {
		return nil, errors.New(p.private.masker().Text(why.Message))
	}
	return chosen, nil
}

func (p *taskData) askRouter(ctx context.Context, event *task.Event) (*workflow.Workflow, *failure.Failure) {
	if p.engine.Router == nil {
		return nil, failure.New(failure.Misconfigured, "there is no router to choose a workflow")
	}
	started := time.Now()
	decision, err := p.engine.Router.Route(ctx, route.Request{Input: p.request.Text, Context: p.request.context()})
	why := model.AsStepFailure(err)
	p.attempts = append(p.attempts, Attempt{Step: planStep, Attempt: 1, Backend: ModelBackend, Took: time.Since(started), Failure: why})
	if decision.Raw != "" {
		event.Data = p.keep(event.Address, "plan", decision.Raw)
	}
	switch {
	case why != nil:
		return nil, why
	case decision.Malformed != "":
		return nil, failure.New(failure.BadPlan, "%s", decision.Malformed).By(failure.Model)
	case len(decision.Fired) == 0:
		return nil, failure.New(failure.NoSkill, "no skill fits the request").By(failure.Model)
	case len(decision.Fired) > 1:
		return nil, failure.New(failure.BadPlan, "the router chose several skills: %s", strings.Join(decision.Fired, ", ")).By(failure.Model)
	}
	var arguments any
	if len(decision.Calls) > 0 {
		arguments, _ = jsonvalue.Decode([]byte(decision.Calls[0].Arguments)) // none is as good as an empty object
	}
	if fields, _ := arguments.(map[string]any); len(fields) > 0 {
		maps.Copy(fields, p.request.Input) // what the caller gave outranks what a model made of the text
		p.request.Input = fields
	}
	chosen, why := p.named(decision.Fired[0])
	p.byModel = why == nil && decision.Raw != ""
	return chosen, why
}
