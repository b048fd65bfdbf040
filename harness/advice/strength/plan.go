package strength

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Plan is a run that tries the project as it is, and then each breakage.
type Plan struct {
	*harness.Plan
	// ProjectStore is where the report is saved.
	ProjectStore record.Store

	usual  record.Header // that `skilldrill run` would have
	report Report
	edits  []edit // they point into the report
	paths  []namedPath

	naming   map[string][]int    // by skill, the places of the cases that name it
	removals map[string]*removal // by skill
}

// namedPath is a path or pattern in the settings, and what it finds.
type namedPath struct {
	pattern string
	matches []string
}

// NewPlan plans to break the named skills or, with none, all of them.
// It is carried out as any plan is, and Close must follow, whatever the error.
func NewPlan(
	ctx context.Context, request harness.Request, names []string, getenv func(string) string, now time.Time,
) (*Plan, error) {
	resume := request.Resume
	request.Resume = false // its own records are in another store
	usual, err := harness.NewPlan(ctx, request, getenv, now)
	plan := &Plan{Plan: usual, ProjectStore: usual.Store, removals: map[string]*removal{}}
	if err != nil {
		return plan, err
	}
	if i := slices.IndexFunc(plan.Run.Models, target.Definition.BringsOwnSkills); i >= 0 {
		const format = "%s finds its skills itself, so they cannot be broken for it; name another with --model"
		return plan, fmt.Errorf(format, plan.Run.Models[i].Name)
	}
	names = slices.Clone(names)
	if err := plan.Options.Project.Tasks.Library.Catalogue.ResolveAll(names); err != nil {
		return plan, err
	}
	for _, pattern := range plan.Project.NamedPaths() {
		if matches, err := glob.Expand(pattern); err == nil {
			plan.paths = append(plan.paths, namedPath{pattern, matches})
		}
	}
	plan.usual = plan.Run.Header
	plan.Store, plan.Run.Selection.Filter, plan.Run.Baseline = storeIn(plan.Store), "strength", nil
	plan.Options.Experiment = runner.Jointly(plan.try)
	if err := plan.listEdits(names); err != nil || !resume {
		return plan, err
	}
	return plan, plan.Resume()
}

func (plan *Plan) listEdits(names []string) error {
	library, run := plan.Options.Project.Tasks.Library, plan.Run
	known := library.Catalogue.Names()
	if err := checkNames(names, known); err != nil {
		return err
	}
	plan.report = Report{FormatVersion: FormatVersion, Against: Thresholds, Notes: []string{}}
	if plan.usual.Baseline != nil {
		plan.report.Against = Baseline
	}
	for _, model := range run.Models {
		plan.report.Models = append(plan.report.Models, model.Name)
	}
	nearest, cases := lookAlikes(run.Listings()), map[string]int{}
	plan.naming = map[string][]int{}
	for i := range run.Cases {
		for _, name := range run.Cases[i].Named() {
			plan.naming[name] = append(plan.naming[name], i)
			if !slices.Contains(run.Cases[i].Not, name) {
				cases[name]++
			}
		}
	}
	for _, name := range known {
		if len(names) > 0 && !slices.Contains(names, name) {
			continue
		}
		s := Skill{Name: name, LookAlike: nearest[name].Name, Cases: cases[name]}
		s.Breakages = breakagesOf(library.Find(name), nearest[name])
		for i := range s.Breakages {
			plan.edits = append(plan.edits, edit{&s.Breakages[i], name, s.LookAlike, library.Find(name).AsksModel()})
		}
		plan.report.Skills = append(plan.report.Skills, s)
	}
	return nil
}

// foreseen counts the first trials of an edit on a target, as far as the labels show what it reaches.
func (plan *Plan) foreseen(e edit, on target.Definition) (trials int) {
	if e.Kind == Removed && plan.report.Against != Thresholds { // a baseline fails that unasked
		return 0
	}
	if b := plan.apply(e); b.refusal != nil {
		return 0
	}
	schedule := summary.ScheduleOf(&record.Run{Header: plan.usual, Cases: plan.Run.Cases}, on)
	for i := range plan.Run.Cases {
		if c := &plan.Run.Cases[i]; e.reaches(on, c, nil) {
			trials += schedule.Trials(c)
		}
	}
	return trials
}

// Estimate says what the project as it is and every breakage would take, if none is recorded. It calls nothing.
func (plan *Plan) Estimate() ([]target.Estimate, error) {
	clean := harness.Plan{Run: &record.Run{Header: plan.usual, Cases: plan.Run.Cases}, Options: plan.Options}
	clean.Options.Cache = ""
	estimates, err := clean.Estimate()
	if err != nil {
		return nil, err
	}
	var most float64
	for i := range estimates {
		e, factor := &estimates[i], most // the judge comes after the models
		if i < len(plan.Run.Models) && e.Trials > 0 {
			once := e.Trials
			for _, one := range plan.edits {
				e.Trials += plan.foreseen(one, plan.Run.Models[i])
			}
			for j := range plan.Run.Trials {
				if plan.Run.Trials[j].Model == e.Model && e.Reused < e.Trials {
					e.Reused++
				}
			}
			factor = float64(e.Trials-e.Reused) / float64(once)
			most = max(most, factor)
		}
		for _, count := range []*int{&e.Calls, &e.Tokens.Input, &e.Tokens.Output} {
			*count = int(math.Round(float64(*count) * factor))
		}
		if e.Cost != nil {
			*e.Cost *= factor
		}
	}
	return estimates, nil
}

func checkNames(names, known []string) error {
	var problems problem.List
	for _, name := range names {
		if !slices.Contains(known, name) {
			problems.Addf(problem.Position{}, "%q names no skill%s", name, problem.Suggest(name, known))
		}
	}
	if len(known) == 0 {
		problems.Addf(problem.Position{}, "the project has no skills of its own to break")
	}
	return problems.Err()
}
