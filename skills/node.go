package skills

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
)

// given returns nil for a key that was left empty, which means the same as one left out.
func given(node *document.Node) *document.Node {
	if node == nil || node.Kind == document.Null {
		return nil
	}
	return node
}

func isMap(node *document.Node) bool { return node != nil && node.Kind == document.Map }

func isList(node *document.Node) bool { return node != nil && node.Kind == document.List }

func hasAny(node *document.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return node.Get(key) != nil })
}

func hasOnly(node *document.Node, keys ...string) bool {
	return !slices.ContainsFunc(node.Fields, func(field document.Field) bool { return !slices.Contains(keys, strings.ToLower(field.Key)) })
}

// anyEntry reports whether an item of a list, or a value of a map, passes the test.
func anyEntry(node *document.Node, test func(*document.Node) bool) bool {
	return node != nil && (slices.ContainsFunc(node.Items, test) ||
		slices.ContainsFunc(node.Fields, func(field document.Field) bool { return test(field.Value) }))
}
