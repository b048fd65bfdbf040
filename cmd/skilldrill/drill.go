package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/drill"
	"github.com/skilldrill/skilldrill/reports"
)

func drillVerb(w *world) *cobra.Command {
	request := drill.Request{Exec: drill.Exec{Output: w.stderr}}
	var out output
	command := &cobra.Command{
		Use:   "drill",
		Short: "Break every backend of a workflow, program or agent, and judge what each really received",
		Args:  noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("exec") && strings.TrimSpace(request.Exec.Command) == "" {
				return errors.New("--exec is empty")
			}
			return runDrills(command.Context(), w, request, &out)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	configFlag(flags, &request.Flags)
	environmentFlag(flags, &request.Flags)
	faultFlag(flags, &request.Faults, "only this `KIND` of fault, with any settings, as in rate_limit:first=2; repeatable")
	flags.StringSliceVar(&request.Filter.Skills, "skill", nil, "only the drills of this `SKILL` or workflow; repeatable")
	flags.StringArrayVar(&request.Filter.IDs, "id", nil, "only the drill with this `ID`; repeatable")
	useFlag(flags, &request.Flags)
	seedFlag(flags, &request.Seed)
	flags.BoolVar(&request.Containers, "containers", false, "run the backends in Docker, and also kill, pause and restart them")
	flags.StringVar(&request.Program.Image, "image", "", "serve the stubs from this `IMAGE`, whose entrypoint is skilldrill")
	flags.StringVar(&request.Program.Binary, "binary", "", "build the stubs' image from this Linux skilldrill `FILE`")
	flags.StringVar(&request.Exec.Command, "exec", "", "drill your own `COMMAND`, which finds the stub in $SKILLDRILL_STUB_URL")
	flags.StringSliceVar(&request.DefaultModels, "model", nil,
		"drill the agent cases on this `AGENT`: agent:COMMAND, a host such as claude-code:MODEL, "+
			"or a name from the project file")
	flags.StringVar(&request.Exec.Route, "route", "",
		"with --exec or --model, fault only this `ROUTE`: a name, a path, or METHOD /path")
	flags.StringArrayVar(&request.Exec.Stubs, "stubs", nil,
		"with --exec or --model, a `FILE` or folder of stubs in place of the project's; repeatable")
	flags.Func("timeout", "with --exec or --model, the longest `TIME` for one run (default 1m)",
		func(text string) error { return request.Exec.Limit.UnmarshalText([]byte(text)) })
	backendFlag(flags, &request.Exec.Backend)
	endpointFlags(flags, &request.Flags)
	judgeFlag(flags, &request.Flags)
	optional(flags, &request.Concurrency, "concurrency", "run `N` drills of an agent at once", wholeNumber)
	spendingFlags(flags, &request.Flags, &request.DryRun)
	out.reportFlags(flags)
	return command
}

func runDrills(ctx context.Context, w *world, request drill.Request, out *output) error {
	request.Out, request.Programs = out.dir, announcedPrograms(w)
	plan, err := drill.NewPlan(ctx, request, w.getenv, w.now())
	defer func() {
		if err := plan.Close(); err != nil {
			w.complain("warning", err)
		}
	}()
	w.warn(plan.Warnings)
	if _, cannot := errors.AsType[drill.ContainerError](err); cannot {
		return notMeasured(err)
	} else if err != nil {
		return err
	}
	if request.DryRun {
		return reports.WriteEstimates(w.stdout, plan.Run, plan.Estimates(), out.styleFor(w))
	}
	if err := out.prepare(); err != nil {
		return err
	}
	// A program's own output goes where the progress bar would.
	result, err := carryOut(ctx, w, &plan.Plan, request.Exec.Command == "")
	if result == nil {
		return err
	}
	return out.deliver(ctx, w, result, err)
}
