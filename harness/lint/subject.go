package lint

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/group"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// subject is what the rules read.
type subject struct {
	*project.Offline
	project *project.Project
	chosen  *choices

	own     []*skills.Skill // every version that the project can mend, and that could be parsed
	offered []*skills.Skill // what a router sees, shared skills included
	// together holds the offered skills as they are installed: a set for each plugin, and one for the rest.
	together [][]*skills.Skill
	pairs    []pair
	misspelt map[problem.Problem]*skills.Skill
	skillsIn map[string][]string // by file
}

func newSubject(p *project.Project, files *project.Offline, chosen *choices) *subject {
	s := &subject{Offline: files, project: p, chosen: chosen, skillsIn: map[string][]string{}}
	for _, highest := range files.Catalogue.Skills {
		if !highest.Hidden && len(highest.Written) > 0 {
			s.offered = append(s.offered, highest)
		}
		for _, skill := range files.Catalogue.Versions(highest.Name) {
			if files.Owns(skill) && len(skill.Written) > 0 {
				s.own = append(s.own, skill)
			}
			paths := []string{skill.Source.Path}
			for _, written := range skill.Written {
				paths = append(paths, written.Node.At.Path)
			}
			for _, path := range slices.Compact(paths) {
				s.skillsIn[path] = append(s.skillsIn[path], skill.Name)
			}
		}
	}
	s.together, s.misspelt = byPlugin(s.offered), misspeltKeywords(s.own)
	for _, installed := range s.together {
		s.pairs = append(s.pairs, nearestPairs(installed)...)
	}
	return s
}

func byPlugin(all []*skills.Skill) [][]*skills.Skill {
	return group.By(all, func(skill *skills.Skill) string { return skill.Plugin })
}

// ownName is a skill's name without its plugin's.
func ownName(skill *skills.Skill) string {
	if skill.Plugin == "" {
		return skill.Name
	}
	return strings.TrimPrefix(skill.Name, skill.Plugin+":")
}

// eachSkill makes a rule of a check on one skill.
func eachSkill(check func(*skills.Skill, report)) func(*subject, report) {
	return func(s *subject, r report) {
		for _, skill := range s.own {
			check(skill, r)
		}
	}
}

// whole is the place for a finding about the project as a whole.
func (s *subject) whole() problem.Position {
	switch {
	case s.project.File != "":
		return problem.Position{Path: s.project.File, Line: 1}
	case len(s.own) > 0:
		return s.own[0].Source
	default:
		return problem.Position{}
	}
}

func descriptionAt(skill *skills.Skill) problem.Position { return skill.Field("description").At }
