package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// maxSchemaDepth stops a schema that refers to itself.
const maxSchemaDepth = 8

// Keywords are those of one JSON Schema. Their values stay as written, since a model reads properties in their order.
type Keywords map[string]json.RawMessage

// Get reads a keyword, and leaves into as it is if the keyword is absent or of another type.
func (k Keywords) Get(keyword string, into any) { _ = json.Unmarshal(k[keyword], into) }

// Set writes a keyword. The value must be made of what was read as JSON.
func (k Keywords) Set(keyword string, value any) { k[keyword], _ = json.Marshal(value) }

// PlainObject returns a tool's parameters as an object with properties, which is all that providers take at the top
// of a schema. The properties behind a $ref, allOf, anyOf or oneOf there become the object's own.
func PlainObject(parameters json.RawMessage) Keywords {
	schema := keywordsOf(parameters)
	schema.flatten(keywordsOf(parameters), 0)
	delete(schema, "$schema")
	if schema.Set("type", "object"); schema["properties"] == nil {
		schema["properties"] = json.RawMessage("{}")
	}
	return schema
}

func keywordsOf(schema json.RawMessage) Keywords {
	var keywords Keywords
	if json.Unmarshal(schema, &keywords) != nil || keywords == nil { // true is a schema too
		return Keywords{}
	}
	return keywords
}

func (k Keywords) flatten(root Keywords, depth int) {
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf"} {
		var branches []json.RawMessage
		if k.Get(keyword, &branches); keyword == "$ref" && k[keyword] != nil {
			branches = []json.RawMessage{root.resolve(k)}
		}
		if delete(k, keyword); len(branches) == 0 || depth == maxSchemaDepth {
			continue
		}
		flat := make([]Keywords, len(branches))
		for i, branch := range branches {
			flat[i] = keywordsOf(branch)
			flat[i].flatten(root, depth+1)
		}
		k.takeProperties(flat, keyword == "allOf")
		k.takeRequired(flat, keyword == "allOf")
	}
}

// resolve returns the part of this schema that another refers to, or nil.
func (k Keywords) resolve(referring Keywords) (found json.RawMessage) {
	var pointer string
	referring.Get("$ref", &pointer)
	for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "#/"), "/") {
		found = k[step]
		k = keywordsOf(found)
	}
	return found
}

// takeProperties adds those of the branches. One that branches describe differently gets all the descriptions.
func (k Keywords) takeProperties(branches []Keywords, all bool) {
	own, forms := keywordsOf(k["properties"]), map[string][]json.RawMessage{}
	for _, branch := range branches {
		for name, form := range keywordsOf(branch["properties"]) {
			known := slices.ContainsFunc(forms[name], func(f json.RawMessage) bool { return slices.Equal(f, form) })
			if own[name] == nil && !known {
				forms[name] = append(forms[name], form)
			}
		}
	}
	for name, found := range forms {
		switch {
		case len(found) == 1:
			own[name] = found[0]
		case all:
			own.Set(name, map[string]any{"allOf": found})
		default:
			own.Set(name, map[string]any{"anyOf": found})
		}
	}
	if len(forms) > 0 {
		k.Set("properties", own)
	}
}

// takeRequired adds what any branch requires if all of them apply, and otherwise what every branch requires.
func (k Keywords) takeRequired(branches []Keywords, all bool) {
	var required []string
	k.Get("required", &required)
	votes := map[string]int{}
	for _, branch := range branches {
		var names []string
		branch.Get("required", &names)
		for _, name := range names {
			if votes[name]++; (all || votes[name] == len(branches)) && !slices.Contains(required, name) {
				required = append(required, name)
			}
		}
	}
	if len(required) > 0 {
		k.Set("required", required)
	}
}
