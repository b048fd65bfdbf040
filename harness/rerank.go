package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
)

// rerankBaseline has today's builtin answer again, on the baseline's own skills, what another version of it answered
// there. Otherwise a change of the ranking could pass for a regression of the skills, or hide one.
func rerankBaseline(ctx context.Context, run *record.Run) error {
	if run.Baseline == nil {
		return nil
	}
	for _, m := range run.Baseline.Models {
		model := record.Model{Name: m.Name, Endpoint: m.Endpoint, Router: m.Router, Tiers: m.Tiers, Threshold: m.Threshold}
		outdated := slices.ContainsFunc(m.Served, func(version string) bool { return version != route.BuiltinVersion })
		if model.Builtin() && outdated {
			if err := rerank(ctx, run, model); err != nil {
				return err
			}
		}
	}
	return nil
}

func rerank(ctx context.Context, run *record.Run, model record.Model) error {
	baseline := run.Baseline
	dial, err := runner.NewDial(ctx, model, baseline.Skills, runner.Options{}, nil)
	if err != nil {
		return err
	}
	// A baseline keeps only a hash of a case's conversation and catalogue, so the requests come from the run.
	cases := make(map[string]*golden.Case, len(run.Cases))
	for i := range run.Cases {
		cases[run.Cases[i].ID] = &run.Cases[i]
	}
	for _, stored := range baseline.Cases {
		c, answers := cases[stored.ID], stored.Answers[model.Name]
		if c == nil || c.Task != nil || c.Input != stored.Input || c.Terms() != stored.Terms || len(answers) == 0 {
			continue
		}
		decision, err := dial.Route(ctx, c.Over(baseline.Skills).Request(), cmp.Or(model.Threshold, lexical.DefaultBar))
		if err != nil {
			return err
		}
		trials := 0
		for _, count := range answers {
			trials += count
		}
		stored.Answers[model.Name] = map[string]int{record.AnswerName(golden.Answer{Fired: decision.Fired}): trials}
	}
	return nil
}
