package drill

import (
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/sample"
)

// resultsFor lists the results that a skill with no stub could give, the most likely first:
// those of its cases, then samples of its output schema that may meet its rules.
func resultsFor(skill *workflow.Skill, input map[string]any, cases []golden.Case, subjects []*subject) (results []any) {
	fresh := func() any {
		value := sample.Of(skill.Manifest.OutputSchema)
		if len(skill.Output.Fields()) > 0 {
			return value
		}
		for _, s := range subjects { // with no schema, only its readers say what it holds
			for i, step := range s.definition.Steps {
				if step.Skill == skill {
					value = meet(value, needsOf(s.definition), s.definition.Program.Nodes[i].ID, "output", "data")
				}
			}
		}
		return value
	}
	for _, c := range cases {
		if c.Task != nil {
			for _, known := range resultsIn(c.Task, skill, subjects) {
				results = append(results, supply(jsonvalue.Copy(known), nil, fresh()))
			}
		}
	}
	return append(results, echoing(fresh(), input), fresh(), withNumbers(echoing(fresh(), input), 1),
		satisfyingRules(skill, input, fresh()), withNumbers(echoing(fresh(), input), 0))
}

// resultsIn finds what a case expects of a skill, or has its stubs say for it.
func resultsIn(c *golden.Task, skill *workflow.Skill, subjects []*subject) (results []any) {
	if expected := c.ExpectedOutput(); expected != nil && c.Target == skill.Name {
		results = append(results, expected)
	}
	script := c.NewTrial(false).Request(0).Script
	for _, s := range subjects {
		for _, at := range s.steps {
			if script == nil || s.Name != c.Target || at.skill != skill {
				continue
			}
			if answer, ok := script(at.path, skill); ok && answer.Error == nil {
				results = append(results, answer.Data)
			}
		}
	}
	return results
}

// echoing gives each field the value of the input of its name, as rules often demand.
func echoing(result any, input map[string]any) any {
	fields, _ := result.(map[string]any)
	for name := range fields {
		if given, ok := input[name]; ok {
			fields[name] = jsonvalue.Copy(given)
		}
	}
	return result
}

func withNumbers(value any, number float64) any {
	switch value := value.(type) {
	case float64:
		return number
	case map[string]any:
		for key := range value {
			value[key] = withNumbers(value[key], number)
		}
	case []any:
		for i := range value {
			value[i] = withNumbers(value[i], number)
		}
	}
	return value
}

// bodiesFor lists replies from which an HTTP skill's mapping may make a result, and in which its error_when may find no error.
func bodiesFor(skill *workflow.Skill, result any) (bodies []any) {
	mapping, errorWhen := skill.Executor.Mapping()
	if mapping == nil && errorWhen == nil {
		return []any{result}
	}
	for _, filler := range []any{0.0, false, true, "ok", "", 200.0, "success", nil, []any{}} {
		body := jsonvalue.Copy(result)
		if mapping != nil {
			body = meet(nil, unmapped(mapping, body), "body")
		}
		var rest []need
		for _, reference := range mapping.References() {
			rest = append(rest, need{reference.Path, filler})
		}
		if errorWhen != nil {
			for _, path := range errorWhen.Paths() {
				rest = append(rest, need{path, filler})
			}
		}
		if body == nil {
			body = map[string]any{}
		}
		bodies = append(bodies, meet(body, rest, "body"))
	}
	return bodies
}

// unmapped follows a mapping backwards, wherever it is a plain reference.
func unmapped(mapping *expr.Template, result any) (needs []need) {
	if path := mapping.Path(); path != nil {
		return []need{{path, result}}
	}
	fields, _ := result.(map[string]any)
	for name, value := range fields {
		needs = append(needs, unmapped(mapping.Field(name), value)...)
	}
	return needs
}
