package model

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// portable respells the schemas that providers refuse, since one such tool fails every request.
// Arguments are still judged by the original.
func portable(tools []Tool, api API) (respelt []Tool, changed bool) {
	respelt = slices.Clone(tools)
	for i, tool := range tools {
		root, err := document.ParseJSON(tool.Parameters, problem.Position{})
		if err != nil || root == nil || root.Kind != document.Map {
			continue // it takes nothing
		}
		written := root.JSON()
		respell(root, api == Chat || api == Responses)
		now := root.JSON()
		if !isPlainObject(root) {
			plain := PlainObject(now)
			delete(plain, "enum")
			delete(plain, "not")
			now, _ = json.Marshal(plain) // it was read as JSON
		}
		if !bytes.Equal(now, written) {
			respelt[i].Parameters, changed = now, true
		}
	}
	return respelt, changed
}

// isPlainObject reports whether the top of a schema has the one form that every provider takes.
func isPlainObject(root *document.Node) bool {
	kind := keyword(root, "type")
	return kind != nil && kind.Text == "object" && keyword(root, "properties") != nil &&
		!slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "oneOf", "enum", "not"},
			func(key string) bool { return keyword(root, key) != nil })
}

// respell mends a schema and all those within it.
func respell(schema *document.Node, needsItems bool) {
	isArray := false
	for _, kind := range keyword(schema, "type").Entries() {
		if kind.Text = jsonType(kind.Text); kind.Text == "any" {
			remove(schema, "type")
		}
		isArray = isArray || kind.Text == "array"
	}
	for key, kind := range map[string]document.Kind{"required": document.List, "properties": document.Map} {
		if value := keyword(schema, key); value != nil && value.Kind != kind {
			remove(schema, key) // such as null, or the "required": true of draft 3
		}
	}
	if isArray && needsItems {
		giveItems(schema)
	}
	for _, field := range schema.Fields {
		switch field.Key {
		case "properties", "patternProperties", "$defs", "definitions":
			for _, named := range field.Value.Fields {
				respell(named.Value, needsItems)
			}
		case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not":
			for _, inner := range field.Value.Entries() {
				respell(inner, needsItems)
			}
		}
	}
}

// giveItems gives an array the single schema of items that OpenAI insists on.
func giveItems(array *document.Node) {
	items := keyword(array, "items")
	if items != nil && (items.Kind == document.Map || items.Kind == document.Bool) {
		return
	}
	single := &document.Node{Kind: document.Map}
	if len(items.Entries()) > 0 { // a tuple of draft 7
		single.Add("anyOf", items)
	}
	remove(array, "items")
	array.Add("items", single)
}

// jsonType translates the names of Python's types, which generated schemas often have.
func jsonType(name string) string {
	switch name {
	case "dict":
		return "object"
	case "list", "tuple":
		return "array"
	case "str":
		return "string"
	case "int":
		return "integer"
	case "float":
		return "number"
	case "bool":
		return "boolean"
	}
	return name
}

// keyword is Node.Get with letter case respected, as JSON Schema does.
func keyword(schema *document.Node, key string) *document.Node {
	if schema != nil {
		for _, field := range schema.Fields {
			if field.Key == key {
				return field.Value
			}
		}
	}
	return nil
}

func remove(schema *document.Node, key string) {
	schema.Fields = slices.DeleteFunc(schema.Fields, func(f document.Field) bool { return f.Key == key })
}
