package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/advice"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/reports"
)

func upgradesVerb(w *world) *cobra.Command {
	var flags project.Flags
	var out output
	var skills []string
	command := &cobra.Command{
		Use:   "upgrades [RUN]",
		Short: "Show what each skill's failures share, and what its owner could try",
		Long:  "Show the upgrade requests of a stored run, by default the latest. No skill is edited, and the exit code is 0 whatever the verdict.\n\n" + runNames,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			store, err := openStore(flags, w)
			if err != nil {
				return err
			}
			name := cmp.Or(command.Flags().Arg(0), "latest")
			run, _, err := harness.OpenRun(store.OrFaulted(name), name)
			if err != nil {
				return err
			}
			known := make([]string, len(run.Skills))
			for i := range known {
				known[i] = run.Skills[i].Name
			}
			for _, skill := range skills {
				if !slices.Contains(known, skill) {
					return fmt.Errorf("run %s has no skill %q%s", run.ID, skill, problem.Suggest(skill, known))
				}
			}
			result := harness.Assess(run)
			requests := slices.DeleteFunc(result.Upgrades, func(r advice.Request) bool { return len(skills) > 0 && !slices.Contains(skills, r.Skill) })
			return reports.WriteUpgrades(w.stdout, result, requests, out.styleFor(w))
		},
	}
	configFlag(command.Flags(), &flags)
	command.Flags().StringArrayVar(&skills, "skill", nil, "only the requests for the skill `NAME`; repeatable")
	out.formatFlag(command.Flags(), reports.Table, reports.JSON, reports.Markdown)
	return command
}
