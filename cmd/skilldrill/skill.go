package main

import (
	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
)

// family returns a verb that only holds others. Alone, or with an unknown one, it is bad usage.
func family(name, short string, verbs ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, RunE: unknownVerb}
	command.AddCommand(verbs...)
	return command
}

func skillVerb(w *world) *cobra.Command {
	return family("skill", "Test and release skills", skillTestVerb(w), skillUpdateVerb(w), skillStatusVerb(w), skillDiffVerb(w), skillPromoteVerb(w), skillRollbackVerb(w), skillWhichVerb(w), skillRetireVerb(w))
}

func skillTestVerb(w *world) *cobra.Command {
	request := harness.Request{Filter: harness.Filter{Executed: true}, OwnTests: true}
	request.Baseline = project.None
	var out output
	command := &cobra.Command{
		Use:   "test [NAME...]",
		Short: "Run a skill's own cases and tests, and the cases of the workflows that use it",
		RunE: func(command *cobra.Command, names []string) error {
			request.Filter.Skills = names
			return run(command.Context(), w, request, &out)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	modelFlags(flags, &request.Flags)
	optional(flags, &request.Repeat, "repeat", "run each case `N` times (default 1)", wholeNumber)
	flags.StringSliceVar(&request.Filter.IDs, "id", nil, "only the case with this `ID`; repeatable")
	liveFlags(flags, &request)
	noModelFlag(flags, &request)
	out.flags(flags)
	return command
}
