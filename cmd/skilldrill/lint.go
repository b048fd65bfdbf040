package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/lint"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/reports"
	"github.com/skilldrill/skilldrill/skills/budget"
)

func lintVerb(w *world) *cobra.Command {
	var (
		from      project.Flags
		options   lint.Options
		out       output
		listRules bool
	)
	command := &cobra.Command{
		Use:   "lint",
		Short: "Find weak descriptions, schemas and cases, offline",
		Args:  noPaths,
		RunE: func(command *cobra.Command, _ []string) error {
			if listRules {
				return reports.WriteLintRules(w.stdout, lint.Rules(), out.styleFor(w))
			}
			result, err := unlessInterrupted(command.Context(), func() (*lint.Result, error) { return lint.Run(from, options, w.getenv) })
			if err != nil {
				return err
			}
			if w.onGitHub() {
				w.annotate(reports.LintAnnotations(result))
			}
			return failUnless(result.Passed(), out.show(w, func(to io.Writer, style reports.Style) error { return reports.WriteLint(to, result, style) }))
		},
	}
	flags := command.Flags()
	sourceFlags(flags, &from)
	flags.StringSliceVar(&options.Disable, "disable", nil, "switch this `RULE` off; repeatable")
	flags.StringSliceVar(&options.Enable, "enable", nil, "switch this `RULE` on; repeatable")
	flags.StringVar(&options.Budget, "budget", "", "check the skills for this `HOST` alone: "+budget.Choices())
	flags.BoolVar(&options.Strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&listRules, "rules", false, "list the rules, and check nothing")
	flags.BoolVarP(&out.style.Verbose, "verbose", "v", false, "list every finding, however many a rule has")
	out.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	offer(flags, "disable", lint.RuleIDs()...)
	offer(flags, "enable", lint.RuleIDs()...)
	offer(flags, "budget", append(budget.Presets(), budget.None)...)
	return command
}
