package lint

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

func coverageRules() []Rule {
	return []Rule{
		{
			ID: "no-cases", Severity: Warning, check: checkHasCases,
			Finds: "A skill that no case expects or runs", Fix: "add cases with `expect:` and the skill's name; nothing notices if it breaks",
		},
		{
			ID: "no-negatives", Severity: Warning, check: checkHasNegatives,
			Finds: "A skill that cases expect, and none forbids",
			Fix:   "add near misses with `not:` and the skill's name, or with `expect: no_skill`",
		},
	}
}

// coverage is what the cases say of the project's own catalogue.
type coverage struct {
	expected, run, forbidden map[string]bool
	forbidsAll               bool
}

func (s *subject) coverage() coverage {
	c := coverage{expected: map[string]bool{}, run: map[string]bool{}, forbidden: map[string]bool{}}
	mark := func(set map[string]bool, names ...string) {
		for _, name := range names {
			set[name] = true
		}
	}
	for i := range s.Cases {
		switch one := &s.Cases[i]; {
		case one.Weak:
		case one.Task != nil:
			mark(c.run, one.Task.Target)
			mark(c.run, one.Task.Uses...)
		case len(one.Request().Skills) == 0:
			mark(c.expected, one.Expect...)
			mark(c.forbidden, one.Not...)
			c.forbidsAll = c.forbidsAll || one.ExpectsNothing()
		}
	}
	return c
}

// tested leaves out older versions, helpers, and what can be neither routed to nor executed.
func (s *subject) tested() []*skills.Skill {
	return slices.DeleteFunc(slices.Clone(s.own), func(skill *skills.Skill) bool {
		return s.Catalogue.Find(skill.Name) != skill || slices.Contains(s.project.Neutral, skill.Name) || skill.Hidden && skill.Manifest == nil
	})
}

// mayLackCases reports whether a file had mistakes that may have cost cases, which would then be reported as missing.
func (s *subject) mayLackCases() bool {
	return slices.ContainsFunc(s.Errors, func(one problem.Problem) bool {
		return one.At.Path != "" && one.At.Path != s.project.File && s.skillsIn[one.At.Path] == nil
	})
}

func checkHasCases(s *subject, r report) {
	if s.mayLackCases() {
		return
	}
	if len(s.Cases) == 0 {
		r(Finding{Position: s.whole(), Message: "there are no cases", Fix: "write some in golden/, or name them with --cases"})
		return
	}
	c := s.coverage()
	for _, skill := range s.tested() {
		if !c.expected[skill.Name] && !c.run[skill.Name] {
			r.skill(skill, skill.Field("name").At, "no case expects or runs %s", skill.Name)
		}
	}
}

func checkHasNegatives(s *subject, r report) {
	c := s.coverage()
	if c.forbidsAll || len(c.expected) == 0 || s.mayLackCases() {
		return
	}
	unguarded := slices.DeleteFunc(s.tested(), func(skill *skills.Skill) bool { return !c.expected[skill.Name] || c.forbidden[skill.Name] })
	if len(c.forbidden) == 0 && len(unguarded) > 1 {
		r(Finding{Position: s.whole(), Message: "no case is a negative, so false triggers are not measured"})
		return
	}
	for _, skill := range unguarded {
		r.skill(skill, skill.Field("name").At, "no case forbids %s, so its false triggers are not measured", skill.Name)
	}
}
