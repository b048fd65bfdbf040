package lint

import "github.com/skilldrill/skilldrill/internal/problem"

func loadRules() []Rule {
	return []Rule{
		{
			ID: "load-error", Severity: Error, Finds: "A mistake in a file that stops a run", Fix: "correct it; no run starts until then",
			check: func(s *subject, r report) {
				for _, one := range s.Errors {
					// Switching that rule off must not hide what stops a run.
					if skill := s.misspelt[one]; skill == nil || !s.chosen.isOn(Rule{ID: keywordRule}, []string{skill.Name}) {
						r(s.findingOf(one))
					}
				}
			},
		},
		{
			ID: "load-warning", Severity: Warning, Finds: "Something that is skipped, or loads only in part", Fix: "correct it, or a run will not see what you wrote",
			check: func(s *subject, r report) {
				for _, one := range s.Warnings {
					if s.misspelt[one] == nil {
						r(s.findingOf(one))
					}
				}
			},
		},
	}
}

// findingOf lays a problem on a skill when its file holds no other.
func (s *subject) findingOf(one problem.Problem) Finding {
	finding := Finding{Position: one.At, Message: one.Message}
	if names := s.skillsIn[one.At.Path]; len(names) == 1 {
		finding.Skills = names
	}
	return finding
}
