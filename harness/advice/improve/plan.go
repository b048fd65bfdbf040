package improve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

const (
	// fewestRepeats is the default on a noisy model, unless the project asks for more.
	fewestRepeats = 3
	// heldOutRepeats is how many times as often a held-out case is asked.
	heldOutRepeats = 3
)

// Request is what a user asks of improve.
type Request struct {
	harness.Request
	Skill      string
	Candidates string // a file; without one, the writer proposes them
	MissesOnly bool
	Write      bool
}

// Plan is a run that looks for a better description. Result is filled in as it is carried out.
type Plan struct {
	*harness.Plan
	Result Result

	request           Request
	skill             *skills.Skill
	writer            *target.Asker // nil if the candidates are known
	choosing, heldOut []family
	guards            []guard // checked before the held-out part is used
}

// NewPlan plans the search. It is carried out as any plan is, unless its outcome is TooFewCases already.
// Close must follow, whatever the error.
func NewPlan(ctx context.Context, request Request, getenv func(string) string, now time.Time) (*Plan, error) {
	usual := request.Request
	usual.Baseline, usual.Resume = project.None, false
	inner, err := harness.NewPlan(ctx, usual, getenv, now)
	plan := &Plan{Plan: inner, request: request}
	if err != nil {
		return plan, err
	}
	if err := plan.findSkill(); err != nil {
		return plan, err
	}
	run := plan.Run
	plan.Result = Result{
		Skill: plan.skill.Name, Description: plan.skill.OwnDescription(), Outcome: NotMeasured,
		Misses: []Miss{}, Candidates: []*Candidate{},
	}
	if request.Candidates != "" {
		if err := plan.readCandidates(request.Candidates); err != nil {
			return plan, err
		}
	}
	if request.Repeat == nil {
		run.Repeat = max(run.Repeat, fewestRepeats)
	}
	if plan.selectCases(); plan.Result.Outcome == TooFewCases {
		return plan, nil
	}
	// Its records are kept apart, so that none is taken for the latest run or for that of another skill.
	plan.Store = record.Store{Dir: filepath.Join(plan.Store.Dir, "improve", hash.Of([]string{plan.skill.Name}))}
	run.Selection.Filter, run.Inputs = "improve", record.HashInputs(run)
	plan.Options.Experiment = runner.Jointly(plan.experiment)
	if request.Resume {
		if err := plan.Resume(); err != nil {
			return plan, err
		}
	}
	if request.Candidates != "" || request.MissesOnly {
		return plan, nil
	}
	return plan, plan.openWriter()
}

func (plan *Plan) findSkill() error {
	catalogue, names := plan.Options.Project.Tasks.Library.Catalogue, []string{plan.request.Skill}
	if err := catalogue.ResolveAll(names); err != nil {
		return err
	}
	switch plan.skill = catalogue.Find(names[0]); {
	case plan.skill == nil:
		return fmt.Errorf("unknown skill %q%s", names[0], problem.Suggest(names[0], catalogue.Names()))
	case slices.ContainsFunc(plan.Run.Models, target.Definition.BringsOwnSkills):
		return errors.New("an agent: program brings its own skills, so it would not see a candidate; use a model or a host")
	case !plan.request.Write:
		return nil
	}
	if _, err := plan.edits("Any other text"); err != nil {
		return fmt.Errorf("--write cannot change %s: %w", plan.skill.Name, err)
	}
	return nil
}

