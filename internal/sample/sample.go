// Package sample makes a valid instance of a JSON Schema. It proposes likely values and lets the
// validator choose, so a keyword that it does not understand still rules a value out.
package sample

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/schema"
)

const (
	mostSchemas = 5000 // visited in all, since choices and references multiply
	deepest     = 32
	longest     = 1 << 16 // text or list
)

type object = map[string]any

// Of returns a jsonvalue that is valid under a JSON Schema, the same on every call. It prefers
// the schema's own examples and defaults, and fills optional fields too. With no schema it is {}.
// For a schema that it cannot satisfy it returns its best try, so validate the value if that matters.
func Of(raw json.RawMessage) any {
	root, err := jsonvalue.Decode(raw)
	if err != nil {
		return object{}
	}
	s := &sampler{root: root, budget: mostSchemas}
	top := subschema{schema: root}
	if found := s.values(top, 1); len(found) > 0 {
		return found[0]
	}
	s.budget, s.unchecked = mostSchemas, true
	return append(s.values(top, 1), object{})[0]
}

type sampler struct {
	root      any
	budget    int
	unchecked bool // every proposal is taken
}

// subschema is a schema, and the way that led to it.
type subschema struct {
	schema any
	refs   []string // followed so far
	depth  int
}

func (s subschema) child(schema any) subschema {
	return subschema{schema: schema, refs: s.refs, depth: s.depth + 1}
}

// recursive reports whether the subschema is inside itself, where only what is required may be added.
func (s subschema) recursive() bool {
	return len(slices.Compact(slices.Sorted(slices.Values(s.refs)))) < len(s.refs)
}

// values returns up to so many different valid values, the most natural first.
func (s *sampler) values(at subschema, wanted int) (found []any) {
	if s.budget--; s.budget < 0 || at.depth > deepest {
		return nil
	}
	valid := s.validator(at)
	take := func(proposals []any) (enough bool) {
		for _, value := range proposals {
			known := slices.ContainsFunc(found, func(other any) bool { return reflect.DeepEqual(other, value) })
			if len(found) < wanted && !known && valid(value) {
				found = append(found, value)
			}
		}
		return len(found) >= wanted
	}
	for _, branch := range s.branches(at) {
		keywords, _ := branch.schema.(object)
		if take(written(keywords)) {
			return found
		}
		for _, name := range typesOf(keywords) {
			if take(s.propose(name, keywords, branch, wanted)) {
				return found
			}
		}
	}
	return found
}

// written returns the values that a schema spells out.
func written(keywords object) []any {
	values := slices.Clone(list(keywords["examples"]))
	for _, key := range []string{"example", "default", "const"} {
		if value, ok := keywords[key]; ok && (value != nil || key == "const") {
			values = append(values, value)
		}
	}
	return append(values, list(keywords["enum"])...)
}

// typesOf returns the types to try. Null comes last, since it exercises nothing.
func typesOf(keywords object) []any {
	if declared := keywords["type"]; declared != nil {
		names := slices.DeleteFunc(slices.Clone(list(declared)), func(name any) bool { return name == "null" })
		return append(names, "null")
	}
	for _, hint := range [][]string{
		{"array", "items", "prefixItems", "minItems", "contains"},
		{"string", "format", "pattern", "minLength", "maxLength"},
		{"number", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	} {
		if slices.ContainsFunc(hint[1:], func(key string) bool { return keywords[key] != nil }) {
			return []any{hint[0], "object", "null"}
		}
	}
	return []any{"object", "string", "number", "boolean", "array", "null"}
}

func (s *sampler) propose(typeName any, keywords object, at subschema, wanted int) []any {
	switch typeName {
	case "object":
		return s.objects(keywords, at, wanted)
	case "array":
		return s.lists(keywords, at, wanted)
	case "string":
		return texts(keywords, wanted)
	case "number", "integer":
		return numbers(keywords, wanted)
	case "boolean":
		return []any{true, false}
	default:
		return []any{nil}
	}
}

// validator checks values against a part of the root. If the part cannot be compiled apart from
// the root, everything passes, and the check is left to its parents.
func (s *sampler) validator(at subschema) func(any) bool {
	whole := at.schema
	if at.depth > 0 {
		whole = s.standalone(at.schema)
	}
	compiled, err := schema.Compile(jsonvalue.Encode(whole))
	return func(value any) bool { return s.unchecked || err != nil || compiled.Validate(value) == nil }
}

func list(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

func count(keywords object, key string, fallback int) int {
	if number, ok := keywords[key].(float64); ok {
		return int(max(min(number, longest), 0))
	}
	return fallback
}
