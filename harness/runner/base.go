package runner

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Base is the project at the git ref of --base.
type Base struct {
	Variant *target.Variant
	Cases   map[string]*golden.Case // as they were there, by id
	// Arms holds what takes each target's place there, by the name of today's target.
	Arms map[string]Arm
}

// Arm is a target as the ref defines it, so that a change of its prompt or settings is measured too.
type Arm struct {
	Target *target.Target
	// Affects reports whether a case could go another way now than it did at the ref.
	Affects func(before, now *golden.Case) bool
}

type baseSession struct {
	Arm
	session
	variant *target.Variant
}

func (r *Runner) openBase(t *target.Target) (*baseSession, error) {
	base := r.options.Base
	if base == nil || base.Arms[t.Name].Target == nil {
		return nil, nil
	}
	arm, options := base.Arms[t.Name], r.options.Options
	options.Listings, options.Variant = base.Variant.Listings, base.Variant.Name
	opened, err := arm.Target.Open(options)
	// Its trials go under today's name, with which they are paired.
	named := &target.Target{Definition: t.Definition, Workers: arm.Target.Workers}
	return &baseSession{Arm: arm, session: session{Target: named, Session: opened}, variant: base.Variant}, err
}

func (b *baseSession) close(usage *target.Usage) error {
	if b == nil {
		return nil
	}
	b.variant.Close()
	return b.Close(usage)
}

// measureBase asks the ref about the cases that missed, since only those can have got worse. If any did better
// there, it asks about all, so that gains count as well as losses. Stopping early can only forgo a failure,
// and no case is ever in a test because of how it went, so there is no bias.
func (r *Runner) measureBase(ctx context.Context) error {
	ask := func(wanted func(s session, result *summary.Result) bool) error {
		models, paired := summary.Of(r.run), r.run.PairedCases()
		return r.onEach(func(s session) error {
			var jobs []job
			model := &models[slices.IndexFunc(models, func(m summary.Model) bool { return m.Name == s.Name })]
			for i := 0; s.base != nil && i < len(model.Results); i++ {
				result := &model.Results[i]
				if paired[result.ID] == nil || !s.base.Affects(r.options.Base.Cases[result.ID], result.Case) || !wanted(s, result) {
					continue
				}
				for repeat := range result.Trials {
					jobs = append(jobs, job{Job: target.Job{Case: result.Case, Repeat: repeat}})
				}
			}
			return r.executeAtBase(ctx, s, jobs)
		})
	}
	// A number can rise in a trial that passed. A gate on one needs all of its cases, and a warning only a sample.
	var gated []string
	for _, measure := range r.run.Measures {
		if measure.Number.FailsOnRise() {
			gated = append(gated, measure.Name)
		}
	}
	sampled := r.sampleForNumbers()
	err := ask(func(s session, result *summary.Result) bool {
		isGated := slices.ContainsFunc(result.Measures, func(name string) bool { return slices.Contains(gated, name) })
		return s.Free || isGated || slices.Contains(sampled, result.ID) || result.Correct < result.Trials
	})
	if err != nil {
		return err
	}
	comparison, lost := r.comparison(), map[string]bool{}
	for _, model := range comparison.Models {
		lost[model.Name] = model.MayHaveLost()
	}
	return ask(func(s session, _ *summary.Result) bool { return lost[s.Name] })
}

// sampleForNumbers draws the ids of enough agent cases to show a large rise in what they take.
func (r *Runner) sampleForNumbers() (ids []string) {
	const size = 12
	paired := r.run.PairedCases()
	for i := range r.run.Cases {
		if c := &r.run.Cases[i]; c.Kind() == golden.AgentCase && paired[c.ID] != nil {
			ids = append(ids, c.ID)
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return ids[:min(size, len(ids))]
}

// executeAtBase runs today's jobs on the ref.
func (r *Runner) executeAtBase(ctx context.Context, s session, jobs []job) error {
	if s.base == nil {
		return nil
	}
	for i := range jobs {
		c := jobs[i].Over(s.base.variant.Listings)
		if !c.Routes() { // it is bound to the ref's skills and workflows
			c = new(*c)
			c.Task = r.options.Base.Cases[c.ID].Task
		}
		jobs[i].Case, jobs[i].purpose = c, record.ForBase
	}
	return r.execute(ctx, s.base.session, s.base.variant, jobs)
}
