package project

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// resolveNames gives the skills that the project file names the catalogue's names for them.
func (p *Project) resolveNames(catalogue *skills.Catalogue) (problems problem.List) {
	problems.Add(p.at("neutral_skills", false), catalogue.ResolveAll(p.Neutral))
	for _, written := range slices.Sorted(maps.Keys(p.Lint.Skills)) {
		// Lint reports a name that is left as it was written.
		if name, _ := catalogue.Resolve(written); name != written {
			old, more := p.Lint.Skills[name], p.Lint.Skills[written]
			p.Lint.Skills[name] = LintSwitches{slices.Concat(old.Disable, more.Disable), slices.Concat(old.Enable, more.Enable)}
			delete(p.Lint.Skills, written)
		}
	}
	return problems
}

// releasedNames are those under which skills were promoted in any environment.
func (p *Project) releasedNames() (names []string) {
	files, _ := stage.Environments(p.Dir) // reading the versions reports a broken file
	for _, file := range files {
		names = append(names, file.Names()...)
	}
	return names
}

// Name returns the name under which the project or its stages know a skill; see skills.Catalogue.Resolve.
func (v *Versions) Name(written string) (string, error) {
	if v.Stages.Skills[written] != nil {
		return written, nil
	}
	known := v.Own.Catalogue.With(nil)
	for _, name := range v.Stages.Names() {
		if known.Find(name) == nil { // a skill that the project no longer has
			_ = known.Add(&skills.Skill{Listing: skills.ListingNamed(name)})
		}
	}
	return known.Resolve(written)
}
