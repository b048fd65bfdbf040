package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/reports"
)

func calibrateVerb(w *world) *cobra.Command {
	var request harness.Request
	var out output
	command := &cobra.Command{
		Use:   "calibrate --cases PATH",
		Short: "Pick the threshold of builtin or an embeddings model for a false-trigger rate",
		Args:  noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if len(request.Cases) == 0 {
				return errors.New("name a validation set with --cases; " +
					"fitted to the golden cases, a threshold would make every run look better than it is")
			}
			request.Baseline, request.OnlyRanking = project.None, true
			plan, err := harness.NewPlan(command.Context(), request, w.getenv, w.now())
			defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
			if w.warn(plan.Warnings); err != nil {
				return err
			}
			if err := plan.CheckCalibration(); err != nil {
				return err
			}
			calibrations, err := plan.Calibrate(command.Context())
			if err == nil {
				err = reports.WriteCalibrations(w.stdout, calibrations, out.styleFor(w))
			}
			if err != nil || slices.ContainsFunc(calibrations, func(c harness.Calibration) bool { return c.Threshold == nil }) {
				return notMeasured(err)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&request.Cases, "cases", nil, "a `PATH` of validation cases, file or folder; repeatable")
	optional(flags, &request.Gates.MaxFalseTrigger, "max-false-trigger", "the `SHARE` of false triggers to keep to (default: the project's gate, or 1/10)", golden.ParseThreshold)
	modelFlags(flags, &request.Flags)
	flags.StringVar(&request.Cache, "cache", "", "reuse and record vectors in `DIR` (none: ignore the project's)")
	flags.BoolVar(&request.Offline, "offline", false, "ask no model: a vector that is not in the cache is an error")
	out.formatFlag(flags, reports.Table, reports.JSON)
	return command
}
