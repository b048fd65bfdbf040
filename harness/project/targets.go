package project

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Targets returns what the project file and the flags say about the targets.
func (p *Project) Targets() *target.Config {
	return &target.Config{
		Names: p.DefaultModels, NamesAt: p.at("default_models", len(p.flags.DefaultModels) > 0), Entries: p.entries,
		Defaults: overridesOf(p.Settings, Flags{}), Flags: overridesOf(p.flags.Settings, p.flags),
		JudgeName: p.Judge, FileJudge: p.fileJudge, JudgeAt: p.at("judge", p.flags.Judge != ""),
		WriterName: p.flags.Writer,
		Dir:        p.Dir, Resolve: p.resolve, Getenv: p.getenv, Processes: p.routers,
	}
}

func overridesOf(settings Settings, flags Flags) target.Overrides {
	return target.Overrides{
		BaseURL: flags.BaseURL, APIKeyEnv: flags.APIKeyEnv, Offering: flags.Offering, SystemPrompt: settings.SystemPrompt,
		SignIn:      flags.SignIn,
		Concurrency: *cmp.Or(settings.Concurrency, new(0)), Timeout: time.Duration(settings.Timeout),
	}
}

// Models returns the targets of a run: those asked for, or all in the project file, or builtin.
func (p *Project) Models() ([]*target.Target, error) { return p.Targets().Targets() }

// revealed returns the catalogue in which a hidden skill is not hidden if the host of every model offers it,
// so that cases may expect it.
func (p *Project) revealed(catalogue *skills.Catalogue) *skills.Catalogue {
	if !slices.ContainsFunc(catalogue.Skills, func(s *skills.Skill) bool { return s.Hidden && s.Hosts != nil }) {
		return catalogue
	}
	models, _ := p.Models() // their mistakes are reported where they are loaded
	run := record.Header{Models: target.Definitions(models)}
	shown := map[string][]*skills.Skill{}
	for _, skill := range catalogue.Skills {
		if skill.Hidden && !run.Hides(skill.Listing) {
			versions := catalogue.Versions(skill.Name)
			versions[0] = new(*skill)
			versions[0].Hidden, shown[skill.Name] = false, versions
		}
	}
	return catalogue.With(shown)
}

// lookAlikeWarnings are not errors, since a shared skill may name one that this project lacks.
func (p *Project) lookAlikeWarnings(catalogue *skills.Catalogue) (warnings problem.List) {
	if p.partial {
		return nil
	}
	for _, skill := range catalogue.Skills {
		for _, other := range slices.Sorted(maps.Keys(skill.Routing.LookAlikes)) {
			if name, err := skills.ResolveAmong(catalogue.Listings(), other); err != nil {
				warnings.Addf(skill.Source, "the note on a look-alike is never shown: %v", err)
			} else if catalogue.Find(name) == nil {
				warnings.Addf(skill.Source, "the look-alike %q is not a skill of this project, so its note is never "+
					"shown%s", other, problem.Suggest(other, catalogue.Names()))
			}
		}
	}
	return warnings
}

// judgesEvals reports whether an evals.json holds agent cases: a judge is named, and some model could run them.
func (p *Project) judgesEvals() bool {
	if p.Judge == "" || p.flags.Judge != "" {
		return p.Judge != ""
	}
	models, _ := p.Models() // their mistakes are reported where they are loaded
	return slices.ContainsFunc(models, func(t *target.Target) bool { return t.Prompts || t.Agent != nil })
}

// JudgeStoredRun has the cases read as a run with that judge read them, whatever the project's models are.
func (p *Project) JudgeStoredRun(judge string) { p.Judge, p.flags.Judge = judge, judge }
