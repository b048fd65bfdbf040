package project

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/skills"
)

// needsNoSkills reports whether the project has no skills, and each of its cases brings its own.
// The suite and the error are then those of LoadCases.
func (p *Project) needsNoSkills() (*golden.Suite, bool, error) {
	if p.HasSkillPaths() || len(p.sharedPaths) > 0 || p.HasServers() || p.HasSharedSkills() {
		return nil, false, nil
	}
	suite, err := p.LoadCases(&skills.Catalogue{})
	return suite, suite.BringsSkills && !slices.ContainsFunc(suite.Cases, func(c golden.Case) bool { return !c.OwnCatalogue() }), err
}
