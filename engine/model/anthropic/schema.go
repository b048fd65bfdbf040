package anthropic

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// The API refuses every request if one tool has a property such as $filter or ids[]. Such a character travels as
// its bytes in hex, $ as _x24_, which can be undone without the schema, and so in a recording too.
var (
	unfitForKey = lazy.Regexp(`_x[0-9a-f]{2}|[^A-Za-z0-9_.-]+`) // the first would be mistaken for an escape
	escapedKey  = lazy.Regexp(`_x(?:[0-9a-f]{2})+_`)
)

func escapeKey(key string) string {
	return unfitForKey().ReplaceAllStringFunc(key, func(unfit string) string {
		return "_x" + hex.EncodeToString([]byte(unfit)) + "_"
	})
}

func unescapeKey(key string) string {
	return escapedKey().ReplaceAllStringFunc(key, func(escaped string) string {
		text, _ := hex.DecodeString(escaped[2 : len(escaped)-1]) // the pattern matches only hex
		return string(text)
	})
}

// renameKeys returns the object as it was written unless a key changes.
func renameKeys(object json.RawMessage, rename func(string) string) json.RawMessage {
	var fields model.Keywords
	_ = json.Unmarshal(object, &fields) // anything else has no keys
	renamed, changed := model.Keywords{}, false
	for key, value := range fields {
		renamed[rename(key)] = value
		changed = changed || rename(key) != key
	}
	if changed {
		object, _ = json.Marshal(renamed)
	}
	return object
}

func inputSchema(parameters json.RawMessage) model.Keywords {
	schema := model.PlainObject(toDraft2020(parameters))
	schema["properties"] = renameKeys(schema["properties"], escapeKey)
	var required []string
	if schema.Get("required", &required); len(required) > 0 {
		for i, key := range required {
			required[i] = escapeKey(key)
		}
		schema.Set("required", required)
	}
	return schema
}

// toDraft2020 respells the forms of earlier drafts that are invalid in the only one that the API takes.
// A schema that has none stays as it was written.
func toDraft2020(schema json.RawMessage) json.RawMessage {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(schema))
	if decoder.UseNumber(); decoder.Decode(&value) == nil && upgrade(value) {
		schema, _ = json.Marshal(value)
	}
	return schema
}

func upgrade(value any) (changed bool) {
	schema, _ := value.(map[string]any)
	if tuple, isTuple := schema["items"].([]any); isTuple {
		schema["prefixItems"], schema["items"], changed = tuple, schema["additionalItems"], true
		if delete(schema, "additionalItems"); schema["items"] == nil {
			delete(schema, "items")
		}
	}
	for keyword, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if exclusive, isFlag := schema[keyword].(bool); isFlag {
			delete(schema, keyword)
			if changed = true; exclusive && schema[bound] != nil {
				schema[keyword] = schema[bound]
				delete(schema, bound)
			}
		}
	}
	for _, inner := range subschemas(schema) {
		changed = upgrade(inner) || changed
	}
	return changed
}

func subschemas(schema map[string]any) []any {
	found := []any{schema["items"], schema["additionalProperties"], schema["not"]}
	for _, keyword := range []string{"prefixItems", "allOf", "anyOf", "oneOf"} {
		listed, _ := schema[keyword].([]any)
		found = append(found, listed...)
	}
	for _, keyword := range []string{"properties", "patternProperties", "$defs", "definitions"} {
		named, _ := schema[keyword].(map[string]any)
		for _, inner := range named {
			found = append(found, inner)
		}
	}
	return slices.DeleteFunc(found, func(inner any) bool { return inner == nil })
}
