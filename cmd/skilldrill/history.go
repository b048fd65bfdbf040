package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/reports"
)

func historyVerb(w *world) *cobra.Command {
	var flags project.Flags
	var out output
	var last uint16
	command := &cobra.Command{
		Use:   "history [SKILL...]",
		Short: "Show each skill version against each model version",
		RunE: func(_ *cobra.Command, skills []string) error {
			store, err := openStore(flags, w)
			if err != nil {
				return err
			}
			table, warnings, err := history.TableOf(store, int(last), skills)
			if w.warn(warnings); err != nil {
				return err
			}
			if len(table.Rows) == 0 {
				return fmt.Errorf("no run in %s has results %s", store.Dir, strings.TrimSuffix("for "+strings.Join(skills, ", "), "for "))
			}
			return reports.WriteHistory(w.stdout, table, out.styleFor(w))
		},
	}
	configFlag(command.Flags(), &flags)
	command.Flags().Uint16Var(&last, "last", 100, "read the newest `N` runs")
	out.formatFlag(command.Flags(), reports.Table, reports.JSON, reports.Markdown)
	return command
}
