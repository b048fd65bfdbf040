package main

import (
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
			plan, err := lift.NewPlan(command.Context(), request, names, w.getenv, w.now())
			defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
			if w.warn(plan.Warnings); err != nil {
				return err
			}
			if err := prepareCache(plan.Plan); err != nil {
				return err
			}
			result, err := carryOut(command.Context(), w, plan.Plan, true)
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
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	modelFlags(flags, &request.Flags)
	judgeFlag(flags, &request.Flags)
	pluginFlag(flags, &request.Flags)
	flags.StringArrayVar(&request.Cases, "cases", nil, "a `PATH` of cases, file or folder; repeatable")
	flags.StringSliceVar(&request.Filter.Tags, "tag", nil, "only the cases with this `TAG`; repeatable")
	optional(flags, &request.Repeat, "repeat", "run each case `N` times on each side (default 3)", wholeNumber)
	optional(flags, &request.Concurrency, "concurrency", "keep `N` calls in flight for each model (default: adapt)", wholeNumber)
	flags.StringVar(&request.Cache, "cache", "", "reuse and record replies in `DIR` (none: ignore the project's)")
	flags.BoolVar(&request.Offline, "offline", false, "ask no model: a reply that is not in the cache is an error")
	optional(flags, &request.MaxCalls, "max-calls", "stop after `N` requests", wholeNumber)
	optional(flags, &request.MaxCost, "max-cost", "stop before spending `AMOUNT`, by the project's prices", amount)
	out.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	flags.BoolVarP(&out.style.Verbose, "verbose", "v", false, "list every expectation that passes without its skill")
	return command
}
