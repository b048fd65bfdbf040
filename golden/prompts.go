package golden

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// prompt is an entry of another tool's file, which is always about one skill.
type prompt struct {
	text          string
	shouldTrigger bool
	guessed       bool // the format has no labels, so shouldTrigger is only assumed
	entry         *document.Node
}

// readPrompt takes the text under key, or the entry itself where that is bare text.
func (l *loader) readPrompt(entry *document.Node, key string, shouldTrigger bool) []prompt {
	text := entry
	if entry.IsCollection() {
		text = entry.Get(key)
	}
	switch {
	case text == nil || isBlank(text):
		l.problems.Addf(entry.At, "%s is missing or empty", key)
	case text.IsCollection():
		l.problems.Addf(text.At, "%s must be text, not %s", key, text.Kind)
	default:
		return []prompt{{text: strings.TrimSpace(text.Text), shouldTrigger: shouldTrigger, entry: entry}}
	}
	return nil
}

// addPrompts adds a file's prompts as cases of the skill that it declares, or else of the skill
// whose folder holds it.
func (l *loader) addPrompts(root *document.Node, prompts []prompt) error {
	path := root.At.Path
	ofFile, noSubject := l.subject(path, declaredSkill(root))
	if noSubject != nil && len(prompts) == 0 {
		return noSubject
	}
	skipped, hidden := 0, ""
	var unused problem.List
	for _, p := range prompts {
		skill, err := ofFile, noSubject
		if own := cmp.Or(p.entry.Get("skill"), p.entry.Get("skill_name")); err != nil && own != nil {
			skill, err = l.subject(path, own)
		}
		if err != nil {
			return err
		}
		c := Case{Input: p.text, Source: p.entry.At, Not: []string{skill}, Foreign: true}
		if p.shouldTrigger {
			c.Expect, c.Not = c.Not, nil
		}
		unused = append(unused, l.useStated(&c, p, skill)...)
		if slices.Contains(c.Not, skill) && l.labels.unreachable(&c) {
			c.Expect = nil // its own skill is still forbidden
		}
		if l.labels.unreachable(&c) {
			skipped, hidden = skipped+1, c.Expect[0]
		} else {
			l.add(c, skill)
		}
	}
	l.Warnings = append(l.Warnings, unused.Folded()...)
	if skipped > 0 {
		l.Warnings.Addf(problem.Position{Path: path},
			"%s is hidden from routing, so its positives are skipped (%d of %d prompts)", hidden, skipped, len(prompts))
	}
	return nil
}

// isNamedForSkill holds for the folder of a file such as evals/pdf/evals.json.
func (l *loader) isNamedForSkill(folder, path string) bool {
	_, err := l.labels.resolve(folder)
	return err == nil && l.search.liesBelow(path, isCaseFolder)
}

func declaredSkill(root *document.Node) *document.Node {
	return cmp.Or(root.Get("skill_name"), root.Get("skill"), root.Get("expected_skill"))
}

func (l *loader) subject(path string, declared *document.Node) (string, error) {
	var label string
	at := problem.Position{Path: path}
	if declared != nil && !isBlank(declared) {
		label, at = declared.Text, declared.At
	} else if owner, found := l.search.folders.owner(path); found {
		label = owner
	} else if folder := filepath.Base(filepath.Dir(realpath.Absolute(path))); l.isNamedForSkill(folder, path) {
		label = folder
	} else {
		return "", problem.New(at, "the file does not say which skill it tests, and lies in no skill's folder; move it into that folder")
	}
	skill, err := l.labels.resolve(label)
	if err != nil {
		return "", problem.Wrap(at, "the skill that this file tests: ", err)
	}
	if skill == skills.NoSkill {
		return "", problem.New(at, "the file must test a skill, not %s", skill)
	}
	return skill, nil
}
