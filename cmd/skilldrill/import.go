package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/advice/observed"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/reports"
)

func importVerb(w *world) *cobra.Command {
	var from project.Flags
	var out output
	options := observed.Options{Progress: new(observed.Progress)}
	command := &cobra.Command{
		Use:   "import FILE...",
		Short: "Make cases from traces, chat logs and hosts' saved conversations",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name the files or folders to import; no others are read")
			}
			p, err := project.Open(from, w.getenv)
			if err != nil {
				return err
			}
			contents, err := unlessInterrupted(command.Context(), p.Load)
			if err != nil {
				return err
			}
			options.Paths, options.Dir, options.Catalogue, options.Cases = paths, p.Dir, contents.Catalogue, contents.Cases
			stop := showProgressOf(w, "MB", func() runner.Progress {
				bytes := options.Progress
				return runner.Progress{Done: int(bytes.Read.Load() / 1e6), Total: int(bytes.Total.Load() / 1e6)}
			})
			result, err := observed.Import(command.Context(), options)
			stop()
			if w.warn(result.Warnings); err != nil {
				return err
			}
			if out.styleFor(w).Format == reports.JSON {
				return json.NewEncoder(w.stdout).Encode(result)
			}
			_, err = fmt.Fprint(w.stdout, result)
			return err
		},
	}
	flags := command.Flags()
	configFlag(flags, &from)
	skillsFlag(flags, &from)
	flags.IntVar(&options.PerSkill, "per-skill", 20, "sample at most `N` cases for each skill, and for no skill")
	flags.IntVar(&options.Max, "max-cases", 500, "sample at most `N` cases in all")
	flags.Uint64Var(&options.Seed, "seed", 1, "another `N` gives another sample")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show what would be added, and write nothing")
	out.formatFlag(flags, reports.Table, reports.JSON)
	return command
}
