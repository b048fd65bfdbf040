package drill

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/sample"
)

// Some skills refuse a short text.
const sampleText = "This sample stands in for what a user would write, and is long enough for most skills."

// need is a value that a workflow reads, with a sample that its reader accepts.
type need struct {
	path   []string
	sample any
}

func needsOf(definition *workflow.Workflow) (needs []need) {
	var loose []need
	for i, step := range definition.Steps {
		own, ownLoose := needsOfInputs(step), looseNeeds(step.Inputs, step.Question)
		if loop := (&place{definition: definition, index: i}).loop(); loop != nil {
			if list := loop.step().ForEach.Path(); list != nil {
				item := meet(nil, slices.Concat(own, ownLoose), workflow.ItemName)
				own = append(own, need{list, []any{supply(item, nil, "sample")}})
			}
		}
		needs, loose = append(needs, own...), append(loose, ownLoose...)
	}
	return slices.Concat(needs, loose, looseNeeds(definition.Output))
}

// needsOfInputs are the values that a step passes on as they are, each with a sample from its skill's schema.
func needsOfInputs(step workflow.Step) (needs []need) {
	if step.Skill == nil {
		return nil
	}
	sample := sampleObject(step.Skill.InputSchema)
	if step.Inputs == nil {
		needs = append(needs, need{[]string{workflow.InputName}, sample})
	} else if path := step.Inputs.Path(); path != nil {
		needs = append(needs, need{path, sample})
	}
	for _, field := range slices.Sorted(maps.Keys(sample)) {
		if path := step.Inputs.Field(field).Path(); path != nil {
			needs = append(needs, need{path, sample[field]})
		}
	}
	return needs
}

// looseNeeds are all that some templates read, of which nothing more is known.
func looseNeeds(templates ...*expr.Template) (needs []need) {
	for _, template := range templates {
		for _, reference := range template.References() {
			needs = append(needs, need{reference.Path, "sample"})
		}
	}
	return needs
}

// meet adds to a value what is needed of it. root is the name by which the value is read.
func meet(value any, needs []need, root ...string) any {
	for _, n := range needs {
		if len(n.path) >= len(root) && slices.Equal(n.path[:len(root)], root) {
			value = supply(value, n.path[len(root):], jsonvalue.Copy(n.sample))
		}
	}
	return value
}

// supply puts a value at a path, as far as nothing is there yet.
func supply(into any, path []string, value any) any {
	if len(path) == 0 {
		fields, _ := value.(map[string]any)
		if into == nil {
			return value
		}
		for key, field := range fields {
			into = supply(into, []string{key}, field)
		}
		return into
	}
	if _, isIndex := jsonvalue.Index(path[0]); isIndex && into == nil {
		return []any{supply(nil, path[1:], value)}
	}
	if into == nil {
		into = map[string]any{}
	}
	if object, ok := into.(map[string]any); ok {
		object[path[0]] = supply(object[path[0]], path[1:], value)
	}
	return into
}

func sampleObject(schema json.RawMessage) map[string]any {
	object, _ := sample.Of(schema).(map[string]any)
	return object
}

// sampledRequest makes up a task for a subject that has no case.
func sampledRequest(s *subject) engine.Request {
	request := engine.Request{Name: s.Name, Alone: true, Input: sampleObject(s.InputSchema), Text: sampleText}
	if len(s.Examples) > 0 {
		request.Text = s.Examples[0]
	}
	needs := needsOf(s.definition)
	if len(s.Input.Fields()) == 0 {
		request.Input, _ = meet(map[string]any{}, needs, workflow.InputName).(map[string]any)
	}
	// A schema's sample is the better text only where the schema is particular.
	if wanted, ok := meet(nil, needs, workflow.TextName).(string); ok && !acceptsText(s.definition, request.Text) {
		request.Text = wanted
	}
	return request
}

func acceptsText(definition *workflow.Workflow, text string) bool {
	for _, step := range definition.Steps {
		if step.Skill == nil {
			continue
		}
		input := sampleObject(step.Skill.InputSchema)
		for field := range input {
			if slices.Equal(step.Inputs.Field(field).Path(), []string{workflow.TextName}) {
				input[field] = text
				if _, breach := step.Skill.CheckInput(input); breach != nil {
					return false
				}
			}
		}
	}
	return true
}