// selectCases keeps the routing cases on the project's own catalogue, and splits the skill's.
// A weak label cannot show a gain, but it guards requests that no firm label does.
func (plan *Plan) selectCases() {
	run, name, weak := plan.Run, plan.skill.Name, 0
	run.Cases = slices.DeleteFunc(run.Cases, func(c golden.Case) bool { return !c.Routes() || c.OwnCatalogue() })
	firm := map[string]bool{}
	for i := range run.Cases {
		if c := &run.Cases[i]; !c.Weak {
			firm[whose(c)] = true
		}
	}
	run.Cases = slices.DeleteFunc(run.Cases, func(c golden.Case) bool {
		leftOut := c.Weak && (slices.Contains(c.Expect, name) || firm[whose(&c)])
		if leftOut && c.Names(name) {
			weak++
		}
		return leftOut
	})
	var own, others []*golden.Case
	for i := range run.Cases {
		if c := &run.Cases[i]; c.Names(name) && !c.Weak {
			own = append(own, c)
		} else {
			others = append(others, c)
		}
	}
	plan.choosing, plan.heldOut = split(own, name)
	plan.Result.Choosing, plan.Result.HeldOut = len(plan.choosing), len(plan.heldOut)
	for _, c := range slices.Concat(plan.choosing...) {
		if c.Critical || c.Pass != nil || !slices.Contains(c.Expect, name) {
			others = append(others, c)
		}
	}
	plan.guards = guardsOf(others)

	// Even if every held-out case is mended, it takes this many to be significant.
	heldOut := int(math.Ceil(math.Log2(float64(len(run.Models)) / gainLevel)))
	expecting := slices.DeleteFunc(slices.Concat(plan.choosing, plan.heldOut), func(f family) bool { return !f.expects(name) })
	if needed := heldOut + (heldOut-1)/2; len(expecting) < needed {
		plan.Result.CasesNeeded = needed
		plan.end(TooFewCases, "it has %s that it should get, and needs %d; about 40 would show a gain of 30 points",
			phrase.Plural(len(expecting), "distinct request"), needed)
	}
	if weak > 0 {
		plan.Warnings.Addf(problem.Position{}, "left out %s of %s; confirm their origin, or name their evals.json with --cases",
			phrase.Plural(weak, "weak label"), name)
	}
	if blind := plan.unguarded(); len(blind) > 0 && plan.Result.Outcome != TooFewCases {
		const format = "no case expects %s, so a description that takes such requests would not be noticed"
		plan.Warnings.Addf(problem.Position{}, format, phrase.List(blind, 5))
	}
}

// unguarded lists the other skills that no case expects, and no_skill if none expects that.
func (plan *Plan) unguarded() (names []string) {
	cases := plan.Run.Cases
	if !slices.ContainsFunc(cases, func(c golden.Case) bool { return c.ExpectsNothing() }) {
		names = append(names, skills.NoSkill)
	}
	for _, other := range route.Offered(plan.Run.Listings()) {
		if !slices.ContainsFunc(cases, func(c golden.Case) bool { return slices.Contains(c.Expect, other.Name) }) {
			names = append(names, other.Name)
		}
	}
	return names
}

// Estimate says what it takes to try every candidate, check one and confirm it. It calls nothing.
func (plan *Plan) Estimate(ctx context.Context) ([]target.Estimate, error) {
	estimates, err := plan.Plan.Estimate()
	if err != nil {
		return nil, err
	}
	candidates := len(slices.DeleteFunc(slices.Clone(plan.Result.Candidates), func(c *Candidate) bool { return c.SetAside != "" }))
	if plan.writer != nil {
		candidates = proposals
	}
	choosing, heldOut := len(slices.Concat(plan.choosing...)), len(slices.Concat(plan.heldOut...))
	others := len(plan.Run.Cases) - choosing - heldOut
	for i, model := range plan.Run.Models {
		repeat, e := plan.Run.Repeat, &estimates[i]
		trials := choosing * (1 + candidates) * trialsOn(model, repeat)
		if candidates > 0 {
			trials += 2*heldOut*trialsOn(model, heldOutRepeats*repeat) + 2*others*trialsOn(model, plan.firstLook(plan.guards))
		}
		// The plan's own estimate is for one pass over every case.
		reused := min(e.Reused, trials)
		scale := float64(trials-reused) / float64(max(e.Trials-e.Reused, 1))
		e.Trials, e.Reused = trials, reused
		for _, n := range []*int{&e.Calls, &e.Tokens.Input, &e.Tokens.Output, &e.Tokens.CacheRead} {
			*n = int(math.Round(float64(*n) * scale))
		}
		if model.Prices != nil {
			e.Cost = new(model.Prices.Cost(e.Tokens))
		}
	}
	if plan.writer != nil {
		e := plan.writer.Estimate(ctx, []target.Question{plan.question(0)}, proposals*100)
		e.Model += " (writer)"
		estimates = append(estimates, e)
	}
	return estimates, nil
}
