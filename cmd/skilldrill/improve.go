package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/advice/improve"
	"github.com/skilldrill/skilldrill/reports"
)

func improveVerb(w *world) *cobra.Command {
	var request improve.Request
	var out output
	command := &cobra.Command{
		Use:   "improve SKILL",
		Short: "Find a better description, and confirm it on cases that were held out",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			request.Skill = names[0]
			return improveSkill(command.Context(), w, request, &out)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&request.Candidates, "candidates", "", "try the descriptions in this `FILE`, a JSON list of texts")
	writerFlag(flags, &request.Flags)
	flags.BoolVar(&request.MissesOnly, "misses", false, "only show the misses that candidates may be written from")
	flags.BoolVar(&request.Write, "write", false, "put a recommended description in the skill's file")
	command.MarkFlagsMutuallyExclusive("candidates", "writer", "misses")
	command.MarkFlagsMutuallyExclusive("write", "misses")
	askingFlags(flags, &request.Request)
	optional(flags, &request.Repeat, "repeat", "ask a noisy model each case at least `N` times (default 3)", wholeNumber)
	flags.BoolVar(&request.Resume, "resume", false, "finish the last search for this skill, and try its errors again")
	spendingFlags(flags, &request.Flags, &request.DryRun)
	out.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	return command
}

func improveSkill(ctx context.Context, w *world, request improve.Request, out *output) error {
	plan, err := improve.NewPlan(ctx, request, w.getenv, w.now())
	defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
	if w.warn(plan.Warnings); err != nil {
		return err
	}
	if plan.Result.Outcome == improve.TooFewCases {
		return notMeasured(reports.WriteImprovement(w.stdout, &plan.Result, out.styleFor(w)))
	}
	if request.DryRun {
		estimates, err := plan.Estimate(ctx)
		if err != nil {
			return err
		}
		return reports.WriteEstimates(w.stdout, plan.Run, estimates, out.styleFor(w))
	}
	result, err := runExperiment(ctx, w, plan.Plan)
	if result == nil {
		return err
	}
	err = errors.Join(err, plan.Finish(), reports.WriteImprovement(w.stdout, &plan.Result, out.styleFor(w)))
	if err != nil || plan.Result.Outcome == improve.NotMeasured {
		return notMeasured(err)
	}
	return nil
}
