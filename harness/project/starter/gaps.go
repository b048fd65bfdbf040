package starter

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// gapsOf says why a use's gate would measure nothing in the project as it is.
func gapsOf(use string, p *project.Project, files *project.Offline) (gaps []string) {
	warn := func(when bool, text string) {
		if when {
			gaps = append(gaps, text)
		}
	}
	if len(files.Errors) > 0 {
		return []string{"CI would measure nothing, since it would stop at this: " + files.Errors[0].Error()}
	}
	if use == drill {
		warn(!hasBackends(p, files),
			"the drill would measure nothing: it needs a workflow or a skill with an executor, and the project has none yet")
		return gaps
	}
	if why := whyNothingIsJudged(use, p, files); why != "" {
		gaps = append(gaps, "the run in CI would measure nothing of your skills: "+why)
	}
	warn(p.Baseline != "" && !exists(p.Baseline),
		fmt.Sprintf("CI would measure nothing, since the baseline %s is missing: save it with --save-baseline", p.Baseline))
	if use == drift {
		warn(p.Baseline == "", "the drift check would measure nothing: it needs a baseline; "+howToKeepBaseline(p))
		models, _ := p.Models() // its mistakes are among the errors
		warn(!slices.ContainsFunc(models, func(t *target.Target) bool { return !t.Free }),
			"the drift check would measure nothing: builtin never drifts, so put your model in default_models")
	}
	warn(use == release && p.Release.Model == "",
		"the release gate would measure nothing: it needs release.model in "+project.FileName)
	return gaps
}

func whyNothingIsJudged(use string, p *project.Project, files *project.Offline) string {
	cases := slices.DeleteFunc(slices.Clone(files.Cases), func(c golden.Case) bool { return c.Kind() == golden.DrillCase })
	samples, _ := textfile.Read(filepath.Join(p.Dir, sampleCases)) // most projects have none
	isOwn := func(c golden.Case) bool {
		return string(samples) != templateText(sampleCases) || c.Source.Path != filepath.Join(p.Dir, sampleCases)
	}
	compares := p.Baseline != "" || usesBase(use)
	switch {
	case len(cases) == 0:
		return "there are no cases"
	case !slices.ContainsFunc(cases, isOwn):
		return "the only cases are the samples"
	case !slices.ContainsFunc(cases, judgesSkill):
		return "no case expects a skill"
	case !compares && !slices.ContainsFunc(firmlyLabelled(cases), judgesSkill):
		return "only weak labels expect a skill, and they need a baseline; " + howToKeepBaseline(p)
	}
	return ""
}

func howToKeepBaseline(p *project.Project) string {
	save := command(p, "run", "--save-baseline", filepath.Join(p.Dir, "baseline.json"))
	return fmt.Sprintf("run `%s`, and put `baseline: baseline.json` in %s", save, project.FileName)
}

// hasBackends reports whether a drill has anything to break.
func hasBackends(p *project.Project, files *project.Offline) bool {
	return p.HasServers() || slices.ContainsFunc(files.Catalogue.Names(), func(name string) bool {
		skill := files.Find(name)
		return skill != nil && skill.Executor != nil && skill.Inner == nil && skill.Executor.Kind != executor.Transform
	})
}
