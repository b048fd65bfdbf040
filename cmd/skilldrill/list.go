package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/reports"
)

func listVerb(w *world) *cobra.Command {
	var from project.Flags
	var out output
	command := &cobra.Command{
		Use:   "list",
		Short: "Show the skills and cases that were found, and what was passed over",
		Args:  noPaths,
		RunE: func(command *cobra.Command, _ []string) error {
			p, err := project.Open(from, w.getenv)
			if p == nil {
				return err
			}
			var mistakes problem.List
			mistakes.Add(problem.Position{}, err)
			inventory, err := unlessInterrupted(command.Context(), p.Inventory)
			if inventory == nil {
				return err
			}
			mistakes.Add(problem.Position{}, err)
			mistakes.Add(problem.Position{}, reports.WriteInventory(w.stdout, inventory, out.styleFor(w)))
			return mistakes.Err()
		},
	}
	flags := command.Flags()
	sourceFlags(flags, &from)
	out.formatFlag(flags, reports.Table, reports.JSON)
	return command
}

// sourceFlags say where the skills and cases are, for a verb that only reads them.
func sourceFlags(flags *pflag.FlagSet, to *project.Flags) {
	configFlag(flags, to)
	skillsFlag(flags, to)
	pluginFlag(flags, to)
	flags.StringArrayVar(&to.Cases, "cases", nil, "a `PATH` of cases, file or folder; repeatable")
}

func noPaths(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no argument such as %q; name paths with --skills and --cases", command.Name(), args[0])
	}
	return nil
}
