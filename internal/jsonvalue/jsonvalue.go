// Package jsonvalue fixes one in-memory form of JSON: nil, bool, string, float64, []any and
// map[string]any. An integer beyond ±2^53, where float64 starts to skip some, stays a json.Number,
// so that ids pass through unharmed.
package jsonvalue

import (
	"encoding/json"
	"math"
)

// MaxExact is the largest size of integer that is held as a float64.
const MaxExact = 1 << 53

// TypeOf returns JSON Schema's name for the type of a value: "integer" for a whole number.
// It returns "" for a value that is not in this package's form.
func TypeOf(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	case json.Number:
		approximate, _ := value.Float64() // out of range is infinite, which is whole
		return TypeOf(approximate)
	case []any:
		return "array"
	case map[string]any:
		return "object"
	default:
		return ""
	}
}

// Copy returns a deep copy of a value that is in this package's form.
func Copy(value any) any {
	switch original := value.(type) {
	case []any:
		list := make([]any, len(original))
		for i, item := range original {
			list[i] = Copy(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(original))
		for key, item := range original {
			object[key] = Copy(item)
		}
		return object
	default:
		return value
	}
}
