package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/advice/strength"
	"github.com/skilldrill/skilldrill/reports"
)

func strengthVerb(w *world) *cobra.Command {
	var request harness.Request
	var least *golden.Threshold
	var out output
	command := &cobra.Command{
		Use:   "strength [SKILL...]",
		Short: "Break each skill on purpose, and show what the gate would miss",
		RunE: func(command *cobra.Command, names []string) error {
			return measureStrength(command.Context(), w, request, names, least, &out)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	askingFlags(flags, &request)
	judgeFlag(flags, &request.Flags)
	optional(flags, &least, "min-caught", "fail if under this `SHARE` of breakages is caught", golden.ParseThreshold)
	gateFlags(flags, &request.Gates)
	flags.StringVar(&request.Baseline, "baseline", "", "the gate's baseline `FILE` (none: ignore the project's)")
	optional(flags, &request.Repeat, "repeat", "run each case `N` times (default 1)", wholeNumber)
	flags.BoolVar(&request.Resume, "resume", false, "finish the last measurement, and try its errors again")
	spendingFlags(flags, &request.Flags, &request.DryRun)
	out.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	flags.BoolVarP(&out.style.Verbose, "verbose", "v", false, "list every skill, with the reason for each answer")
	return command
}

func measureStrength(
	ctx context.Context, w *world, request harness.Request, names []string, least *golden.Threshold, out *output,
) error {
	plan, err := strength.NewPlan(ctx, request, names, w.getenv, w.now())
	defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
	if w.warn(plan.Warnings); err != nil {
		return err
	}
	if request.DryRun {
		return out.dryRun(w, plan.Run, plan.Estimate)
	}
	result, err := runExperiment(ctx, w, plan.Plan)
	if result == nil {
		return err
	}
	report := plan.Report()
	if unsaved := report.Save(plan.ProjectStore); unsaved != nil {
		w.warning(unsaved)
	}
	err = errors.Join(err, reports.WriteStrength(w.stdout, report, least, out.styleFor(w)))
	strong := least == nil || !report.FallsShort(*least)
	if strong && report.NotMeasured > 0 {
		return notMeasured(err)
	}
	return failUnless(strong, err)
}
