package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/project/gitsource"
	"github.com/skilldrill/skilldrill/reports"
)

func skillUpdateVerb(w *world) *cobra.Command {
	var flags project.Flags
	command := &cobra.Command{
		Use:   "update [URL-OR-PART]",
		Short: "Move the pins of shared skills to where their refs are now",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := project.Open(flags, w.getenv)
			if err != nil {
				return err
			}
			moves, dropped, err := p.UpdateShared(command.Context(), strings.Join(args, ""))
			if err != nil {
				return err
			}
			for _, move := range moves {
				title, details := describeMove(move)
				fmt.Fprintln(w.stdout, reports.Plain(title))
				for _, detail := range details {
					fmt.Fprintln(w.stdout, " ", reports.Plain(detail))
				}
			}
			for _, pin := range dropped {
				fmt.Fprintln(w.stdout, reports.Plain(pin.Git+" at "+pin.Ref+": no longer used, so its pin is dropped"))
			}
			return nil
		},
	}
	configFlag(command.Flags(), &flags)
	return command
}

func describeMove(move gitsource.Move) (title string, details []string) {
	title = move.Source.String()
	if move.Source.Path != "" {
		title += " (" + move.Source.Path + ")"
	}
	switch now := gitsource.Short(move.New); move.Old {
	case move.New:
		return title + ": still " + now, nil
	case "":
		title += ": pinned to " + now
	default:
		title += ": " + gitsource.Short(move.Old) + " -> " + now
	}
	list := func(label string, names []string) {
		if len(names) > 0 {
			details = append(details, label+": "+strings.Join(names, ", "))
		}
	}
	list("added", move.Added)
	list("removed", move.Removed)
	list("changed", move.Changed)
	if move.Uncompared != nil {
		return title, []string{"not compared with the old commit: " + move.Uncompared.Error()}
	}
	if len(details) == 0 {
		return title, []string{"no skill's own files changed"}
	}
	return title, details
}
