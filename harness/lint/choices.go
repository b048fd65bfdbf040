package lint

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/budget"
)

// choices are the project file's settings and the flags, checked.
type choices struct {
	file  project.Lint
	flags project.LintSwitches
	host  string // a preset or a number; empty if the user named none
	room  budget.Budget
}

func choose(p *project.Project, options Options) (*choices, error) {
	c := &choices{file: p.Lint, flags: options.LintSwitches, host: cmp.Or(options.Budget, p.Lint.Budget)}
	var problems problem.List
	known := RuleIDs()
	check := func(switches project.LintSwitches, at func(key, id string) problem.Position) {
		for key, ids := range map[string][]string{"disable": switches.Disable, "enable": switches.Enable} {
			for _, id := range ids {
				if !slices.Contains(known, id) {
					problems.Addf(at(key, id), "unknown lint rule %q%s", id, problem.Suggest(id, known))
				} else if key == "enable" && slices.Contains(switches.Disable, id) {
					problems.Addf(at(key, id), "the lint rule %s is both enabled and disabled", id)
				}
			}
		}
	}
	check(c.flags, func(string, string) problem.Position { return problem.Position{} })
	check(c.file.LintSwitches, func(key, id string) problem.Position { return p.LintAt(key, id) })
	for name, switches := range c.file.Skills {
		check(switches, func(key, id string) problem.Position { return p.LintAt("skills", name, key, id) })
	}
	if c.host != "" {
		var err error
		if c.room, err = budget.Parse(c.host, 0); err != nil && options.Budget != "" {
			problems.Addf(problem.Position{}, "--budget: %v", err)
		} else if err != nil {
			problems.Addf(p.LintAt("budget"), "budget: %v", err)
		}
	}
	return c, problems.Err()
}

// unknownSkills finds switches that would do nothing.
func unknownSkills(p *project.Project, files *project.Offline) (problems problem.List) {
	if len(files.Unread) > 0 || p.SkillsByFlag() {
		return nil
	}
	for name := range p.Lint.Skills {
		if files.Catalogue.Find(name) == nil {
			problems.Addf(p.LintAt("skills", name), "lint: there is no skill %q%s", name, problem.Suggest(name, files.Catalogue.Names()))
		}
	}
	return problems
}

// isOn asks the flags, then the skills concerned, then the project. One skill of a pair is enough to switch a rule off.
func (c *choices) isOn(rule Rule, concerned []string) bool {
	var ofSkills project.LintSwitches
	for _, name := range concerned {
		ofSkills.Disable = append(ofSkills.Disable, c.file.Skills[name].Disable...)
		ofSkills.Enable = append(ofSkills.Enable, c.file.Skills[name].Enable...)
	}
	for _, switches := range []project.LintSwitches{c.flags, ofSkills, c.file.LintSwitches} {
		if slices.Contains(switches.Disable, rule.ID) {
			return false
		} else if slices.Contains(switches.Enable, rule.ID) {
			return true
		}
	}
	return !rule.Off
}

// enables reports whether anything switches the rule on.
func (c *choices) enables(rule Rule) bool {
	all := slices.AppendSeq([]project.LintSwitches{c.flags, c.file.LintSwitches}, maps.Values(c.file.Skills))
	return slices.ContainsFunc(all, func(switches project.LintSwitches) bool { return slices.Contains(switches.Enable, rule.ID) })
}
