package jsonvalue

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// deepest is how far encoding/json lets values nest.
const deepest = 10_000

// CheckSyntax returns what makes data no JSON. gjson checks several times faster than encoding/json, but follows
// any nesting until the stack is full, so it only gets data that is too short to nest that far.
func CheckSyntax(data []byte) error {
	if len(data) <= deepest && gjson.ValidBytes(data) || json.Valid(data) {
		return nil
	}
	return json.Unmarshal(data, new(json.RawMessage))
}
