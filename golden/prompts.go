package golden

import (
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// prompt is an entry of another tool's file, which is always about one skill.
type prompt struct {
	text          string
	shouldTrigger bool
	at            problem.Position
}

// readPrompt takes the text under key, or the entry itself where that is bare text.
func (l *loader) readPrompt(entry *document.Node, key string, shouldTrigger bool) []prompt {
	text := entry
	if isCollection(entry) {
		text = entry.Get(key)
	}
	switch {
	case text == nil || isBlank(text):
		l.problems.Addf(entry.At, "%s is missing or empty", key)
	case isCollection(text):
		l.problems.Addf(text.At, "%s must be text, not %s", key, text.Kind)
	default:
		return []prompt{{text: strings.TrimSpace(text.Text), shouldTrigger: shouldTrigger, at: entry.At}}
	}
	return nil
}

// entries returns the items of a list that may be missing, or written as its only item.
func entries(list *document.Node) (items []*document.Node) {
	_ = document.DecodeLenient(list, &items) // any value decodes as nodes
	return items
}

// addPrompts adds a file's prompts as cases of the skill that it declares, or else of the skill
// whose folder holds it.
func (l *loader) addPrompts(path string, declared *document.Node, prompts []prompt) error {
	skill, err := l.subject(path, declared)
	if err != nil {
		return err
	}
	skipped := 0
	for _, p := range prompts {
		c := Case{Input: p.text, Source: p.at, Not: []string{skill}}
		if p.shouldTrigger {
			c.Expect, c.Not = c.Not, nil
		}
		if l.labels.unreachable(&c) {
			skipped++
		} else {
			l.add(c, skill)
		}
	}
	if skipped > 0 {
		l.Warnings.Addf(problem.Position{Path: path}, "%s is hidden from routing, so its positives are skipped (%d of %d prompts)", skill, skipped, len(prompts))
	}
	return nil
}

func (l *loader) subject(path string, declared *document.Node) (string, error) {
	var label string
	at := problem.Position{Path: path}
	if declared != nil && !isBlank(declared) {
		label, at = declared.Text, declared.At
	} else if owner, found := l.search.folders.owner(path); found {
		label = owner
	} else {
		return "", problem.New(at, "the file does not say which skill it tests, and lies in no skill's folder; move it into that folder")
	}
	skill, err := l.labels.resolve(label)
	if err != nil {
		return "", problem.New(at, "the skill that this file tests: %v", err)
	}
	if skill == skills.NoSkill {
		return "", problem.New(at, "the file must test a skill, not %s", skill)
	}
	return skill, nil
}
