package golden

import (
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// bfclParameters is what BFCL's checker knows of a function.
type bfclParameters struct {
	types    map[string]string // in JSON Schema's words
	required []string
}

func bfclTypes() map[string]string {
	return map[string]string{
		"dict": "object", "float": "number", "tuple": "array", "any": "string",
		"object": "object", "number": "number", "array": "array", "string": "string", "integer": "integer", "boolean": "boolean",
	}
}

// bfclSchema respells the types of a function's parameters in place, which makes them a JSON Schema.
func (l *loader) bfclSchema(node *document.Node) bfclParameters {
	parameters := bfclParameters{types: map[string]string{}}
	if node == nil {
		return parameters
	}
	if kind := node.Get("type"); kind != nil && kind.Kind == document.String {
		if respelt, known := bfclTypes()[kind.Text]; known {
			kind.Text = respelt
		} else {
			l.problems.Addf(kind.At, "unknown type %s%s",
				kind.Quoted(), problem.Suggest(kind.Text, slices.Sorted(maps.Keys(bfclTypes()))))
		}
	}
	l.bfclSchema(node.Get("items"))
	if properties := node.Get("properties"); properties != nil {
		for _, field := range properties.Fields {
			l.bfclSchema(field.Value)
			parameters.types[field.Key] = textOf(field.Value.Get("type"))
		}
	}
	for _, name := range node.Get("required").Entries() {
		parameters.required = append(parameters.required, name.Text)
	}
	return parameters
}

// withoutBlank takes out the empty string, with which BFCL marks what may be left out.
func withoutBlank(allowed []any) (values []any, optional bool) {
	values = slices.DeleteFunc(slices.Clone(allowed), func(value any) bool { return value == "" })
	return values, len(values) < len(allowed)
}

func (p bfclParameters) accepts(name string, want Wanted, value any) bool {
	declared := p.types[name]
	switch {
	case slices.ContainsFunc(want.AnyOf, func(allowed any) bool { return equal(allowed, value) && !holdsObject(value) }):
		return true
	case len(want.AnyOf) > 0 && jsonvalue.TypeOf(want.AnyOf[0]) != declared && !holdsObject(want.AnyOf[0]):
		// An answer of another type than the parameter's names a variable, which must be spelt exactly.
		return want.Optional && value == "" && (declared == "string" || jsonvalue.TypeOf(want.AnyOf[0]) == "string")
	case want.Optional && (declared == "string" && looselyEqual("", value) || declared == "array" && equal([]any{}, value)):
		return true
	default:
		return slices.ContainsFunc(want.AnyOf, func(allowed any) bool { return looselyEqual(allowed, value) })
	}
}

// holdsObject tells the answers that are not values themselves: an object's fields list their allowed values.
func holdsObject(value any) bool {
	list, _ := value.([]any)
	return jsonvalue.TypeOf(value) == "object" || slices.ContainsFunc(list, holdsObject)
}

func looselyEqual(allowed, value any) bool {
	switch allowed := allowed.(type) {
	case string:
		text, ok := value.(string)
		return ok && looseText(text) == looseText(allowed)
	case []any:
		list, ok := value.([]any)
		return ok && slices.EqualFunc(allowed, list, looselyEqualItem)
	case map[string]any:
		object, ok := value.(map[string]any)
		return ok && fitsObject(allowed, object)
	default:
		return equal(allowed, value)
	}
}

// looselyEqualItem holds a list that lies inside another value to exact equality.
func looselyEqualItem(allowed, value any) bool {
	if _, isList := allowed.([]any); isList && !holdsObject(allowed) {
		return equal(allowed, value)
	}
	return looselyEqual(allowed, value)
}

func fitsObject(allowed, object map[string]any) bool {
	for key := range object {
		if _, known := allowed[key]; !known {
			return false
		}
	}
	for key, field := range allowed {
		choices, isList := field.([]any)
		if !isList {
			choices = []any{field}
		}
		value, given := object[key]
		if _, optional := withoutBlank(choices); !given && !optional {
			return false
		}
		if given && !slices.ContainsFunc(choices, func(choice any) bool { return looselyEqualItem(choice, value) }) {
			return false
		}
	}
	return true
}

// looseText makes "April 1, 2024" equal "april 1 2024".
func looseText(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(" ,./-_*^", r):
			return -1
		case r == '\'':
			return '"'
		default:
			return r
		}
	}, strings.ToLower(text))
}
