package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
)

const runNames = `A RUN is a record's file, a folder written by --out, a run's id or its start, "latest" or "previous".`

// stored are the flags of the verbs that judge records, and ask no model.
type stored struct {
	project.Flags
	output
}

func (s *stored) flags(command *cobra.Command) {
	command.Flags().SortFlags = false
	configFlag(command.Flags(), &s.Flags)
	gateFlags(command.Flags(), &s.Gates)
	s.output.flags(command.Flags())
}

// adopt lays the flags' thresholds, and their baseline if there is one, over a run.
func (s *stored) adopt(store record.Store, run *record.Run) error {
	if err := s.prepare(); err != nil {
		return err
	}
	if s.Gates != (record.Gates{}) {
		run.Gates = run.Gates.Override(s.Gates)
		run.Accepted = run.Accepted && run.Base != nil // nobody has accepted a miss of these thresholds
		if err := gate.Check(run); err != nil {
			return err
		}
	}
	if s.Baseline != "" {
		baseline, err := harness.OpenBaseline(store, s.Baseline)
		if err != nil {
			return err
		}
		if err := harness.Rebase(run, baseline); err != nil {
			return err
		}
	}
	if s.saveBaseline != "" {
		run.Accepted = s.accept
	} else if s.accept {
		return errors.New("--accept needs --save-baseline")
	}
	return nil
}

func (s *stored) judge(ctx context.Context, w *world, name string) error {
	store, err := openStore(s.Flags, w)
	if err != nil {
		return err
	}
	if s.Baseline == "" {
		store = store.OrFaulted(name)
	}
	run, path, err := harness.OpenRun(store, name)
	if err != nil {
		return err
	}
	if err := s.adopt(store, run); err != nil {
		return err
	}
	result := harness.Assess(run)
	result.Record = path
	return s.deliver(ctx, w, result, nil)
}

func reportVerb(w *world) *cobra.Command {
	var s stored
	command := &cobra.Command{
		Use:   "report [RUN]",
		Short: "Judge and draw a stored run again",
		Long:  "Judge and draw a stored run again, by default the latest. The exit code is the verdict's.\n\n" + runNames,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			return s.judge(command.Context(), w, cmp.Or(command.Flags().Arg(0), "latest"))
		},
	}
	s.flags(command)
	return command
}
