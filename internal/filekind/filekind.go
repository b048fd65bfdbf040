// Package filekind recognises a file that was given in place of another kind, such as cases given to --config.
package filekind

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Kind is a kind of file, as a message names it.
type Kind string

// The kinds of file.
const (
	Baseline    Kind = "a baseline"
	Record      Kind = "a run record"
	Report      Kind = "a report"
	Project     Kind = "a project file"
	Cases       Kind = "a case file"
	Workflow    Kind = "a workflow"
	Stubs       Kind = "a stub file"
	Skills      Kind = "a skill file"
	JudgeLabels Kind = "a file of judge labels"
)

// Explain returns the problems that came of reading a file as this kind. If the file looks like another kind,
// one problem says so in their place. A file with no problems is never refused.
func (k Kind) Explain(root *document.Node, problems problem.List) problem.List {
	if len(problems) == 0 {
		return problems
	}
	found := kindsOf(root)
	if len(found) == 0 || slices.Contains(found, k) {
		return problems
	}
	return problem.List{k.Instead(found[0], root.At.Path)}
}

// Instead is the problem of a file that is needed as this kind, and is of another.
func (k Kind) Instead(found Kind, path string) problem.Problem {
	wrong := problem.New(problem.Position{Path: path}, "this looks like %s, but %s is needed here", found, k)
	wrong.Kind = problem.WrongFile
	return wrong
}

// Own names the kind of a file that only skilldrill has a use for, or is empty. It asks for more than a resemblance,
// since other tools' cases have keys such as steps and models too.
func Own(root *document.Node) Kind {
	head, step := first(root), first(root.Get("steps"))
	switch {
	case has(head, "format_version") && has(head, "verdict") && has(head, "gates"):
		return Report
	case has(head, "format_version") && has(head, "started") && has(head, "models"):
		return Record
	case has(head, "format_version") && has(head, "cases") && has(head, "models"):
		return Baseline
	case has(root, "name") && has(step, "id") && has(step, "skill", "approval") && !has(step, "input", "prompt"):
		return Workflow
	case has(first(root.Get("routes")), "replies"), has(first(root.Get("model")), "text", "call"):
		return Stubs
	case has(head, "statement") && has(head, "holds"):
		return JudgeLabels
	default:
		return ""
	}
}

// kindsOf lists the kinds that a file resembles, the likeliest first.
func kindsOf(root *document.Node) (kinds []Kind) {
	if own := Own(root); own == Report || own == Record {
		return []Kind{own}
	} else if has(root, "format_version") && has(root, "cases") {
		return []Kind{Baseline}
	}
	row, skill := first(root), first(root.Get("skills"))
	if has(root, "cases") {
		row = first(root.Get("cases"))
	}
	isMapping := has(row, "path") || has(row, "input") && strings.Contains(row.Get("input").Text, "${")
	note := func(kind Kind, resembles bool) {
		if resembles {
			kinds = append(kinds, kind)
		}
	}
	note(Project, has(root, "models", "gates", "lint", "release", "environments", "mcp_servers", "baseline") ||
		isMapping || has(root, "skills") && !skill.IsCollection())
	note(Workflow, has(root, "steps"))
	note(Stubs, has(root, "routes", "faults") || first(root.Get("model")).IsCollection())
	note(JudgeLabels, has(row, "statement", "holds"))
	note(Cases, has(row, "input", "expect") && !isMapping)
	note(Skills, has(skill, "description") || has(row, "name") && has(row, "description"))
	return kinds
}

// has passes over a key with no value, which says little about a file.
func has(node *document.Node, anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(key string) bool {
		value := node.Get(key)
		return value != nil && value.Kind != document.Null
	})
}

// first is a list's first item, or else the node itself.
func first(node *document.Node) *document.Node {
	if node != nil && len(node.Items) > 0 {
		return node.Items[0]
	}
	return node
}
