package faults

import (
	"encoding/json"
	"reflect"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// WrongValue keeps a reply well-formed, and makes it untrue.
type WrongValue struct {
	Target
	// Value replaces the field, or with no field the first value of the same type.
	// Without it only a number fits, and becomes -999999999.
	Value json.RawMessage `json:"value,omitempty"`
}

func (w *WrongValue) damage(at place) bool {
	var wrong any = -999999999.0
	if w.Value != nil {
		wrong, _ = jsonvalue.Decode(w.Value) // see check
	}
	chosen := w.Value != nil && w.Field != ""
	if !chosen && typeOf(at.value) != typeOf(wrong) || reflect.DeepEqual(at.value, wrong) {
		return false
	}
	at.set(wrong)
	return true
}

func (w *WrongValue) check() (err error) {
	if w.Value != nil {
		_, err = jsonvalue.Decode(w.Value)
	}
	return err
}

func typeOf(value any) string {
	if name := jsonvalue.TypeOf(value); name != "integer" {
		return name
	}
	return "number"
}
