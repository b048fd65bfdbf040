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
	names     []string
	// answers is kept because a large file repeats each label, and each mistake, many times.
	answers map[string]resolution
}

type resolution struct {
	name string
	err  error
}

func newLabels(catalogue *skills.Catalogue) *labels {
	l := &labels{catalogue: catalogue, names: append(catalogue.Names(), skills.NoSkill), answers: map[string]resolution{}}
	for _, name := range l.names {
		l.answers[name] = resolution{name: name}
	}
	return l
}

// resolve forgives surrounding space, and letter case where only one skill can be meant.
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
	alike := slices.DeleteFunc(slices.Clone(l.names), func(name string) bool { return !strings.EqualFold(name, label) })
	switch len(alike) {
	case 0:
		return resolution{err: fmt.Errorf("%q names no skill%s", label, problem.Suggest(label, l.names))}
	case 1:
		return resolution{name: alike[0]}
	default:
		return resolution{err: fmt.Errorf("%q could be %s; write it in the skill's own letter case", label, strings.Join(alike, " or "))}
	}
}

// unreachable reports whether the case can pass only through a skill that no router is offered.
func (l *labels) unreachable(c *Case) bool {
	return c.Positive() && !slices.ContainsFunc(c.Expect, func(name string) bool { return !l.catalogue.Find(name).Hidden })
}
