package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/lift"
	"github.com/skilldrill/skilldrill/reports"
)

func liftVerb(w *world) *cobra.Command {
	var request harness.Request
	var out output
	command := &cobra.Command{
		Use:   "lift [SKILL...]",
		Short: "Run each skill's agent cases with it and without it, and show what it adds",
		RunE: func(command *cobra.Command, names []string) error {
			return measureLift(command.Context(), w, request, names, &out)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	askingFlags(flags, &request)
	judgeFlag(flags, &request.Flags)
	flags.StringSliceVar(&request.Filter.Tags, "tag", nil, "only the cases with this `TAG`; repeatable")
	optional(flags, &request.Repeat, "repeat", "run each case `N` times on each side (default 3)", wholeNumber)
	optional(flags, &request.MaxCalls, "max-calls", "stop after `N` requests", wholeNumber)
	optional(flags, &request.MaxCost, "max-cost", "stop before spending `AMOUNT`, by the project's prices", amount)
	out.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	flags.BoolVarP(&out.style.Verbose, "verbose", "v", false, "list every expectation that passes without its skill")
	return command
}

func measureLift(ctx context.Context, w *world, request harness.Request, names []string, out *output) error {
	plan, err := lift.NewPlan(ctx, request, names, w.getenv, w.now())
	defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
	if w.warn(plan.Warnings); err != nil {
		return err
	}
	result, err := runExperiment(ctx, w, plan.Plan)
	if result == nil {
		return err
	}
	lifts := plan.Lifts()
	err = errors.Join(err, reports.WriteLift(w.stdout, result, lifts, out.styleFor(w)))
	unmeasured := slices.ContainsFunc(lifts, func(s lift.Skill) bool { return s.Effect == lift.NotMeasured })
	if err != nil || unmeasured || result.Run.Unfinished() != "" {
		return notMeasured(err)
	}
	return nil
}
