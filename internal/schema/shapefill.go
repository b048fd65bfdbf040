package schema

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Fill returns a deep copy with defaults filled at every depth. Models write null for "not given",
// so null is dropped from a field that is declared, not required and does not allow it.
func (s *Shape) Fill(value any) any { return filler{}.fill(s.orUnknown(), value) }

// Prune removes, in place, the undeclared fields of every object whose schema lists properties and
// does not explicitly allow more.
func (s *Shape) Prune(value any) { s.orUnknown().prune(value) }

func (s Shape) prune(value any) {
	if len(s.certain) == 0 {
		return
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			s.item(i).prune(item)
		}
	case map[string]any:
		for name, field := range value {
			if !s.keeps(name) {
				delete(value, name)
			} else if !isScalar(field) {
				s.field(name).prune(field)
			}
		}
	}
}

// isScalar spares the search for the shape of a value that has no parts.
func isScalar(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return false
	default:
		return true
	}
}

type filler struct {
	within []*subschema // the defaults being filled, so that a recursive one ends
}

func (f filler) fill(shape Shape, value any) any {
	if len(shape.certain) == 0 {
		return jsonvalue.Copy(value)
	}
	switch original := value.(type) {
	case []any:
		list := make([]any, len(original))
		for i, item := range original {
			list[i] = f.fill(shape.item(i), item)
		}
		return list
	case map[string]any:
		return f.fillObject(shape, original)
	default:
		return value
	}
}

func (f filler) fillObject(shape Shape, original map[string]any) map[string]any {
	object := make(map[string]any, len(original))
	for name, value := range original {
		switch {
		case value == nil && shape.takesNullAsAbsent(name):
		case isScalar(value):
			object[name] = value
		default:
			object[name] = f.fill(shape.field(name), value)
		}
	}
	for _, sub := range shape.certain {
		for _, name := range sub.fields {
			if _, given := object[name]; given {
				continue
			}
			field := shape.field(name)
			if source := field.defaultSource(); source != nil && !slices.Contains(f.within, source) {
				object[name] = f.fillDefault(field, source)
			}
		}
	}
	return object
}

func (f filler) fillDefault(shape Shape, source *subschema) any {
	if isScalar(source.defaultValue) {
		return source.defaultValue
	}
	f.within = append(f.within, source)
	return f.fill(shape, source.defaultValue)
}

// defaultSource returns the subschema that gives the default, or nil. Generators write
// "default: null" for an optional field whatever its type, and that is no default.
func (s Shape) defaultSource() *subschema {
	for _, sub := range s.certain {
		if sub.hasDefault && (sub.defaultValue != nil || s.types()&nullType != 0) {
			return sub
		}
	}
	return nil
}

func (s Shape) takesNullAsAbsent(name string) bool {
	declared := false
	for _, sub := range s.certain {
		if slices.Contains(sub.required, name) {
			return false
		}
		declared = declared || sub.properties[name] != nil
	}
	return declared && s.field(name).types()&nullType == 0
}
