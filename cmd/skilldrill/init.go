package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/project"
)

func initVerb(w *world) *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a project file, and starter skills and cases where there are none",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			written, err := project.Init(cmp.Or(command.Flags().Arg(0), "."))
			for _, path := range written {
				fmt.Fprintln(w.stdout, "wrote", path)
			}
			if err == nil {
				fmt.Fprintln(w.stdout, "next: skilldrill run --config", written[0])
			}
			return err
		},
	}
}
