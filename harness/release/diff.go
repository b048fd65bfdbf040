package release

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/breaking"
)

// Diff compares two versions of a skill: by default the live one, or else the next highest, with the project's highest.
func Diff(p *project.Project, name, from string) (breaking.Report, error) {
	versions, err := p.LoadVersions()
	if err != nil {
		return breaking.Report{}, err
	}
	after, err := versions.Resolve(name)
	if err != nil {
		return breaking.Report{}, err
	}
	var before *workflow.Skill
	own := versions.Own.Versions(after.Name)
	switch next := slices.Index(own, after) + 1; {
	case from != "":
		before, err = versions.Resolve(after.Name + "@" + from)
	case versions.Stages.Skills[after.Name].IsLive():
		before, err = versions.Open(versions.Stages.Skills[after.Name].Live.Key)
	case next > 0 && next < len(own):
		before = own[next]
	default:
		err = fmt.Errorf("%s has no live or lower version to compare with", after.Name)
	}
	if err != nil {
		return breaking.Report{}, err
	}
	library, _ := versions.Own.With(map[string][]*workflow.Skill{after.Name: slices.Concat([]*workflow.Skill{after, before}, own)}) // what does not compile is in the report
	return between(versions, before, library.Find(after.Name), library), nil
}

// between compares two versions of a skill, of which after is in the library. A kept workflow is stored without its
// steps' skills, so it is given the library's: then only its own edits show. Released ones stand in for any that have gone.
func between(versions *project.Versions, before, after *workflow.Skill, library *workflow.Library) breaking.Report {
	if before.IsComposite() {
		chosen := map[string][]*workflow.Skill{}
		for name, staged := range versions.Stages.Skills {
			chosen[name] = library.Versions(name)
			for _, one := range staged.All() {
				if released, err := versions.Open(one.Key); err == nil { // status reports a damaged copy
					chosen[name] = append(chosen[name], released)
				}
			}
		}
		chosen[before.Name] = []*workflow.Skill{before}
		whole, _ := library.With(chosen) // the steps that do resolve are enough
		before = whole.Find(before.Name)
	}
	return breaking.Between(before, after, library)
}

// Harmless reports whether a change breaks no workflow, and comes with the version that it needs.
func Harmless(change breaking.Report) bool { return change.Enough && len(change.Breaks) == 0 }
