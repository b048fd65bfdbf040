package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/harness"
)

// runExperiment carries out the plan of lift, strength or improve. The result is nil if no trial could start.
func runExperiment(ctx context.Context, w *world, plan *harness.Plan) (*harness.Result, error) {
	if err := prepareCache(plan); err != nil {
		return nil, err
	}
	return carryOut(ctx, w, plan, true)
}

// askingFlags are those of every verb that puts a project to its models for advice.
func askingFlags(flags *pflag.FlagSet, to *harness.Request) {
	modelFlags(flags, &to.Flags)
	pluginFlag(flags, &to.Flags)
	flags.StringArrayVar(&to.Cases, "cases", nil, "a `PATH` of cases, file or folder; repeatable")
	optional(flags, &to.Concurrency, "concurrency",
		"keep `N` calls in flight for each model (default: adapt)", wholeNumber)
	flags.StringVar(&to.Cache, "cache", "", "reuse and record replies in `DIR` (none: ignore the project's)")
	flags.BoolVar(&to.Offline, "offline", false, "ask no model: a reply that is not in the cache is an error")
}
