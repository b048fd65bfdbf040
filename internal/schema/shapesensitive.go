package schema

import (
	"net/url"
	"slices"
	"strings"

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

// hides reports whether a JSON pointer leads to, or into, a marked field.
func (s *Shape) hides(pointer string) bool {
	shape, unescape := s.orUnknown(), strings.NewReplacer("~1", "/", "~0", "~")
	for _, step := range strings.Split(pointer, "/")[1:] {
		if shape.isSensitive() {
			break
		}
		if plain, err := url.PathUnescape(step); err == nil { // the library escapes steps as in a URL
			step = plain
		}
		inner := shape.field(unescape.Replace(step))
		if position, isIndex := jsonvalue.Index(step); isIndex {
			inner = inner.and(shape.item(position))
		}
		shape = inner
	}
	return shape.isSensitive()
}

func (s Shape) isSensitive() bool {
	return slices.ContainsFunc(s.possible, func(sub *subschema) bool { return sub.sensitive })
}
