package harness

import (
	"context"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Merge joins the shards that the names locate into a new run.
func Merge(store record.Store, names []string, now time.Time) (*record.Run, error) {
	shards := make([]*record.Run, len(names))
	for i, name := range names {
		var err error
		if shards[i], err = store.Open(name); err != nil {
			return nil, err
		}
	}
	run, err := record.Merge(shards, names)
	if err == nil && run.Baseline != nil {
		err = compare.Check(run)
	}
	run.ID = record.NewID(now)
	return run, err
}

// PlanConfirmation plans what is left of a merged run: the confirmation trials of its suspects, and the widening
// of a selection, which no shard could choose. Without them the run would pass where an unsharded one fails.
func PlanConfirmation(ctx context.Context, run *record.Run, p *project.Project, request Request) (*Plan, error) {
	run.Confirms = run.Baseline != nil
	options := runner.Options{Options: optionsOf(p, request.Offline), Graders: append(grade.Graders(run.Neutral), request.Graders...)}
	var inGo []*target.Target
	if request.Targets != nil {
		inGo = request.Targets(p.Targets())
	}
	for _, stored := range run.Models {
		switch i := slices.IndexFunc(inGo, func(t *target.Target) bool { return t.Name == stored.Name }); {
		case len(run.Unasked) == 0 && (!run.Confirms || !stored.Noisy): // it is not asked again
		case i >= 0:
			options.Targets = append(options.Targets, inGo[i])
		default:
			options.Targets = append(options.Targets, p.Targets().Reach(stored))
		}
	}
	if run.Confirms && run.Judge != nil && run.Unmeasured == nil {
		var err error
		if options.Judge, err = p.Targets().ReachJudge(run.Judge, run.Models); err != nil {
			return nil, err
		}
		p.JudgeStoredRun(run.Judge.Name)
	}
	// A record does not hold what a skill or workflow case runs, so those come from the project.
	if run.Confirms && slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Executes() && c.NeedsModel() }) {
		if err := p.Connect(ctx); err != nil {
			return nil, err
		}
		contents, err := p.Load()
		if err != nil {
			return nil, err
		}
		options.Project = &target.Variant{Tasks: p.EngineConfig(contents.Library), Stubs: contents.Stubs}
		for _, now := range contents.Cases {
			i := slices.IndexFunc(run.Cases, func(c golden.Case) bool { return c.ID == now.ID })
			if now.Task != nil && i >= 0 && run.Cases[i].Task.Written() == now.Task.Hash && run.Cases[i].Task.Depends == now.Task.Depends {
				run.Cases[i].Task = now.Task
			}
		}
	}
	return &Plan{Run: run, Store: p.Store(), Options: options}, nil
}
