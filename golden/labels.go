package golden

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// labels turns what a case calls a skill into the catalogue's name for it.
type labels struct {
	catalogue *skills.Catalogue
	file      string // the one being read, whose plugin has the first claim to a short name
	// answers is kept because a large file repeats each label, and each mistake, many times.
	answers map[string]resolution
}

type resolution struct {
	name string
	err  error
}

func newLabels(catalogue *skills.Catalogue) *labels {
	return &labels{catalogue: catalogue, answers: map[string]resolution{}}
}

// enter starts on the labels of a file.
func (l *labels) enter(file string) {
	l.file = file
	clear(l.answers)
}

// resolve forgives surrounding space, and letter case or a missing plugin's prefix where only one skill can be meant.
func (l *labels) resolve(label string) (string, error) {
	label = strings.TrimSpace(label)
	answer, known := l.answers[label]
	if !known {
		answer = l.nearest(label)
		l.answers[label] = answer
	}
	return answer.name, answer.err
}

func (l *labels) nearest(label string) resolution {
	if label == skills.NoSkill {
		return resolution{name: label}
	}
	if name, err := l.catalogue.ResolveNear(label, l.file); err != nil {
		return resolution{err: err}
	} else if l.catalogue.Find(name) != nil {
		return resolution{name: name}
	}
	spellings := append(l.catalogue.Names(), skills.NoSkill)
	for _, skill := range l.catalogue.Skills {
		if !slices.Contains(spellings, skill.ShortName()) {
			spellings = append(spellings, skill.ShortName())
		}
	}
	alike := slices.DeleteFunc(slices.Clone(spellings), func(name string) bool { return !strings.EqualFold(name, label) })
	switch len(alike) {
	case 0:
		return resolution{err: fmt.Errorf("%q names no skill%s", label, problem.Suggest(label, spellings))}
	case 1:
		return l.nearest(alike[0])
	default:
		choices := strings.Join(alike, " or ")
		return resolution{err: fmt.Errorf("%q could be %s; write it in the skill's own letter case", label, choices)}
	}
}

// short drops the plugin's prefix from a name. Ids derive from it, so that they survive a move into a plugin.
func (l *labels) short(name string) string {
	if skill := l.catalogue.Find(name); skill != nil {
		return skill.ShortName()
	}
	return name
}

// unreachable reports whether the case can pass only through a skill that no router is offered.
func (l *labels) unreachable(c *Case) bool {
	return c.Positive() && !slices.ContainsFunc(c.Expect, func(name string) bool { return !l.catalogue.Find(name).Hidden })
}
