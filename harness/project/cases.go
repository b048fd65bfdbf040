package project

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// LoadCases reads the cases that --cases names. Without that flag it reads the project's,
// or those in the usual places, and those that lie beside the skills.
func (p *Project) LoadCases(catalogue *skills.Catalogue) (*golden.Suite, error) {
	paths := p.casePaths()
	var warnings problem.List
	if len(p.flags.Cases) == 0 {
		var beside []string
		beside, warnings = golden.Beside(catalogue)
		paths = slices.Concat(paths, beside, workflow.CaseFiles(p.workflowPaths()...))
	}
	suite, err := golden.Load(catalogue, paths...)
	suite.Warnings = append(suite.Warnings, warnings...)
	return suite, err
}

func (p *Project) casePaths() []string {
	if len(p.Cases) > 0 {
		return p.Cases
	}
	return existing(p.Dir, "golden", "cases.yaml", "cases.yml", "cases.json", "cases.jsonl", "cases.csv")
}

// CheckOutput refuses to write where the next run would read the output as cases, and stop at it.
func (c *Contents) CheckOutput(flag, path string) error {
	for _, dir := range c.project.casePaths() {
		holdsSkills := slices.ContainsFunc(c.Catalogue.Skills, func(s *skills.Skill) bool { return s.Dir != "" && visibleIn(dir, s.Dir) })
		if path != "" && visibleIn(dir, path) && !holdsSkills {
			return problem.New(problem.Position{}, "%s %s lies in %s, whose files are all read as cases; choose a place outside it", flag, path, dir)
		}
	}
	return nil
}
