// Package lint finds weaknesses in skills and cases by reading them. It starts no server, program or model.
//
// A rule that mostly cries wolf teaches people to ignore the rest, so such a rule is narrowed or off by default.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Severity says whether a finding fails the check.
type Severity string

// An Error always fails it, and a Warning only when it is strict.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one breach of a rule.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	problem.Position
	Skills  []string `json:"skills,omitempty"` // that it is about
	Message string   `json:"message"`
	Fix     string   `json:"fix"`
}

// Options are the flags, which override the project file.
type Options struct {
	project.LintSwitches
	Budget string
	Strict bool
}

// Result is what a check found.
type Result struct {
	Skills, Cases int
	Findings      []Finding // by file and line
	SwitchedOff   int       // findings of rules that are on by default, and that the user turned off
	Unread        []string  // the sources of skills that only a run can reach
	Strict        bool
}

// Count returns the number of findings of a severity.
func (r *Result) Count(severity Severity) (count int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// Passed reports whether nothing was found that fails the check.
func (r *Result) Passed() bool { return r.Count(Error) == 0 && (!r.Strict || len(r.Findings) == 0) }

// Run checks a project. Its error is bad usage; mistakes in skills, cases and workflows are findings.
func Run(flags project.Flags, options Options, getenv func(string) string) (*Result, error) {
	p, unsound := project.Open(flags, getenv)
	if p == nil {
		return nil, unsound
	}
	chosen, err := choose(p, options)
	if err = errors.Join(err, missingPaths(flags)); err != nil {
		return nil, err
	}
	files := p.LoadOffline()
	hasLine := func(one problem.Problem) bool { return one.At.Line > 0 }
	if len(files.Catalogue.Skills)+len(files.Unread) == 0 && !slices.ContainsFunc(files.Errors, hasLine) {
		return nil, problem.Of(files.Errors, unsound).Err() // there is nothing to check
	}
	files.Errors = problem.Of(files.Errors, unsound, unknownSkills(p, files))
	result := newSubject(p, files, chosen).check()
	result.Strict = options.Strict
	return result, nil
}

func missingPaths(flags project.Flags) error {
	var problems problem.List
	for _, path := range slices.Concat(flags.Skills, flags.Cases) {
		if matches, err := glob.Expand(path); err != nil {
			problems.Add(problem.Position{Path: path}, err)
		} else if _, err := os.Stat(matches[0]); err != nil {
			problems = append(problems, problem.OfFile(path, err))
		}
	}
	return problems.Err()
}

func (s *subject) check() *Result {
	result := &Result{Skills: len(s.Catalogue.Skills), Cases: len(s.Cases), Unread: s.Unread}
	for _, rule := range Rules() {
		if rule.Off && !s.chosen.enables(rule) {
			continue
		}
		rule.check(s, func(finding Finding) {
			finding.Rule, finding.Severity, finding.Fix = rule.ID, rule.Severity, cmp.Or(finding.Fix, rule.Fix)
			if s.chosen.isOn(rule, finding.Skills) {
				result.Findings = append(result.Findings, finding)
			} else if !rule.Off {
				result.SwitchedOff++
			}
		})
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	result.Findings = slices.CompactFunc(result.Findings, func(a, b Finding) bool {
		return a.Position == b.Position && a.Rule == b.Rule && a.Message == b.Message
	})
	return result
}

// report takes a rule's findings, and fills in what the rule says of all of them.
type report func(Finding)

func (r report) skill(skill *skills.Skill, at problem.Position, format string, args ...any) {
	r(Finding{Position: at, Skills: []string{skill.Name}, Message: fmt.Sprintf(format, args...)})
}
