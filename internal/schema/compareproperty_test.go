package schema_test

import (
	"maps"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/schema"
)

func drawOneOf[T any](t *rapid.T, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, "choice")
}

func drawValue(t *rapid.T, depth int) any {
	switch kind := drawOneOf(t, "object", "object", "scalar", "list"); {
	case depth > 0 && kind == "object":
		object := map[string]any{}
		for _, name := range []string{"a", "b", "c"} {
			if drawOneOf(t, true, false) {
				object[name] = drawValue(t, depth-1)
			}
		}
		return object
	case depth > 0 && kind == "list":
		list := []any{}
		for range drawOneOf(t, 0, 1, 2) {
			list = append(list, drawValue(t, depth-1))
		}
		return list
	default:
		return drawOneOf[any](t, nil, true, 0.0, 1.0, 1.5, 2.0, "", "a", "bb")
	}
}

func drawSchema(t *rapid.T, depth int) map[string]any {
	drawn := map[string]any{}
	for range drawOneOf(t, 0, 1, 2, 3) {
		addKeyword(t, drawn, depth)
	}
	return drawn
}

func addKeyword(t *rapid.T, to map[string]any, depth int) {
	keywords := []string{"type", "required", "default", "enum", "minimum", "exclusiveMaximum", "maxLength", "minItems", "pattern", "maxProperties"}
	if depth > 0 {
		keywords = append([]string{"properties", "properties", "additionalProperties", "items", "allOf", "prefixItems", "anyOf"}, keywords...)
	}
	switch keyword := drawOneOf(t, keywords...); keyword {
	case "type":
		to[keyword] = drawOneOf[any](t, "object", "array", "string", "integer", "number", []any{"string", "null"})
	case "required":
		to[keyword] = []any{drawOneOf(t, "a", "b")}
	case "default":
		to[keyword] = drawValue(t, 0)
	case "enum":
		to[keyword] = drawOneOf(t, []any{"a"}, []any{"a", 1.0}, []any{1.0, 1.5, nil})
	case "pattern":
		to[keyword] = drawOneOf(t, "a", "b")
	case "properties":
		to[keyword] = map[string]any{drawOneOf(t, "a", "b"): drawSchema(t, depth-1), drawOneOf(t, "a", "b"): drawSchema(t, depth-1)}
	case "additionalProperties", "items":
		to[keyword] = drawOneOf[any](t, false, drawSchema(t, depth-1), map[string]any{"$ref": "#"})
	case "allOf", "anyOf", "prefixItems":
		to[keyword] = []any{drawSchema(t, depth-1), drawSchema(t, depth-1)}
	default:
		to[keyword] = drawOneOf(t, 0.0, 1.0, 2.0)
	}
}

// edit adds, replaces or removes one keyword at some depth.
func edit(t *rapid.T, edited map[string]any) {
	var inner []any
	named, _ := edited["properties"].(map[string]any)
	parts, _ := edited["allOf"].([]any)
	inner = append(append(inner, named["a"], named["b"], edited["items"], edited["additionalProperties"]), parts...)
	if next, ok := drawOneOf(t, inner...).(map[string]any); ok {
		edit(t, next)
	} else if len(edited) > 0 && drawOneOf(t, true, false) {
		delete(edited, drawOneOf(t, slices.Sorted(maps.Keys(edited))...))
	} else {
		addKeyword(t, edited, 1)
	}
}

var _ = DescribeTable("a change that is called compatible", func(input bool) {
	tried := 0
	property := func(t *rapid.T) {
		drawn := drawSchema(t, 2)
		edited, _ := jsonvalue.Copy(drawn).(map[string]any)
		edit(t, edited)
		before, after := jsonvalue.Encode(drawn), jsonvalue.Encode(edited)
		verdict, narrow, wide := verdictOf(schema.CompareInputs(before, after)), before, after
		if !input {
			verdict, narrow, wide = verdictOf(schema.CompareOutputs(before, after)), after, before
		}
		if verdict == "breaks" {
			return
		}
		narrowSchema, err := schema.Compile(narrow)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		wideSchema, err := schema.Compile(wide)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		for range 30 {
			value := drawValue(t, 2)
			schema.ShapeOf(before).Prune(value) // neither callers nor readers use undeclared fields
			given := schema.ShapeOf(narrow).Fill(value)
			if narrowSchema.Validate(given) != nil {
				continue
			}
			if tried++; input {
				given = schema.ShapeOf(wide).Fill(value)
			} else {
				schema.ShapeOf(after).Prune(given)
				schema.ShapeOf(before).Prune(given)
				if narrowSchema.Validate(given) != nil {
					continue // the schema counts fields that it does not keep
				}
			}
			if faults := wideSchema.Validate(given); faults != nil {
				t.Fatalf("%s to %s refuses %s: %v", before, after, jsonvalue.Encode(value), faults)
			}
		}
	}
	for range 5 {
		rapid.Check(GinkgoT(), property)
	}
	Expect(tried).To(BeNumerically(">", 500))
},
	Entry("accepts every input that the old schema did", true),
	Entry("gives only outputs that the old schema allowed", false),
)
