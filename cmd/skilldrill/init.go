package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports"
)

func initVerb(w *world) *cobra.Command {
	var uses []string
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a project file, and starter skills and cases where there are none",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			if err := project.CheckCIUses(uses); err != nil {
				return err
			}
			return initialise(w, cmp.Or(command.Flags().Arg(0), "."), uses)
		},
	}
	command.Flags().StringSliceVar(&uses, "ci", nil, "also write CI files for this `USE`: "+strings.Join(project.CIUses(), ", ")+"; repeatable")
	offer(command.Flags(), "ci", project.CIUses()...)
	return command
}

func initialise(w *world, dir string, uses []string) error {
	say := func(start string, lines ...string) {
		for _, line := range lines {
			fmt.Fprintln(w.stdout, start, reports.Plain(line))
		}
	}
	if len(uses) == 0 || !project.Exists(dir) {
		written, err := project.Init(dir)
		if say("wrote", written...); err != nil {
			return err
		}
		next := []string{"skilldrill", "run"}
		if written[0] != project.FileName {
			next = append(next, "--config", written[0])
		}
		defer say("next:", phrase.Command(next...))
	}
	if len(uses) == 0 {
		return nil
	}
	p, err := project.Open(project.Flags{Config: dir}, w.getenv)
	if err != nil {
		return err
	}
	files, err := p.InitCI(uses, releaseTag())
	say("wrote", files.Written...)
	say("kept the existing", files.Kept...)
	say("next:", files.Next...)
	return err
}
