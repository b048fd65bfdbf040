package skills

import (
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// ReadInline reads one skill that is written inside another file: a function tool, or an entry of a skill list.
// The skill is nil when it has no usable name.
func ReadInline(node *document.Node) (*Skill, problem.List) {
	var r reading
	if isTool(node) && node.Get("input_schema") == nil {
		r.readTool(node)
	} else {
		r.readListEntry(node, listFormat)
	}
	if len(r.definitions) == 0 {
		return nil, r.problems
	}
	return r.definitions[0].Skill, r.problems
}
