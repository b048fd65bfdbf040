package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/reports"
)

type grading struct {
	stored
	labels  string
	offline bool
}

func gradeVerb(w *world) *cobra.Command {
	var g grading
	command := &cobra.Command{
		Use:   "grade [RUN]",
		Short: "Grade a stored run's transcripts again, or measure the judge",
		Long: "Grade the agent cases of a stored run again, by default the latest, with today's expectations and judge.\n" +
			"No agent is run. With --labels, report the judge's agreement with your own answers instead.\n\n" + runNames,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			p, err := project.Open(g.Flags, w.getenv)
			if err != nil {
				return err
			}
			defer p.Close()
			name := cmp.Or(command.Flags().Arg(0), "latest")
			if g.labels != "" {
				return g.measureJudge(command.Context(), w, p, name)
			}
			return g.regrade(command.Context(), w, p, name)
		},
	}
	g.flags(command)
	flags := command.Flags()
	skillsFlag(flags, &g.Flags)
	flags.StringArrayVar(&g.Cases, "cases", nil, "a `PATH` of cases, file or folder; repeatable")
	judgeFlag(flags, &g.Flags)
	flags.StringVar(&g.labels, "labels", "", "compare the judge's answers with yours in this `FILE`")
	flags.StringVar(&g.BaseURL, "base-url", "", "the `URL` of the judge's endpoint")
	flags.StringVar(&g.APIKeyEnv, "api-key-env", "", "the `NAME` of the environment variable that holds its key")
	flags.StringVar(&g.Cache, "cache", "", "reuse and record the judge's replies in `DIR` (none: ignore the project's)")
	flags.BoolVar(&g.offline, "offline", false, "ask no model: a reply that is not in the cache is an error")
	optional(flags, &g.MaxCalls, "max-calls", "stop after `N` requests", wholeNumber)
	optional(flags, &g.MaxCost, "max-cost", "stop before spending `AMOUNT`, by the project's prices", amount)
	return command
}

func (g *grading) regrade(ctx context.Context, w *world, p *project.Project, name string) error {
	run, err := p.Store().Open(name)
	if err != nil {
		return err
	}
	plan, err := harness.PlanRegrade(ctx, run, p, g.offline, w.now())
	if w.warn(plan.Warnings); err != nil {
		return err
	}
	if err := g.adopt(p.Store(), run); err != nil {
		return err
	}
	result, err := harness.Regrade(ctx, plan, w.warning)
	if result == nil {
		return notMeasured(err)
	}
	return g.deliver(ctx, w, result, err)
}

func (g *grading) measureJudge(ctx context.Context, w *world, p *project.Project, name string) error {
	if g.dir+g.saveBaseline != "" {
		return errors.New("--labels only checks the judge and makes no run; leave out --out and --save-baseline")
	}
	labelled, err := harness.OpenLabelled(ctx, p, g.labels, name, g.offline)
	if err != nil {
		return err
	}
	agreement, err := labelled.Measure(ctx)
	if err != nil {
		return notMeasured(err)
	}
	if err := reports.WriteAgreement(w.stdout, agreement, g.styleFor(w)); err != nil || agreement.Errors < agreement.Labels {
		return err
	}
	return notMeasured(errors.New("the judge gave no usable answer"))
}
