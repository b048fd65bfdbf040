package faults

import (
	"cmp"
	"maps"
)

// ExtraField adds a field to the object that its Target names.
type ExtraField struct {
	Target
	Name string `json:"name,omitempty"` // empty for unexpected_field
}

func (e *ExtraField) damage(at place) bool {
	name := cmp.Or(e.Name, "unexpected_field")
	object, isObject := at.value.(map[string]any)
	if _, taken := object[name]; taken || !isObject {
		return false
	}
	object = maps.Clone(object)
	object[name] = "unexpected"
	at.set(object)
	return true
}
