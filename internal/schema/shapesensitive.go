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
func (s *Shape) Mask(value any) any { return s.orUnknown().mask(jsonvalue.Copy(value)) }

func (s Shape) mask(value any) any {
	if value == nil || !s.HasSensitive() {
		return value
	}
	if s.isSensitive() {
		return "***"
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = s.item(i).mask(item)
		}
	case map[string]any:
		for name, item := range value {
			value[name] = s.field(name).mask(item)
		}
	}
	return value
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
