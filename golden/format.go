package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/filekind"
)

// format is another tool's way of writing cases in a YAML or JSON file.
type format struct {
	matches func(root *document.Node) bool
	// read adds the file's cases. Its error is one that holds for the whole file.
	read func(l *loader, root *document.Node) error
	// isSure, if set, is a further test for a file that nobody named.
	isSure func(root *document.Node) bool
	// isPerSkill is set when a file lists prompts for one skill.
	isPerSkill bool
}

// formats are tried in this order. Most go by a file's shape, since names vary.
func formats() []format {
	return []format{
		{matches: isTestCases, read: (*loader).testCases, isSure: func(*document.Node) bool { return false }},
		{matches: isBFCL, read: (*loader).bfcl},
		{matches: isTriggerSet, read: (*loader).triggerSet, isPerSkill: true},
		{matches: isWaza, read: (*loader).waza, isPerSkill: true},
		{matches: isEvals, read: (*loader).evals, isSure: hasPrompts, isPerSkill: true},
	}
}

// document reads a file in the first format that it matches, or else in skilldrill's own.
func (l *loader) document(root *document.Node) error {
	for _, f := range formats() {
		if f.matches(root) {
			before := len(l.problems)
			err := f.read(l, root)
			if f.isPerSkill { // prompts tend to share their mistakes
				l.problems = append(l.problems[:before], l.problems[before:].Folded()...)
			}
			return err
		}
	}
	if l.setAside(shapeOf(root.At.Path, root)) {
		return nil
	}
	before := len(l.problems)
	err := l.caseList(root)
	l.problems = append(l.problems[:before], filekind.Cases.Explain(root, l.problems[before:])...)
	return err
}

func isSurelyInFormat(root *document.Node) bool {
	return slices.ContainsFunc(formats(), func(f format) bool {
		return f.matches(root) && (f.isSure == nil || f.isSure(root))
	})
}

func isPerSkill(root *document.Node) bool {
	return slices.ContainsFunc(formats(), func(f format) bool { return f.isPerSkill && f.matches(root) })
}
