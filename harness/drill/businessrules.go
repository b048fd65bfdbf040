package drill

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// mostGuesses bounds the search for values that meet one rule.
const mostGuesses = 10_000

// satisfyingRules changes the fields that a broken business rule reads, until it and the rules before it hold.
func satisfyingRules(skill *workflow.Skill, input map[string]any, result any) any {
	rules := skill.OutputRules()
	for i, rule := range rules {
		hold := func(output any) bool {
			values := map[string]any{"input": input, "output": output}
			scope := func(name string) (any, bool) {
				value, known := values[name]
				return value, known
			}
			return !slices.ContainsFunc(rules[:i+1], func(rule *expr.Expr) bool {
				holds, _ := rule.Bool(scope) // one that cannot be evaluated does not hold
				return !holds
			})
		}
		if !hold(result) {
			result = search(result, choicesFor(skill, rule, input, result), hold)
		}
	}
	return result
}

// choice is a field of a result, with the values to try in it.
type choice struct {
	path   []string
	values []any
}

// choicesFor offers each field that a rule reads the values that the rule names, as far as the schema allows them.
func choicesFor(skill *workflow.Skill, rule *expr.Expr, input map[string]any, result any) (choices []choice) {
	var guesses []any
	for _, path := range rule.Paths() {
		if path[0] == "input" {
			guesses = append(guesses, fieldAt(input, path[1:]))
		}
	}
	for _, literal := range rule.Literals() {
		if number, ok := literal.(float64); ok {
			guesses = append(guesses, number+1, number, number-1)
		} else {
			guesses = append(guesses, literal)
		}
	}
	guesses = append(guesses, 1.0, 2.0, true, false, "sample", []any{"sample"})
	for _, path := range rule.Paths() {
		if path[0] != "output" || len(path) == 1 {
			continue
		}
		field := choice{path: path[1:]}
		for _, guess := range guesses {
			if _, breach := skill.CheckOutput(input, withField(result, field.path, guess)); breach == nil || breach.OfRule {
				field.values = append(field.values, guess)
			}
		}
		field.values = append(field.values, fieldAt(result, field.path))
		choices = append(choices, field)
	}
	return choices
}

// search returns the first variant of a result that is wanted, or else the result itself.
func search(result any, choices []choice, wanted func(any) bool) any {
	for guess := range mostGuesses {
		variant, rest := result, guess
		for _, field := range choices {
			variant, rest = withField(variant, field.path, field.values[rest%len(field.values)]), rest/len(field.values)
		}
		if rest > 0 {
			break
		}
		if wanted(variant) {
			return variant
		}
	}
	return result
}

func fieldAt(value any, path []string) any {
	for _, key := range path {
		if list, position, ok := itemOf(value, key); ok {
			value = list[position]
		} else {
			fields, _ := value.(map[string]any)
			value = fields[key]
		}
	}
	return value
}

// withField returns a value that has another at the path. It shares the rest with the original.
func withField(into any, path []string, value any) any {
	if len(path) == 0 {
		return jsonvalue.Copy(value)
	}
	if list, position, ok := itemOf(into, path[0]); ok {
		list = slices.Clone(list)
		list[position] = withField(list[position], path[1:], value)
		return list
	}
	fields, isObject := into.(map[string]any)
	switch {
	case value == absent && fields[path[0]] == nil:
		return into
	case !isObject:
		return supply(nil, path, jsonvalue.Copy(value))
	}
	changed := map[string]any{}
	maps.Copy(changed, fields)
	if changed[path[0]] = withField(fields[path[0]], path[1:], value); changed[path[0]] == absent {
		delete(changed, path[0])
	}
	return changed
}

func itemOf(value any, key string) (list []any, position int, ok bool) {
	list, _ = value.([]any)
	position, ok = jsonvalue.Index(key)
	return list, position, ok && position < len(list)
}
