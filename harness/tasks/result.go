package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// WrongResult refuses what a person gave in place of a step's result.
type WrongResult struct{ error }

func (w WrongResult) Unwrap() error { return w.error }

// Decide records an answer. A result that the step's skill could not have given is refused, and nothing is recorded.
func (s *Service) Decide(ctx context.Context, id string, decision durable.Decision) (*durable.Task, error) {
	if decision.Data == nil {
		return s.Tasks.Decide(ctx, id, decision)
	}
	t, err := s.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	question := t.Question()
	if question == nil {
		decision.Question = "none" // so that it cannot land, unchecked, on a question that comes meanwhile
		return s.Tasks.Decide(ctx, id, decision)
	}
	// An answer that does not fit the question is left for the store's own refusal, which says more.
	decision.Question = cmp.Or(decision.Question, question.ID)
	if decision.Question == question.ID && question.TakesData(decision.Answer) {
		skill, input, err := s.askedAbout(ctx, t)
		if err != nil {
			return nil, fmt.Errorf("task %s: the result cannot be checked: %w", id, err)
		} else if why := misfit(skill, input, decision.Data); why != "" {
			why = strings.TrimSuffix(why+"; it needs "+fieldsOf(skill), "; it needs ")
			return nil, WrongResult{durable.Refuse(fmt.Errorf("task %s: the result does not fit %s: %s",
				id, skill.Name, t.Mask(why)))}
		}
	}
	return s.Tasks.Decide(ctx, id, decision)
}

// Needs describes the result that a person may give for the step that waits. It is empty if no fields are known.
func (s *Service) Needs(ctx context.Context, t *durable.Task) string {
	skill, _, err := s.askedAbout(ctx, t)
	if err != nil || skill == nil {
		return "" // Decide reports the trouble, if a result is given
	}
	return fieldsOf(skill)
}

func (s *Service) askedAbout(ctx context.Context, t *durable.Task) (*workflow.Skill, any, error) {
	e, err := s.Engine(ctx, t.Order.Setting)
	if err != nil {
		return nil, nil, err
	}
	return e.AskedAbout(t.Task)
}

func misfit(skill *workflow.Skill, input, given any) string {
	value, err := jsonvalue.From(given)
	if err != nil {
		return err.Error()
	}
	fields, _ := value.(map[string]any)
	output, breach := skill.CheckOutput(input, jsonvalue.Copy(value))
	if breach != nil {
		return breach.Message
	}
	// Undeclared fields are dropped, as from any reply. If all are, the person meant something else.
	kept, _ := output.(map[string]any)
	for name := range fields {
		if _, found := kept[name]; found {
			return ""
		}
	}
	if len(fields) > 0 {
		return "it has none of the skill's fields"
	}
	return ""
}

func fieldsOf(skill *workflow.Skill) string {
	var fields []string
	for _, name := range skill.Output.Fields() {
		var notes []string
		if field, err := skill.Output.At([]string{name}); err == nil && len(field.Types()) > 0 {
			notes = append(notes, strings.Join(field.Types(), " or "))
		}
		if !slices.Contains(skill.Output.Required(), name) {
			notes = append(notes, "optional")
		}
		fields = append(fields, strings.TrimSuffix(name+" ("+strings.Join(notes, ", ")+")", " ()"))
	}
	return strings.Join(fields, ", ")
}
