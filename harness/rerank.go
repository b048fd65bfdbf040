package harness

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// rerankBaseline has today's builtin answer again, on the baseline's own skills, what another version of it answered
// there. Otherwise a change of the ranking could pass for a regression of the skills, or hide one.
func rerankBaseline(ctx context.Context, run *record.Run) error {
	for i := 0; run.Baseline != nil && i < len(run.Baseline.Models); i++ {
		if m := run.Baseline.Models[i]; m.Outdated(m.Served) {
			if err := rerank(ctx, run, (&target.Config{}).Reach(m.Definition)); err != nil {
				return err
			}
		}
	}
	return nil
}

func rerank(ctx context.Context, run *record.Run, model *target.Target) error {
	listings := run.Baseline.Listings()
	tunable, err := model.NewTunable(ctx, target.Options{Listings: listings}, nil)
	if err != nil {
		return err
	}
	requests, fired := storedAnswers(run, model.Name)
	for i, request := range requests {
		decision, err := tunable.Route(ctx, request, model.Bar())
		if err != nil {
			return err
		}
		*fired[i] = decision.Fired // it gives one answer, which a comparison scores afresh
	}
	return nil
}

// storedAnswers returns the baseline's requests that can be asked again, and where it keeps what a model fired on each.
func storedAnswers(run *record.Run, model string) (requests []route.Request, fired []*[]string) {
	// A baseline keeps only a hash of a case's conversation and catalogue, so the requests come from the run.
	cases, listings := make(map[string]*golden.Case, len(run.Cases)), run.Baseline.Listings()
	for i := range run.Cases {
		cases[run.Cases[i].ID] = &run.Cases[i]
	}
	for _, stored := range run.Baseline.Cases {
		c, answers := cases[stored.ID], stored.Answers[model]
		if c != nil && c.Routes() && c.Input == stored.Input && c.Terms() == stored.Terms && len(answers) > 0 {
			requests, fired = append(requests, c.Over(listings).Request()), append(fired, &answers[0].Fired)
		}
	}
	return requests, fired
}
