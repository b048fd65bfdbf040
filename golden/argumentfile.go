package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/skills"
)

// schemaValid stands for any arguments that fit the skill's schema.
const schemaValid = "valid"

func ruleKeys() []string { return []string{"exact", "any_of", "optional"} }

// arguments reads what a case expects of its calls. The case has its labels.
func (l *loader) arguments(c *Case, written *document.Node) *Arguments {
	open, closed := written.Get("arguments"), written.Get("arguments_exact")
	node := cmp.Or(open, closed)
	expected := slices.DeleteFunc(slices.Clone(c.Expect), func(name string) bool { return name == skills.NoSkill })
	switch {
	case node == nil:
		return nil
	case open != nil && closed != nil:
		l.problems.Addf(closed.At, "give arguments or arguments_exact, not both")
		return nil
	case len(expected) == 0:
		l.problems.Addf(node.At, "arguments need a skill under expect or expect_all")
		return nil
	}
	bySkill := map[string]*document.Node{}
	if len(expected) == 1 || node.Kind != document.Map {
		for _, skill := range expected {
			bySkill[skill] = node
		}
	} else {
		bySkill = l.argumentsBySkill(expected, node)
	}
	a := &Arguments{Calls: map[string][]WantedCall{}, Closed: closed != nil, inputs: map[string]input{}}
	for _, skill := range expected {
		a.inputs[skill] = l.inputOf(skill, node.At)
		a.Calls[skill] = l.wantedCalls(skill, a, bySkill[skill])
	}
	return a
}

func (l *loader) argumentsBySkill(expected []string, node *document.Node) map[string]*document.Node {
	bySkill := map[string]*document.Node{}
	if len(node.Fields) == 0 {
		l.problems.Addf(node.At, "arguments is empty, so it would check nothing")
	}
	for _, field := range node.Fields {
		if skill, _ := l.labels.resolve(field.Key); slices.Contains(expected, skill) {
			bySkill[skill] = field.Value
		} else {
			l.problems.Addf(field.At, "arguments: with several skills expected, the keys are their names, and %q is not one%s", field.Key, problem.Suggest(field.Key, expected))
		}
	}
	return bySkill
}

func (l *loader) inputOf(skill string, at problem.Position) input {
	raw := l.labels.catalogue.Find(skill).InputSchema
	if known, compiled := l.inputs[string(raw)]; compiled || raw == nil {
		return known
	}
	compiled, err := schema.Compile(raw)
	if err != nil {
		l.problems.Addf(at, "arguments: the input schema of %s cannot be used: %v", skill, err)
		return input{}
	}
	l.inputs[string(raw)] = input{schema: compiled, shape: schema.ShapeOf(raw)}
	return l.inputs[string(raw)]
}

func (l *loader) wantedCalls(skill string, a *Arguments, node *document.Node) (calls []WantedCall) {
	switch {
	case node == nil:
	case node.Kind == document.String && strings.EqualFold(node.Text, schemaValid) && !a.Closed:
		if l.labels.catalogue.Find(skill).InputSchema == nil {
			l.problems.Addf(node.At, "arguments: %s has no input schema, so %q would check nothing", skill, schemaValid)
		}
	case node.Kind == document.Map:
		call := l.wantedCall(skill, a.inputs[skill], node)
		if calls = append(calls, call); !a.Closed && l.labels.catalogue.Find(skill).InputSchema == nil &&
			call.allowsAnything() {
			l.problems.Addf(node.At,
				"arguments: %s has no input schema and no argument is required, so any call would do", skill)
		}
	case len(node.Items) > 0 && !slices.ContainsFunc(node.Items, func(item *document.Node) bool { return item.Kind != document.Map }):
		for _, item := range node.Items {
			calls = append(calls, l.wantedCall(skill, a.inputs[skill], item))
		}
	case a.Closed:
		l.problems.Addf(node.At, "arguments_exact must be a map of values, or a list of such maps, not %s", node.JSON())
	default:
		l.problems.Addf(node.At, "arguments must be %q, a map of values, or a list of such maps, not %s", schemaValid, node.JSON())
	}
	return calls
}

// wantedCall refuses what the skill's schema rules out, since no call could meet both.
func (l *loader) wantedCall(skill string, takes input, node *document.Node) WantedCall {
	call := WantedCall{}
	for _, field := range node.Fields {
		call[field.Key] = l.wanted(field)
		if _, err := takes.shape.At([]string{field.Key}); err != nil {
			l.problems.Addf(field.At, "arguments: %s takes no %q%s", skill, field.Key, problem.Suggest(field.Key, takes.shape.Fields()))
			continue
		}
		for _, value := range call[field.Key].AnyOf {
			if fault := takes.refuses(field.Key, value); fault != "" {
				l.problems.Addf(field.At, "arguments: the schema of %s refuses this value: %s", skill, fault)
			}
		}
	}
	return call
}

func (call WantedCall) allowsAnything() bool {
	for _, wanted := range call {
		if !wanted.Optional || len(wanted.AnyOf) > 0 || wanted.Min != nil || wanted.Max != nil {
			return false
		}
	}
	return true
}

// refuses says what the schema holds against one argument alone, or is "".
func (in input) refuses(name string, value any) string {
	if in.schema == nil {
		return ""
	}
	for _, fault := range in.schema.ValidateDiscreetly(in.shape.Fill(map[string]any{name: value}), in.shape) {
		if strings.HasPrefix(fault, "/"+name+":") || strings.HasPrefix(fault, "/"+name+"/") {
			return fault
		}
	}
	return ""
}

// wanted reads a value, or a rule: a map with exact, any_of, optional, at_least or at_most.
func (l *loader) wanted(field document.Field) Wanted {
	node := field.Value
	isRule := slices.ContainsFunc(node.Fields, func(f document.Field) bool {
		key := strings.ToLower(f.Key)
		return slices.Contains(ruleKeys(), key) || problem.Misspelling(key, ruleKeys()) != ""
	})
	isRange := len(node.Fields) > 0 && !slices.ContainsFunc(node.Fields, func(f document.Field) bool { return !isAmong(f.Key, []string{"at_least", "at_most"}) })
	if !isRule && !isRange {
		return Wanted{AnyOf: []any{l.value(node)}}
	}
	var rule struct {
		Exact    *document.Node `json:"exact"`
		AnyOf    *document.Node `json:"any_of"`
		Optional bool           `json:"optional"`
		AtLeast  *float64       `json:"at_least"`
		AtMost   *float64       `json:"at_most"`
	}
	l.decode(node, &rule)
	want := Wanted{Optional: rule.Optional, Min: rule.AtLeast, Max: rule.AtMost}
	if want.Min != nil && want.Max != nil && *want.Min > *want.Max {
		l.problems.Addf(node.At, "argument %q: no number is at least %g and at most %g", field.Key, *want.Min, *want.Max)
	}
	switch exact, anyOf := node.Get("exact"), node.Get("any_of"); {
	case exact != nil && anyOf != nil:
		l.problems.Addf(node.At, "argument %q: give exact or any_of, not both", field.Key)
	case exact != nil:
		want.AnyOf = []any{l.value(exact)}
	case anyOf != nil && len(anyOf.Items) == 0:
		l.problems.Addf(anyOf.At, "argument %q: any_of must list one value or more", field.Key)
	case anyOf != nil:
		want.AnyOf, _ = l.value(anyOf).([]any)
	}
	return want
}
