// Package lift measures what a skill adds: its agent cases are run with it and without it, and paired.
package lift

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// fewestRepeats is the default, unless the project asks for more. One trial says little of a single expectation.
const fewestRepeats = 3

// Plan is a run that tries each skill's cases with it and without it.
type Plan struct {
	*harness.Plan
	cases map[string][]string // the ids of each skill's
}

// NewPlan plans the lift of the named skills or, with none, of each SKILL.md that has agent cases.
// It is carried out as any plan is, and Close must follow, whatever the error.
func NewPlan(ctx context.Context, request harness.Request, names []string, getenv func(string) string, now time.Time) (*Plan, error) {
	request.Baseline = project.None
	usual, err := harness.NewPlan(ctx, request, getenv, now)
	plan := &Plan{Plan: usual, cases: map[string][]string{}}
	if err != nil {
		return plan, err
	}
	run := plan.Run
	plan.Options.Targets = slices.DeleteFunc(plan.Options.Targets, func(t *target.Target) bool { return t.Ranks })
	if run.Models = target.Definitions(plan.Options.Targets); len(run.Models) == 0 {
		return plan, errors.New("lift needs a language model or an agent, such as --model openai:NAME")
	}
	if request.Repeat == nil {
		run.Repeat = max(run.Repeat, fewestRepeats)
	}
	// Its record is kept apart, so that it is never taken for the latest run.
	plan.Store, run.Selection.Filter = record.Store{Dir: filepath.Join(plan.Store.Dir, "lift")}, "lift"
	plan.Options.Experiment = plan.try
	return plan, plan.selectCases(slices.Clone(names))
}

// try finishes one skill before the next, so that a cap on spending leaves whole pairs.
func (plan *Plan) try(ctx context.Context, on runner.Tester) error {
	for _, skill := range slices.Sorted(maps.Keys(plan.cases)) {
		var jobs []target.Job
		for i := range plan.Run.Cases {
			c := &plan.Run.Cases[i]
			for repeat := 0; repeat < plan.Run.Repeat && slices.Contains(plan.cases[skill], c.ID); repeat++ {
				jobs = append(jobs, target.Job{Case: c, Repeat: repeat})
			}
		}
		others := slices.DeleteFunc(slices.Clone(on.Project.Listings), func(l skills.Listing) bool { return l.Name == skill })
		for _, variant := range []*target.Variant{on.Project, on.Project.With(record.WithoutVariant(skill), others)} {
			if _, err := on.Try(ctx, variant, jobs); err != nil {
				return err
			}
		}
	}
	return nil
}

// selectCases keeps the agent cases of the skills, without the expectations that only say that a skill is loaded.
func (plan *Plan) selectCases(names []string) error {
	run, catalogue := plan.Run, plan.Options.Project.Tasks.Library.Catalogue
	if err := catalogue.ResolveAll(names); err != nil {
		return err
	}
	bodies := slices.DeleteFunc(catalogue.Names(), func(name string) bool {
		return !slices.ContainsFunc(catalogue.Find(name).Written, func(w skills.Written) bool { return w.Markdown })
	})
	ownSkills := slices.ContainsFunc(run.Models, target.Definition.BringsOwnSkills)
	var kept []golden.Case
	for _, c := range run.Cases {
		about := slices.DeleteFunc(slices.Clone(c.Named()), func(name string) bool {
			return !slices.Contains(bodies, name) || len(names) > 0 && !slices.Contains(names, name)
		})
		if c.Kind() != golden.AgentCase || len(about) == 0 {
			continue
		}
		if ownSkills {
			about = slices.DeleteFunc(about, func(name string) bool { return !c.Task.Assignment.Loaded || name != c.Task.Target })
		}
		leftOut := dropLoading(&c, bodies)
		switch {
		case len(about) == 0:
			plan.Warnings.Addf(c.Source, "left out: an agent: program brings its own skills, so only the one under `skill:` can be taken away")
			continue
		case expectsNothing(&c.Task.Assignment.Expect):
			plan.Warnings.Addf(c.Source, "left out: the case expects only that a skill is loaded")
			continue
		case len(leftOut) > 0:
			plan.Warnings.Addf(c.Source, "not counted, as it is about loading a skill: %s", phrase.List(leftOut, 3))
		}
		kept = append(kept, c)
		for _, name := range about {
			plan.cases[name] = append(plan.cases[name], c.ID)
		}
	}
	run.Cases = kept
	const remedy = "write one with `skill: NAME` that expects an answer, calls or files"
	var problems problem.List
	for _, name := range names {
		if !slices.Contains(bodies, name) {
			problems.Addf(problem.Position{}, "%q names no skill with a SKILL.md%s", name, problem.Suggest(name, bodies))
		} else if plan.cases[name] == nil {
			problems.Addf(problem.Position{}, "%s has no agent case to measure; %s", name, remedy)
		}
	}
	if len(names)+len(kept) == 0 {
		problems.Addf(problem.Position{}, "no skill has an agent case to measure; %s", remedy)
	}
	return problems.Err()
}
