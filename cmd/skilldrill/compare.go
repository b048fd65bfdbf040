package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func compareVerb(w *world) *cobra.Command {
	var s stored
	command := &cobra.Command{
		Use:   "compare BEFORE AFTER",
		Short: "Gate one stored run on regressions since another",
		Long:  "Gate one stored run on regressions since another. Each is a RUN or a baseline file. No model is asked.\n\n" + runNames,
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if s.Baseline = args[0]; s.Baseline == "" {
				return errors.New("BEFORE is empty; name a run or a baseline file")
			}
			return s.judge(command.Context(), w, args[1])
		},
	}
	s.flags(command)
	return command
}
