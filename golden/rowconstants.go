package golden

import (
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// scopeFor reads a value as the constant that a template compares it with, where it is only spelled otherwise.
// To CEL a cell of FALSE is not false, nor is "Test" "test", and the row would silently change its label or drop out.
func (s *rowScope) scopeFor(template *expr.Template) expr.Scope {
	comparisons := template.Comparisons()
	return func(name string) (any, bool) {
		value, _ := s.lookUp(name)
		for _, compared := range comparisons {
			if compared.Path[0] != name {
				continue
			}
			written := valueAt(value, compared.Path[1:])
			isExact := func(other expr.Comparison) bool {
				return other.Constant == written && slices.Equal(other.Path, compared.Path)
			}
			if spells(written, compared.Constant) && !slices.ContainsFunc(comparisons, isExact) {
				value = withValueAt(value, compared.Path[1:], compared.Constant)
			}
		}
		return value, true
	}
}

// spells reports whether a value is the constant, but for its type, its letter case and the spaces around it.
func spells(value, constant any) bool {
	switch value.(type) {
	case nil, map[string]any, []any:
		return false
	}
	text := strings.TrimSpace(jsonvalue.Text(value))
	if truth, isTruth := constant.(bool); isTruth {
		return text != "" && saysTruth(document.NewText(text, problem.Position{}), truth)
	}
	return strings.EqualFold(text, jsonvalue.Text(constant))
}

func valueAt(value any, path []string) any {
	for _, step := range path {
		object, _ := value.(map[string]any)
		value = object[step]
	}
	return value
}

// withValueAt copies the maps on the path, since other fields read the row as it was written.
func withValueAt(value any, path []string, replacement any) any {
	object, isMap := value.(map[string]any)
	if len(path) == 0 || !isMap {
		return replacement
	}
	object = maps.Clone(object)
	object[path[0]] = withValueAt(object[path[0]], path[1:], replacement)
	return object
}
