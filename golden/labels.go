package golden

import (
	"cmp"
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
	// shortNames has those of plugins' skills that no other skill shares, by the full name.
	shortNames map[string]string
	// answers is kept because a large file repeats each label, and each mistake, many times.
	answers map[string]resolution
}

type resolution struct {
	name string
	err  error
}

func newLabels(catalogue *skills.Catalogue) *labels {
	l := &labels{catalogue: catalogue, shortNames: map[string]string{}, answers: map[string]resolution{}}
	uses := map[string]int{}
	for _, skill := range catalogue.Skills {
		uses[skill.ShortName()]++
	}
	for _, skill := range catalogue.Skills {
		if skill.Prefix != "" && uses[skill.ShortName()] == 1 {
			l.shortNames[skill.Name] = skill.ShortName()
		}
	}
	return l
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
		if skill.Prefix != "" && !slices.Contains(spellings, skill.ShortName()) {
			spellings = append(spellings, skill.ShortName())
		}
	}
	alike := slices.DeleteFunc(slices.Clone(spellings), func(name string) bool { return !strings.EqualFold(name, label) })
	switch len(alike) {
	case 0:
		hint := problem.Suggest(label, spellings)
		return resolution{err: problem.NewUnknownSkill(problem.Position{}, label, "%q names no skill%s", label, hint)}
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

// withoutPrefixes spells a case as its id and terms are derived: with each short name that only one skill has.
func (l *labels) withoutPrefixes(c Case) Case {
	if len(l.shortNames) == 0 {
		return c
	}
	shorten := func(name string) string { return cmp.Or(l.shortNames[name], name) }
	for _, names := range []*[]string{&c.Expect, &c.Not, &c.Neutral, &c.Borrowed} {
		*names = slices.Clone(*names)
		for i, name := range *names {
			(*names)[i] = shorten(name)
		}
		slices.Sort(*names)
	}
	if c.Arguments != nil {
		arguments := *c.Arguments
		arguments.Calls = map[string][]WantedCall{}
		for name, calls := range c.Arguments.Calls {
			arguments.Calls[shorten(name)] = calls
		}
		c.Arguments = &arguments
	}
	if c.Context != nil {
		context := *c.Context
		context.Skills = slices.Clone(context.Skills)
		for i, listing := range context.Skills {
			context.Skills[i].Name = shorten(listing.Name)
		}
		c.Context = &context
	}
	return c
}

// unreachable reports whether the case can pass only through a skill that no router is offered.
func (l *labels) unreachable(c *Case) bool {
	return c.Positive() && !slices.ContainsFunc(c.Expect, func(name string) bool { return !l.catalogue.Find(name).Hidden })
}
