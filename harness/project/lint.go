package project

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Lint is the project's settings for lint, which checks the names in them.
type Lint struct {
	LintSwitches
	Skills map[string]LintSwitches `json:"skills"`
	Budget string                  `json:"budget"`
}

// LintSwitches turn rules off and on.
type LintSwitches struct {
	Disable []string `json:"disable"`
	Enable  []string `json:"enable"`
}

// LintAt finds a setting of lint in the project file. Each step is a key, or an item of a list.
func (p *Project) LintAt(steps ...string) problem.Position {
	node, at := p.root, problem.Position{}
	for _, step := range append([]string{"lint"}, steps...) {
		if node == nil {
			break
		}
		if i := slices.IndexFunc(node.Fields, func(field document.Field) bool { return strings.EqualFold(field.Key, step) }); i >= 0 {
			node, at = node.Fields[i].Value, node.Fields[i].At
		} else if i := slices.IndexFunc(node.Items, func(item *document.Node) bool { return item.Text == step }); i >= 0 {
			node, at = node.Items[i], node.Items[i].At
		}
	}
	return at
}

// SkillsByFlag reports whether --skills or --plugin chose the skills, so that the project file may name others.
func (p *Project) SkillsByFlag() bool { return len(p.flags.Skills) > 0 || p.Plugin != "" }
