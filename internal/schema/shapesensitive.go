package schema

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

func isMarkedSensitive(keywords map[string]any) bool {
	return keywords["sensitive"] == true || keywords["x-sensitive"] == true ||
		keywords["writeOnly"] == true || keywords["format"] == "password"
}

// HasSensitive reports whether the schema marks anything with sensitive, x-sensitive, writeOnly or
// "format: password". A mark in any branch of a choice counts.
func (s *Shape) HasSensitive() bool {
	return slices.ContainsFunc(s.orUnknown().possible, func(sub *subschema) bool { return sub.holdsSecret })
}

// Sensitive returns the strings, numbers and booleans at or under the marked fields, in the order of their paths.
func (s *Shape) Sensitive(value any) []any { return s.orUnknown().appendSensitive(nil, value, false) }

func (s Shape) appendSensitive(found []any, value any, marked bool) []any {
	if !marked && !s.HasSensitive() {
		return found
	}
	marked = marked || s.isSensitive()
	switch value := value.(type) {
	case nil:
	case []any:
		for i, item := range value {
			found = s.item(i).appendSensitive(found, item, marked)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			found = s.field(name).appendSensitive(found, value[name], marked)
		}
	default:
		if marked {
			found = append(found, value)
		}
	}
	return found
}

// Mask returns a deep copy in which each marked field that is not null is "***".
func (s *Shape) Mask(value any) any {
	if value == nil || !s.HasSensitive() {
		return jsonvalue.Copy(value)
	}
	if s.isSensitive() {
		return "***"
	}
	switch original := value.(type) {
	case []any:
		list := make([]any, len(original))
		for i, item := range original {
			inner := s.item(i)
			list[i] = inner.Mask(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(original))
		for name, item := range original {
			inner := s.field(name)
			object[name] = inner.Mask(item)
		}
		return object
	default:
		return value
	}
}

func (s Shape) isSensitive() bool {
	return slices.ContainsFunc(s.possible, func(sub *subschema) bool { return sub.sensitive })
}
