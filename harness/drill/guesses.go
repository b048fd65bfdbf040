package drill

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// absent is the guess that takes a field out of its object.
const absent = "\x00absent"

// longestGuess bounds the lists and texts that are made to have a size.
const longestGuess = 10_000

// guessesFor lists values to try in a field, the present one first. They are made from the values that
// a condition names and those that the schema lists, and have the type of the field's sample.
func guessesFor(present, sampled any, named []any, schema []byte) []any {
	model := sampled
	if model == nil {
		model = present
	}
	decoded, _ := jsonvalue.Decode(schema) // nil if there is no schema
	var guesses []any
	for _, value := range named {
		guesses = append(guesses, near(value, model)...)
	}
	guesses = slices.Concat(guesses, listedIn(decoded), []any{sampled, true, false, 1.0, "sample", "", []any{}})
	kept := []any{present}
	if present == nil {
		kept[0] = absent
	}
	for _, guess := range guesses {
		fits := model == nil || reflect.TypeOf(guess) == reflect.TypeOf(model)
		if fits && !slices.ContainsFunc(kept, func(other any) bool { return reflect.DeepEqual(other, guess) }) {
			kept = append(kept, guess)
		}
	}
	return append(kept, absent, nil)
}

// near lists values that equal a named one, lie on either side of it, hold it, or have it as their size.
func near(named, model any) []any {
	values := []any{named}
	switch named := named.(type) {
	case []any:
		return append(values, named...)
	case float64:
		values = []any{named + 1, named, named - 1, named + 0.01, named - 0.01}
	}
	var shaped []any
	items, isList := model.([]any)
	for _, value := range values {
		size, isNumber := value.(float64)
		isSize := isNumber && size >= 0 && size <= longestGuess && size == float64(int(size))
		if _, isText := model.(string); isText && isSize {
			shaped = append(shaped, strings.Repeat("a", int(size)))
		}
		if !isList {
			continue
		}
		item := append(slices.Clone(items), "sample")[0]
		if shaped = append(shaped, []any{value}); isSize {
			shaped = append(shaped, slices.Repeat([]any{item}, int(size)))
		}
		fields, _ := item.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			shaped = append(shaped, []any{withField(item, []string{name}, value)})
		}
	}
	return append(values, shaped...)
}

// listedIn gathers the values of every enum and bound in a schema.
func listedIn(schema any) (values []any) {
	switch schema := schema.(type) {
	case []any:
		for _, part := range schema {
			values = append(values, listedIn(part)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(schema)) {
			if listed, isList := schema[key].([]any); isList && key == "enum" {
				values = append(values, listed...)
			} else if key == "minimum" || key == "maximum" {
				values = append(values, schema[key])
			} else {
				values = append(values, listedIn(schema[key])...)
			}
		}
	}
	return values
}

// failureGuesses are the kinds with which a step may fail. A condition that reads the kind names its own.
func failureGuesses(present any, path []string, named []any) []any {
	if present == nil {
		present = absent
	}
	guesses := []any{present, string(failure.Rejected)}
	for _, value := range named {
		if _, isText := value.(string); isText && path[len(path)-1] == "kind" {
			guesses = append(guesses, value)
		}
	}
	return guesses
}
