package release

import (
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Rollback is what going back did.
type Rollback struct {
	Environment string     `json:"environment"`
	Skill       string     `json:"skill"`
	Withdrawn   []kept.Key `json:"withdrawn"`
	Live        *kept.Key  `json:"live"`               // nil when no version is
	Restored    string     `json:"restored,omitempty"` // the folder whose files were put back
	Checks      []Check    `json:"checks"`             // warnings
}

// RollBack ends a skill's canary, or with none, goes back to the version before the live one. to names
// an earlier version instead. It needs no evidence, and works in a project that has mistakes.
func RollBack(ctx context.Context, p *project.Project, name, to string, act Act) (*Rollback, error) {
	unlock, err := lock(ctx, p)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err := stage.Read(p.Dir, p.Environment); err != nil {
		return nil, err
	}
	versions, _ := p.LoadVersions()
	if name, err = versions.Name(name); err != nil {
		return nil, err
	}
	after := versions.Stages.Clone()
	staged := after.Skills[name]
	if staged == nil || staged.Live == nil && staged.Canary == nil {
		return nil, fmt.Errorf("%q has no live version or canary in the environment %s%s", name, after.Environment, suggestOther(name, after))
	}
	done := &Rollback{Environment: after.Environment, Skill: name, Checks: []Check{}}
	if err := done.move(staged, to, act); err != nil {
		return nil, err
	}
	var live *workflow.Skill
	if staged.Live != nil {
		if live, err = versions.Open(staged.Live.Key); err != nil {
			return nil, err
		}
		done.Live = &staged.Live.Key
	}
	broken, _ := brokenBy(versions, after, nil)
	for _, other := range broken {
		done.Checks = append(done.Checks, warned("workflows", "%s cannot run now: %s", other.name, other.why))
	}
	if err := after.Save(); err != nil {
		return nil, err
	}
	return done, done.restore(versions, staged, live)
}

func suggestOther(name string, stages *stage.File) string {
	if stages.Skills[name] != nil || len(stages.Skills) == 0 {
		return ""
	}
	return problem.Suggest(name, stages.Names())
}

func (r *Rollback) move(staged *stage.Skill, to string, act Act) error {
	enter := func(release stage.Release, next stage.Stage) {
		if release.By, release.At = act.By, act.At; next == stage.RolledBack {
			r.Withdrawn = append(r.Withdrawn, release.Key)
		}
		staged.Move(release, next, act.Reason)
	}
	isTarget := func(release stage.Release) bool { return skills.CompareVersions(release.Label(), to) == 0 }
	steps := 1
	switch i := slices.IndexFunc(staged.Earlier, isTarget); {
	case staged.Canary != nil && (to == "" || staged.Live != nil && isTarget(*staged.Live)):
		steps = 0
	case to != "" && i < 0:
		var labels []string
		for _, release := range staged.Earlier {
			labels = append(labels, release.Label())
		}
		return fmt.Errorf("%q is not an earlier version of %s; the kept ones are %q", to, r.Skill, labels)
	case to != "":
		steps = i + 1
	}
	if staged.Canary != nil {
		enter(*staged.Canary, stage.RolledBack)
	}
	for range steps {
		if enter(*staged.Live, stage.RolledBack); len(staged.Earlier) > 0 {
			enter(staged.Earlier[0], stage.Live)
		}
	}
	return nil
}

// Retire takes a skill that the project no longer has out of an environment, with its kept versions.
func Retire(ctx context.Context, p *project.Project, name string) error {
	unlock, err := lock(ctx, p)
	if err != nil {
		return err
	}
	defer unlock()
	versions, err := p.LoadVersions()
	if err == nil {
		name, err = versions.Name(name)
	}
	switch stages := versions.Stages; {
	case err != nil:
		return err
	case stages.Skills[name] == nil:
		return fmt.Errorf("%q has never been promoted in the environment %s%s", name, stages.Environment, suggestOther(name, stages))
	case versions.Own.Find(name) != nil:
		return fmt.Errorf("%s is still in %s, and would run from there with no evidence; remove it first", name, versions.Own.Find(name).Source.Path)
	}
	after := versions.Stages.Clone()
	delete(after.Skills, name)
	if broken, _ := brokenBy(versions, after, nil); len(broken) > 0 {
		return fmt.Errorf("%s still needs it: %s", broken[0].name, broken[0].why)
	}
	return after.Save()
}
