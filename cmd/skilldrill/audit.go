package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/audit"
	"github.com/skilldrill/skilldrill/reports"
)

func auditVerb(w *world) *cobra.Command {
	var request audit.Request
	var out output
	command := &cobra.Command{
		Use:   "audit",
		Short: "Show what each real host tells its model of the skills, with no key",
		Args:  noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			report, err := audit.Run(command.Context(), request, w.getenv)
			if _, unmeasured := errors.AsType[audit.UnmeasuredError](err); unmeasured {
				return notMeasured(err)
			} else if err != nil {
				return err
			}
			w.warn(report.Warnings)
			if out.style.Format == reports.JSON { // which has no place for them
				for _, host := range report.Hosts {
					for _, loss := range host.Losses {
						fmt.Fprintln(w.stderr, reports.Plain(host.Host+": "+loss.String()))
					}
				}
			}
			write := func(to io.Writer, style reports.Style) error { return reports.WriteAudit(to, report, style) }
			return failUnless(report.Passed(), out.show(w, write))
		},
	}
	flags := command.Flags()
	configFlag(flags, &request.Flags)
	skillsFlag(flags, &request.Flags)
	pluginFlag(flags, &request.Flags)
	flags.StringSliceVar(&request.Hosts, "host", nil,
		"a `HOST[:MODEL]` of "+strings.Join(audit.HostNames(), ", ")+"; repeatable (default all on PATH)")
	flags.StringVar(&request.Base, "base", "", "fail if a skill is shown less than at this `GIT_REF`")
	flags.StringVar(&request.Baseline, "baseline", "",
		"fail if a skill is shown less than in this `FILE` of earlier JSON output")
	flags.BoolVar(&request.Accept, "accept", false, "pass although a skill is shown less")
	flags.BoolVarP(&out.style.Verbose, "verbose", "v", false, "name every skill that is not described")
	out.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	command.MarkFlagsMutuallyExclusive("base", "baseline")
	offer(flags, "host", audit.HostNames()...)
	return command
}
