package drill

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/sample"
)

// choices lists what can be varied of all that some conditions read. Failures come last, and so are tried last.
func (s solver) choices(conditions []condition, values any) []choice {
	var reads []reading
	var named []any
	for _, c := range conditions {
		named = append(named, c.Literals()...)
		for _, path := range c.Paths() {
			root, _ := s.scope(c.at, values)(path[0])
			reads, named = append(reads, reading{c.at, path}), append(named, fieldAt(root, path[1:]))
		}
	}
	return s.choicesFor(reads, named, values)
}

// reading is a path that a step reads.
type reading struct {
	at   *place
	path []string
}

// choicesFor traces what is read back to the input and to steps' results. The named values suggest what to try there.
func (s solver) choicesFor(reads []reading, named []any, values any) []choice {
	var fields, failures []choice
	add := func(to *[]choice, path []string, guesses []any) {
		if !slices.ContainsFunc(*to, func(other choice) bool { return slices.Equal(other.path, path) }) {
			*to = append(*to, choice{path, guesses})
		}
	}
	vary := func(root, path []string, schema []byte) {
		whole := slices.Concat(root, path)
		var sampled any
		if len(schema) > 0 {
			sampled = fieldAt(sample.Of(schema), path)
		}
		add(&fields, whole, guessesFor(fieldAt(values, whole), sampled, named, schema))
	}
	var follow func(at *place, path []string)
	follow = func(at *place, path []string) {
		index, isStep := at.definition.ByID[path[0]]
		switch {
		case isStep:
			read := at.beside(index)
			for _, member := range read.node().Children {
				if read.node().Kind == task.GroupNode {
					follow(at, slices.Concat([]string{at.beside(member).node().ID}, path[1:]))
				}
			}
			skill, name := read.step().Skill, read.path()
			if skill == nil || fieldAt(values, []string{name}) == nil {
				return
			}
			if len(path) > 2 && path[2] == dataKey {
				vary([]string{name, dataKey}, path[3:], skill.Manifest.OutputSchema)
			}
			if read.node().OnFailure == task.SkipAndNotify {
				add(&failures, []string{name, failureKey},
					failureGuesses(fieldAt(values, []string{name, failureKey}), path, named))
			}
		case path[0] == workflow.TextName:
			vary(path[:1], nil, nil)
		case path[0] == workflow.VarsName && len(path) == 2:
			vary(path, nil, []byte(`{"type": "string"}`))
		case path[0] != workflow.InputName:
		case at.outer == nil:
			vary(path[:1], path[1:], s.InputSchema)
		case at.outer.step().Inputs == nil:
			follow(at.outer, path)
		default:
			for _, source := range sourcesOf(at.outer.step().Inputs, path[1:]) {
				follow(at.outer, source)
			}
		}
	}
	for _, read := range reads {
		follow(read.at, read.path)
	}
	return append(fields, failures...)
}

// sourcesOf lists the paths from which a template makes the value at a path.
func sourcesOf(template *expr.Template, path []string) (sources [][]string) {
	if whole := template.Path(); whole != nil {
		return [][]string{slices.Concat(whole, path)}
	}
	if len(path) > 0 && template.Parts() != nil {
		return sourcesOf(template.Parts()[path[0]], path[1:])
	}
	for _, reference := range template.References() {
		sources = append(sources, reference.Path)
	}
	return sources
}
