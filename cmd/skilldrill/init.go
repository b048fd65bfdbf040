package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/project/starter"
	"github.com/skilldrill/skilldrill/reports"
)

func initVerb(w *world) *cobra.Command {
	var uses []string
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a project file, and say what the folder holds and what comes next",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			if err := starter.CheckCIUses(uses); err != nil {
				return err
			}
			return initialise(command.Context(), w, cmp.Or(command.Flags().Arg(0), "."), uses)
		},
	}
	command.Flags().StringSliceVar(&uses, "ci", nil,
		"also write CI files for this `USE`: "+strings.Join(starter.CIUses(), ", ")+"; repeatable")
	offer(command.Flags(), "ci", starter.CIUses()...)
	return command
}

func initialise(ctx context.Context, w *world, dir string, uses []string) error {
	if len(uses) == 0 || !starter.Exists(dir) {
		outcome, err := starter.Init(dir, w.getenv)
		printOutcome(w, outcome)
		if err != nil || len(uses) == 0 {
			return err
		}
	}
	p, err := project.Open(project.Flags{Config: dir}, w.getenv)
	if err != nil {
		return err
	}
	defer p.Close()
	outcome, err := starter.InitCI(ctx, p, uses, releaseTag())
	printOutcome(w, outcome)
	return err
}

func printOutcome(w *world, outcome starter.Outcome) {
	say := func(start string, texts []string) {
		for _, text := range texts {
			fmt.Fprintln(w.stdout, start, reports.Plain(text))
		}
	}
	say("wrote", outcome.Written)
	say("kept the existing", outcome.Kept)
	say("found", outcome.Found)
	say("warning:", outcome.Warnings)
	say("next:", outcome.Next)
}
