package strength

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// removal is what follows from deleting a skill's folder, and those of its copies.
type removal struct {
	gone      map[string][]*workflow.Skill // by name, with no version left
	lostFiles map[string]bool              // of cases: deleted, or no longer read
	refusal   error                        // why `skilldrill run` would not start
}

func (r *removal) takesSkill(name string) bool {
	_, isGone := r.gone[name]
	return isGone
}

func (r *removal) casesLeft(cases []golden.Case) []golden.Case {
	if len(r.lostFiles) == 0 {
		return cases
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c golden.Case) bool { return r.lostFiles[c.Source.Path] })
}

// removalOf works each out once, since it is needed for the estimate too.
func (plan *Plan) removalOf(skill *workflow.Skill) *removal {
	if known := plan.removals[skill.Name]; known != nil {
		return known
	}
	r := &removal{gone: map[string][]*workflow.Skill{skill.Name: nil}, lostFiles: map[string]bool{}}
	goes := deletedWith(skill)
	for _, other := range plan.Options.Project.Tasks.Library.Catalogue.Skills {
		if goes(other.Source.Path) { // a skill may lie in another's folder
			r.gone[other.Name] = nil
		}
	}
	// By file, of those that name a skill that is gone: whether it is an evals.json with only weak labels.
	onlyGuesses := map[string]bool{}
	for i := range plan.Run.Cases {
		c := &plan.Run.Cases[i]
		if path := c.Source.Path; goes(path) {
			r.lostFiles[path] = true
		} else if slices.ContainsFunc(c.Expect, r.takesSkill) || slices.ContainsFunc(c.Not, r.takesSkill) ||
			r.takesSkill(c.Subject()) {
			soFar, seen := onlyGuesses[path]
			onlyGuesses[path] = (soFar || !seen) && c.Weak && c.Origin == ""
		}
	}
	// A run passes over a file that nobody named, if the skill that it tests is unknown.
	for path, guesses := range onlyGuesses {
		if guesses || !plan.isAlwaysRead(path) && plan.findsOnlyWith(r.gone, path) {
			r.lostFiles[path] = true
		}
	}
	r.refusal = cmp.Or(plan.refusePaths(goes), plan.refuseWithout(r.gone, r.casesLeft(plan.Run.Cases)))
	plan.removals[skill.Name] = r
	return r
}

// isAlwaysRead reports whether a file of cases is named in the settings, or lies in one of the usual places.
func (plan *Plan) isAlwaysRead(path string) bool {
	holds := func(place string) bool { return realpath.Contains(realpath.Of(place), realpath.Of(path)) }
	name, dir := filepath.Base(path), plan.Project.Dir
	return len(plan.Project.Cases) > 0 || holds(filepath.Join(dir, "golden")) ||
		strings.HasPrefix(name, "cases.") && holds(filepath.Join(dir, name)) ||
		slices.ContainsFunc(plan.paths, func(named namedPath) bool { return slices.ContainsFunc(named.matches, holds) })
}

// findsOnlyWith reports whether the search for cases takes a file now, and would not without some skills.
func (plan *Plan) findsOnlyWith(gone map[string][]*workflow.Skill, path string) bool {
	finds := func(catalogue *skills.Catalogue) bool {
		search := golden.Sources{Dir: plan.Project.Dir, Survey: true, Exclude: plan.Project.Exclusions()}
		suite, err := search.Load(catalogue)
		return slices.ContainsFunc(suite.Cases, func(c golden.Case) bool { return c.Source.Path == path }) ||
			slices.ContainsFunc(problem.Of(err), func(mistake problem.Problem) bool { return mistake.At.Path == path })
	}
	library := plan.Options.Project.Tasks.Library
	without, _ := library.With(gone) // refuseWithout reports the error
	return finds(library.Catalogue) && !finds(without.Catalogue)
}

// deletedWith returns a test of whether a file or folder would be deleted with the skill.
func deletedWith(skill *workflow.Skill) func(path string) bool {
	here, _ := os.Getwd() // filepath.Abs would ask the system again for every case
	asFolder := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(here, path)
		}
		return filepath.Clean(path) + string(filepath.Separator)
	}
	folders := []string{asFolder(skill.Anchor())}
	for _, other := range skill.Copies {
		if other != "" {
			folders = append(folders, asFolder(other))
		}
	}
	isInside := func(path string) bool {
		path = asFolder(path)
		return skill.Dir != "" && slices.ContainsFunc(folders, func(f string) bool { return strings.HasPrefix(path, f) })
	}
	last, goes := "", isInside("")
	return func(path string) bool {
		if path != last { // the cases of one file mostly follow each other
			last, goes = path, isInside(path)
		}
		return goes
	}
}

// refusePaths says which path or pattern of the settings would be left with no file.
func (plan *Plan) refusePaths(goes func(path string) bool) error {
	for _, named := range plan.paths {
		if !slices.ContainsFunc(named.matches, func(path string) bool { return !goes(path) }) {
			return fmt.Errorf("the settings name %s, which goes with it", filepath.ToSlash(named.pattern))
		}
	}
	return nil
}

// refuseWithout says what would still name a skill that is gone.
func (plan *Plan) refuseWithout(gone map[string][]*workflow.Skill, cases []golden.Case) error {
	project := plan.Options.Project
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		for i := range cases {
			c := &cases[i]
			if c.Names(name) && !c.OwnCatalogue() || slices.Contains(slices.Concat(c.Borrowed, c.Neutral), name) {
				return fmt.Errorf("the case at %s names %s", c.Source, name)
			}
		}
		switch {
		case slices.Contains(plan.usual.Neutral, name):
			return errors.New("the project file names " + name)
		case project.Stubs != nil && project.Stubs.Skills()[name].Path != "":
			return errors.New("a stub names " + name)
		}
	}
	library, err := project.Tasks.Library.With(gone)
	switch {
	case err != nil:
		return errors.New("a workflow uses it")
	case len(library.Catalogue.Skills) == 0:
		return errors.New("no skill would be left")
	case target.CheckTiers(plan.Options.Targets, library, cases) != nil:
		return errors.New("the project file names it")
	}
	return gate.Check(&record.Run{Header: plan.usual, Cases: cases})
}
