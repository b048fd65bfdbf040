package schema

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Fill returns a deep copy with defaults filled at every depth. Models write null for "not given",
// so null is dropped from a field that is declared, not required and does not allow it.
func (s *Shape) Fill(value any) any { return filler{dropNull: true}.fill(s.orUnknown(), value) }

// Keep returns a deep copy with defaults filled and only declared fields, in every object whose
// schema lists properties and does not explicitly allow more.
func (s *Shape) Keep(value any) any { return filler{dropUndeclared: true}.fill(s.orUnknown(), value) }

type filler struct {
	dropNull, dropUndeclared bool
	within                   []*subschema // the defaults being filled, so that a recursive one ends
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
		case f.dropUndeclared && !shape.keeps(name):
		case f.dropNull && value == nil && shape.takesNullAsAbsent(name):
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
	switch source.defaultValue.(type) {
	case []any, map[string]any:
		f.within = append(f.within, source)
		return f.fill(shape, source.defaultValue)
	default:
		return source.defaultValue
	}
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
