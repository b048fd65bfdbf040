package release

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Assignment is the version that one user gets. It has none if the skill is withdrawn.
type Assignment struct {
	User    string      `json:"user"`
	Version string      `json:"version,omitempty"`
	Stage   stage.Stage `json:"stage,omitempty"`
}

// Which returns a function that tells the version of a skill that an audience gets.
func Which(p *project.Project, name string) (func(stage.Audience) Assignment, error) {
	versions, err := p.LoadVersions()
	if err != nil {
		return nil, err
	}
	if name, err = versions.Name(name); err != nil {
		return nil, err
	}
	staged := cmp.Or(versions.Stages.Skills[name], &stage.Skill{})
	if versions.Stages.Skills[name] == nil && versions.Own.Find(name) == nil {
		return nil, fmt.Errorf("unknown skill %q%s", name, problem.Suggest(name, slices.AppendSeq(versions.Own.Catalogue.Names(), maps.Keys(versions.Stages.Skills))))
	}
	answers := map[bool]Assignment{}
	for _, inCanary := range []bool{false, true} {
		if keys := versions.Lineup(name, staged, inCanary); len(keys) > 0 {
			answers[inCanary] = Assignment{Version: keys[0].Label(), Stage: staged.Find(keys[0].Content).Stage}
		}
	}
	return func(audience stage.Audience) Assignment {
		answer := answers[staged.InCanary(audience)]
		answer.User = audience.User
		return answer
	}, nil
}
