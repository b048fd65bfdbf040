package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/harness/telemetry"
	"github.com/skilldrill/skilldrill/reports"
)

func runVerb(w *world) *cobra.Command {
	var request harness.Request
	var out output
	command := &cobra.Command{
		Use:   "run",
		Short: "Run the golden cases on each model, and judge the gates",
		Args:  noArguments,
		RunE:  func(command *cobra.Command, _ []string) error { return run(command.Context(), w, request, &out) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	modelFlags(flags, &request.Flags)
	flags.BoolVar(&request.SignIn, "sign-in", false, "run Claude Code or Codex on its own sign-in, with no key")
	judgeFlag(flags, &request.Flags)
	pluginFlag(flags, &request.Flags)
	flags.StringArrayVar(&request.Cases, "cases", nil, "a `PATH` of cases, file or folder; repeatable")
	optional(flags, &request.Repeat, "repeat", "run each case `N` times (default 1)", wholeNumber)
	optional(flags, &request.Concurrency, "concurrency", "keep `N` calls in flight for each model (default: adapt)", wholeNumber)
	flags.StringSliceVar(&request.Filter.Skills, "skill", nil, "only the cases that name this `SKILL`; repeatable")
	flags.StringSliceVar(&request.Filter.Tags, "tag", nil, "only the cases with this `TAG`; repeatable")
	flags.StringSliceVar(&request.Filter.IDs, "id", nil, "only the case with this `ID`; repeatable")
	flags.StringSliceVar(&request.Filter.Kinds, "kind", nil, "only cases of this `KIND`: routing, skill or workflow; repeatable")
	flags.StringVar(&request.Changed, "changed", "", "only the cases that edits since `GIT_REF` could affect")
	flags.Func("shard", "only part `I/N` of the cases, for merge to join", func(text string) (err error) {
		request.Shard, err = record.ParseShard(text)
		return err
	})
	liveFlags(flags, &request)
	faultFlag(flags, &request.Faults, "put this `FAULT` in front of the model, such as rate_limit:probability=0.2; repeatable")
	seedFlag(flags, &request.Seed)
	gateFlags(flags, &request.Gates)
	flags.StringVar(&request.Baseline, "baseline", "", "fail on regressions since this `FILE` or run (none: ignore the project's)")
	flags.StringVar(&request.Base, "base", "", "fail on regressions since `GIT_REF`, whose skills are measured in the same run")
	flags.BoolVar(&request.Blame, "blame", false, "undo each skill edit in turn, to name the one behind a regression")
	flags.StringVar(&request.Cache, "cache", "", "reuse and record replies in `DIR` (none: ignore the project's)")
	flags.BoolVar(&request.Offline, "offline", false, "ask no model: a reply that is not in the cache is an error")
	noModelFlag(flags, &request)
	flags.BoolVar(&request.Resume, "resume", false, "finish the last run, and try its errors again")
	spendingFlags(flags, &request.Flags, &request.DryRun)
	out.flags(flags)
	return command
}

func run(ctx context.Context, w *world, request harness.Request, out *output) error {
	request.SaveBaseline, request.Accept, request.Out = out.saveBaseline, out.accept, out.dir
	plan, err := harness.NewPlan(ctx, request, w.getenv, w.now())
	defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
	if w.warn(plan.Warnings); err != nil {
		return err
	}
	if request.DryRun {
		return out.dryRun(w, plan.Run, plan.Estimate)
	}
	return out.runAndDeliver(ctx, w, plan)
}

func (o *output) dryRun(w *world, run *record.Run, estimate func() ([]target.Estimate, error)) error {
	estimates, err := estimate()
	if err != nil {
		return err
	}
	return reports.WriteEstimates(w.stdout, run, estimates, o.styleFor(w))
}

func (o *output) runAndDeliver(ctx context.Context, w *world, plan *harness.Plan) error {
	if err := o.prepare(); err != nil {
		return err
	}
	if err := prepareCache(plan); err != nil {
		return err
	}
	result, err := carryOut(ctx, w, plan, true)
	if result == nil {
		return err
	}
	return o.deliver(ctx, w, result, err)
}

// prepareCache makes the folder of recordings. One that exists may be read-only; one that cannot be made would lose every reply.
func prepareCache(plan *harness.Plan) error {
	if cache := plan.Options.Cache; cache != "" && !plan.Options.Offline && slices.ContainsFunc(plan.Options.Targets, func(t *target.Target) bool { return t.Recorded }) {
		return os.MkdirAll(cache, 0o755)
	}
	return nil
}

// carryOut runs a plan, with spans and warnings. Once the trials have started there is a result, whatever the error.
func carryOut(ctx context.Context, w *world, plan *harness.Plan, withProgress bool) (*harness.Result, error) {
	if variant := plan.Options.Project; variant != nil {
		variant.Tasks.Programs = announcedPrograms(w)
	}
	tracer := telemetry.Open(w.getenv, w.warning)
	defer tracer.Close()
	hooks := harness.Hooks{
		Warn: w.warning,
		Finished: func(on target.Definition, trial *record.Trial, started time.Time) {
			tracer.Trial(plan.Run.ID, on, trial, started)
		},
	}
	if withProgress {
		hooks.Progress = func(read func() runner.Progress) func() { return showProgress(w, read) }
	}
	result, err := harness.Run(ctx, plan, hooks)
	if _, unstored := errors.AsType[harness.StorageError](err); unstored {
		err = notMeasured(err)
	}
	return result, err
}
