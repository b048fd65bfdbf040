package main

import (
	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
)

func mergeVerb(w *world) *cobra.Command {
	var s stored
	command := &cobra.Command{
		Use:   "merge RUN...",
		Short: "Join every shard of a run, and judge the whole",
		Long:  "Join every shard of a run, and judge the whole. No model is asked.\n\n" + runNames,
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, shards []string) error {
			store, err := openStore(s.Flags, w)
			if err != nil {
				return err
			}
			run, err := harness.Merge(store, shards, w.now())
			if err != nil {
				return err
			}
			if err := s.adopt(store, run); err != nil {
				return err
			}
			writer, path, err := startRecord(w, store, run)
			if err != nil {
				return notMeasured(err)
			}
			return s.deliver(w, harness.Assess(run), path, writer.Close(run.End))
		},
	}
	s.flags(command)
	command.Flags().StringVar(&s.Baseline, "baseline", "", "fail on regressions since this `FILE` or run")
	return command
}
