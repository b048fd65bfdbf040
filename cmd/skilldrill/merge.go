package main

import (
	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
)

func mergeVerb(w *world) *cobra.Command {
	var s stored
	var offline bool
	command := &cobra.Command{
		Use:   "merge RUN...",
		Short: "Join every shard of a run, and judge the whole",
		Long:  "Join every shard of a run, and judge the whole. A model is asked only to confirm a suspected regression.\n\n" + runNames,
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, shards []string) error {
			p, err := project.Open(s.Flags, w.getenv)
			if err != nil {
				return err
			}
			defer p.Close()
			run, err := harness.Merge(p.Store(), shards, w.now())
			if err != nil {
				return err
			}
			if err := s.adopt(p.Store(), run); err != nil {
				return err
			}
			plan, err := harness.PlanConfirmation(command.Context(), run, p, harness.Request{Offline: offline})
			if err != nil {
				return err
			}
			return s.runAndDeliver(command.Context(), w, plan)
		},
	}
	s.flags(command)
	flags := command.Flags()
	flags.StringVar(&s.Baseline, "baseline", "", "fail on regressions since this `FILE` or run")
	flags.StringVar(&s.APIKeyEnv, "api-key-env", "", "the `NAME` of the environment variable that holds the model's key")
	flags.StringVar(&s.Cache, "cache", "", "reuse and record confirmation trials in `DIR`")
	flags.BoolVar(&offline, "offline", false, "ask no model: a suspected regression is then inconclusive")
	return command
}
