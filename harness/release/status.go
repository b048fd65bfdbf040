package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/breaking"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Status is where the skills stand in one environment.
type Status struct {
	Environment string        `json:"environment"`
	Skills      []SkillStatus `json:"skills"`
}

// SkillStatus is where one skill stands.
type SkillStatus struct {
	Name     string           `json:"name"`
	Versions []stage.Staged   `json:"versions"` // those on trial have no evidence
	Checks   []Check          `json:"checks"`
	Change   *breaking.Report `json:"change,omitempty"` // from the live version to the one on trial
	Log      []stage.Entry    `json:"log,omitempty"`
}

// Sound reports whether every released version still matches its evidence, and can run.
func Sound(all []Status) bool {
	return !slices.ContainsFunc(all, func(s Status) bool {
		return slices.ContainsFunc(s.Skills, func(skill SkillStatus) bool { return slices.ContainsFunc(skill.Checks, Check.Blocks) })
	})
}

// StatusOf covers the named skills, or all. With everywhere set it covers each environment that has
// stages, so that a check in CI cannot overlook production.
func StatusOf(ctx context.Context, p *project.Project, names []string, everywhere bool) ([]Status, error) {
	environments := []string{p.Environment}
	if files, err := stage.Environments(p.Dir); everywhere && err != nil {
		return nil, err
	} else if everywhere && len(files) > 0 {
		environments = nil
		for _, file := range files {
			environments = append(environments, file.Environment)
		}
	}
	var all []Status
	var known []string
	watch := &canaryWatch{project: p}
	defer watch.close()
	for _, environment := range environments {
		there := *p
		there.Environment = environment
		versions, err := there.LoadVersions()
		if err != nil {
			return nil, err
		}
		for i := range names {
			if names[i], err = versions.Name(names[i]); err != nil {
				return nil, err
			}
		}
		present := slices.Compact(slices.Sorted(slices.Values(append(versions.Own.Catalogue.Names(), versions.Stages.Names()...))))
		known = append(known, present...)
		wanted := slices.DeleteFunc(present, func(name string) bool { return len(names) > 0 && !slices.Contains(names, name) })
		all = append(all, statusIn(ctx, &there, versions, wanted, watch))
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown skill %q%s", name, problem.Suggest(name, known))
		}
	}
	return all, nil
}

func statusIn(ctx context.Context, p *project.Project, versions *project.Versions, names []string, watch *canaryWatch) Status {
	status := Status{Environment: versions.Stages.Environment, Skills: []SkillStatus{}}
	broken, _ := unrunnable(versions, versions.Stages) // a damaged copy is reported under its own skill
	var asked string
	if models, err := p.AsMeasured().Models(); err == nil {
		asked = models[0].Hash()
	}
	for _, name := range names {
		s, staged := SkillStatus{Name: name, Checks: []Check{}}, versions.Stages.Skills[name]
		for _, own := range versions.Own.Versions(name) {
			if staged.Find(own.Content()).Stage == stage.Trial {
				s.Versions = append(s.Versions, stage.Staged{Release: &stage.Release{Key: kept.KeyOf(own)}, Stage: stage.Trial})
			}
		}
		if s.Versions = append(s.Versions, staged.All()...); staged != nil {
			s.Log = staged.Log
			s.checkReleases(p, versions, staged, asked)
			if staged.Canary != nil && !versions.IsRoutedOnly(name) {
				check := watch.check(ctx, p, staged)
				if check.Status == gate.Inconclusive { // CI may have no way to the store
					check.Status = gate.Warn
				}
				s.Checks = append(s.Checks, check)
			}
			if isOrphan(p, versions.Stages) {
				s.Checks = append(s.Checks, failed("environment", "", "the project has no environment %q, so no task runs these versions; rename or remove %s", status.Environment, versions.Stages.Path))
			}
		}
		if why := broken[name]; why != "" {
			s.Checks = append(s.Checks, failed("workflows", "", "real tasks cannot run it: %s", why))
		}
		status.Skills = append(status.Skills, s)
	}
	return status
}

// isOrphan holds for stages whose environment was renamed, or that were made before the project had any.
func isOrphan(p *project.Project, stages *stage.File) bool {
	if names := p.Environments(); len(names) > 0 {
		return !slices.Contains(names, stages.Environment)
	}
	return stages.Environment != stage.Unnamed
}

func (s *SkillStatus) checkReleases(p *project.Project, versions *project.Versions, staged *stage.Skill, asked string) {
	const name = "content"
	own := versions.Own.Versions(s.Name)
	promote := command(p, "skill promote", s.Name)
	if len(own) == 0 && (staged.Live != nil || staged.Canary != nil) {
		s.Checks = append(s.Checks, failed(name, command(p, "skill retire", s.Name), "it is released, but no longer in the project"))
	}
	edited := false
	for _, one := range slices.DeleteFunc(staged.All(), func(one stage.Staged) bool { return one.Stage == stage.RolledBack }) {
		released, err := versions.Open(one.Key)
		if err != nil {
			s.Checks = append(s.Checks, failed(name, "", "%v", err))
		}
		if one.Stage == stage.Earlier {
			continue
		}
		if i := slices.IndexFunc(own, func(skill *workflow.Skill) bool {
			return skills.CompareVersions(skill.Version, one.Version) == 0 && staged.Find(skill.Content()).Stage == stage.Trial
		}); i >= 0 {
			s.Checks = append(s.Checks, failed(name, promote, "%s no longer matches the evidence of %s %s; undo the edit, or release it as a new version", own[i].Source.Path, one.Stage, one.Label()))
			edited = true
		}
		if len(own) > 0 && len(own[0].SharedCode()) > 0 && err == nil && !versions.Stages.Shelf.IsWhole(one.Key) {
			s.Checks = append(s.Checks, warned(name, "%s %s was released without its shared code, and runs whatever "+
				"the project has there now; release a new version", one.Stage, one.Label()))
		}
		if asked != "" && (one.Evidence.Model != p.Release.Model || one.Evidence.ModelHash != asked) {
			s.Checks = append(s.Checks, warned("model", "%s %s was measured on %s, and the release model or its settings have changed since", one.Stage, one.Label(), cmp.Or(one.Evidence.ModelID, one.Evidence.Model)))
		}
		if one.Stage == stage.Live && err == nil && len(own) > 0 && staged.Find(own[0].Content()).Stage == stage.Trial {
			s.Change = new(between(versions, released, own[0], versions.Own))
		}
	}
	if staged.Live == nil || len(own) == 0 || !own[0].RoutedOnly() || edited {
		return
	}
	if at := staged.Find(own[0].Content()).Stage; at != stage.Live && at != stage.Canary {
		kept := versions.Stages.Shelf.Path(staged.Live.Key)
		remedy := "promote a new version, or put back the files that are kept in " + kept
		if isShared(own[0].Source.Path) {
			remedy = "it is a shared skill, so restore its earlier pin in skilldrill.lock from version control"
		}
		s.Checks = append(s.Checks, failed(name, "", "agent hosts read %s, which no longer matches the evidence of live %s; %s", own[0].Source.Path, staged.Live.Label(), remedy))
	}
}
