package drill

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// lineOf finds a key in a skill's manifest, then the next key within it, as far as they exist.
// It reads the file again, which only a drill that has found something needs.
func lineOf(skill *workflow.Skill, keys ...string) problem.Position {
	at := skill.Manifest.Source
	node, err := document.Read(at.Path)
	for i := 0; i < len(keys) && err == nil; i++ {
		if field := findKey(node, keys[i], at.Line); field != nil {
			at, node = field.At, field.Value
		} else if i == 0 {
			break
		}
	}
	return at
}

// findKey looks no higher than a line, since one file may hold many skills.
func findKey(node *document.Node, key string, from int) *document.Field {
	children := slices.Clone(node.Items)
	for i, field := range node.Fields {
		if field.Key == key && field.At.Line >= from {
			return &node.Fields[i]
		}
		children = append(children, field.Value)
	}
	for _, child := range children {
		if found := findKey(child, key, from); found != nil {
			return found
		}
	}
	return nil
}
