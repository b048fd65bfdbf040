package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/advice/draft"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/reports"
)

func draftVerb(w *world) *cobra.Command {
	var request draft.Request
	var out output
	command := &cobra.Command{
		Use:   "draft [SKILL...]",
		Short: "Have a model write routing cases for you to review",
		RunE: func(command *cobra.Command, names []string) error {
			request.Names = names
			plan, err := draft.NewPlan(command.Context(), request, w.getenv)
			defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
			if w.warn(plan.Warnings); err != nil {
				return err
			}
			if request.DryRun {
				return reports.WriteDraft(w.stdout, plan.DryRun(command.Context()), out.styleFor(w))
			}
			report, err := plan.Write(command.Context(), func(read func() runner.Progress) func() {
				return showProgressOf(w, "questions", read)
			})
			if report == nil {
				return err
			}
			err = errors.Join(err, reports.WriteDraft(w.stdout, report, out.styleFor(w)))
			if err != nil || report.Failed() {
				return notMeasured(err)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	writerFlag(flags, &request.Flags)
	flags.IntVar(&request.Count, "count", draft.DefaultCount, "bring each skill up to `N` requests")
	flags.StringSliceVar(&request.Languages, "language", nil,
		"write in this `LANGUAGE` (default: the project's); repeatable")
	askingFlags(flags, &request.Request)
	flags.BoolVar(&request.SignIn, "sign-in", false, "run Claude Code or Codex on its own sign-in, with no key")
	flags.Bool("resume", false, "ask only what is still open, as draft does without this flag too")
	spendingFlags(flags, &request.Flags, &request.DryRun)
	out.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	flags.BoolVarP(&out.style.Verbose, "verbose", "v", false, "list every question, and each text that was dropped")
	return command
}
