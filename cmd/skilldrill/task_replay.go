package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/reports"
)

func taskReplayVerb(w *world) *cobra.Command {
	var c taskCommand
	var current bool
	command := &cobra.Command{Use: "replay ID", Short: "Run a task again from its journal, with no side effects", Long: `Run a task again from its journal's replies, plans and decisions. No backend or model is called.

Exit codes: 0 it goes the same way, 1 it differs, 2 bad usage or input, 3 the store failed.`}
	command.Flags().BoolVar(&current, "current", false, "on the project's present files, not the versions that it started with")
	c.formatFlag(command.Flags(), reports.Table, reports.JSON)
	return c.onTask(w, command, withTask(func(ctx context.Context, service *tasks.Service, t *durable.Task) error {
		replay, err := service.Replay(ctx, t, current)
		if err != nil {
			return taskError(err)
		}
		if err = reports.WriteReplay(w.stdout, replay, c.styleFor(w)); !replay.Same {
			return exit{exitFail, err}
		}
		return taskError(err)
	}))
}

func taskCaseVerb(w *world) *cobra.Command {
	var c taskCommand
	var path string
	command := &cobra.Command{Use: "case ID", Short: "Turn a task that has ended into a golden case"}
	command.Flags().StringVar(&path, "out", "", "write it to this new `FILE`, not to standard output")
	return c.onTask(w, command, withTask(func(ctx context.Context, service *tasks.Service, t *durable.Task) error {
		text, err := service.Case(ctx, t)
		if err != nil {
			return taskError(err)
		} else if path == "" {
			_, err = w.stdout.Write(text)
			return taskError(err)
		}
		if err = createFile(path, text); err == nil {
			fmt.Fprintln(w.stderr, "case written to", reports.Plain(path))
		}
		return err
	}))
}

func createFile(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
