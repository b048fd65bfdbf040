package engine

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
)

// noteInputs notes the parts of a workflow's input that a step would pass to a sensitive field, so that
// they are masked in the steps and questions before it too, and if the task never gets that far.
func (s *secrets) noteInputs(w *workflow.Workflow, input any, text string) {
	scope := func(name string) (any, bool) {
		if name == workflow.TextName {
			return text, true
		}
		return input, name == workflow.InputName
	}
	takesSecrets := func(skill *workflow.Skill) bool { return skill.Input.HasSensitive() }
	for i := range w.Steps {
		skill, value := w.Steps[i].Skill, input
		if skill == nil || !takesSecrets(skill) && (skill.Inner == nil || !slices.ContainsFunc(skill.Parts(), takesSecrets)) {
			continue
		}
		for _, scope := range scopesOf(w, i, scope) {
			if template := w.Steps[i].Inputs; template != nil {
				value = knownOf(template, scope)
			}
			if s.note(skill.Input, value); skill.Inner != nil {
				s.noteInputs(skill.Inner, value, text)
			}
		}
	}
}

// scopesOf returns the scope given, and one for each item that a step is known to run for.
func scopesOf(w *workflow.Workflow, node int, scope expr.Scope) []expr.Scope {
	scopes := []expr.Scope{scope}
	for ; node != task.None; node = w.Program.Nodes[node].Parent {
		if list := w.Steps[node].ForEach; list != nil {
			items, _ := knownOf(list, scope).([]any)
			for index, item := range items {
				scopes = append(scopes, withItem(scope, item, index))
			}
		}
	}
	return scopes
}

// knownOf is a template's value, with null for each field that needs more than the scope has.
func knownOf(template *expr.Template, scope expr.Scope) any {
	if value, err := template.Eval(scope); err == nil {
		return value
	} else if template.Type() != "object" {
		return nil
	}
	fields := map[string]any{}
	for key, part := range template.Parts() {
		fields[key] = knownOf(part, scope)
	}
	return fields
}
