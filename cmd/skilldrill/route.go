package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/telemetry"
	"github.com/skilldrill/skilldrill/reports"
)

func routeVerb(w *world) *cobra.Command {
	var flags project.Flags
	var out output
	var around route.Context
	command := &cobra.Command{
		Use:   `route "TEXT"`,
		Short: "Show which skill each model picks for one request",
		RunE: func(command *cobra.Command, words []string) error {
			request := strings.Join(words, " ")
			if strings.TrimSpace(request) == "" {
				return errors.New(`give the request to route, as in: skilldrill route "How did we do last week?"`)
			}
			p, err := project.Open(flags, w.getenv)
			if err != nil {
				return err
			}
			defer p.Close()
			decisions, err := harness.Decide(command.Context(), p, route.Request{Input: request, Context: around})
			if err != nil {
				return err
			}
			tracer := telemetry.Open(w.getenv, w.warning)
			defer tracer.Close()
			for _, d := range decisions {
				tracer.Route(d.Definition, d.Decision, d.Error != "", d.Started, d.Ended)
			}
			err = reports.WriteDecisions(w.stdout, request, decisions, out.styleFor(w))
			if err != nil || slices.ContainsFunc(decisions, func(d harness.Decision) bool { return d.Error != "" }) {
				return notMeasured(err)
			}
			return nil
		},
	}
	contextFlags(command.Flags(), &around)
	modelFlags(command.Flags(), &flags)
	pluginFlag(command.Flags(), &flags)
	out.formatFlag(command.Flags(), reports.Table, reports.JSON)
	return command
}
