package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/target"
)

// rethresholdBaseline brings the answers that embeddings models gave under the former default threshold to today's.
// Otherwise the new default could pass for a regression of the skills, or hide one.
func (plan *Plan) rethresholdBaseline(ctx context.Context, targets *target.Config) error {
	if plan.Run.Baseline == nil {
		return nil
	}
	var earlier []target.Definition
	for _, m := range plan.Run.Baseline.Models {
		earlier = append(earlier, m.Definition)
	}
	for _, now := range plan.Run.Models {
		i := now.Counterpart(plan.Run.Models, earlier)
		if i < 0 || now.Bar() != 0 || earlier[i].Bar() != 0 ||
			!slices.ContainsFunc(plan.Run.Baseline.Models[i].Served, route.HadFormerThreshold) {
			continue
		}
		if err := plan.rethreshold(ctx, targets.Reach(earlier[i])); err != nil {
			return fmt.Errorf("the default threshold of %s has changed since this baseline, and its cases cannot be "+
				"routed again: %w; set `threshold: 1` for the model, or save the baseline again", now.Name, err)
		}
	}
	return nil
}

func (plan *Plan) rethreshold(ctx context.Context, model *target.Target) (err error) {
	options := plan.Options.Options
	options.Listings, options.Faults = plan.Run.Baseline.Listings(), nil
	requests, fired := storedAnswers(plan.Run, model.Name)
	tunable, err := model.NewTunable(ctx, options, requests)
	if err != nil {
		return err
	}
	defer func() {
		_, unstored := tunable.Close()
		err = cmp.Or(err, unstored)
	}()
	for i, request := range requests {
		former, err := tunable.Route(ctx, request, route.FormerThreshold)
		if err != nil {
			return err
		}
		// An answer that is not given again stays, so that a change of the model behind the name still shows.
		if !slices.Equal(former.Fired, *fired[i]) {
			continue
		}
		today, err := tunable.Route(ctx, request, model.Bar())
		if err != nil {
			return err
		}
		*fired[i] = today.Fired
	}
	return nil
}
