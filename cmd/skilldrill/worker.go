package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports"
)

func workerVerb(w *world) *cobra.Command {
	var settings project.Flags
	var concurrency int
	command := &cobra.Command{
		Use:   "worker",
		Short: "Run stored tasks until stopped",
		Long: `Run stored tasks until stopped: those that were detached or approved, and those whose process died.

On Ctrl-C or SIGTERM, calls under way finish and their tasks are left for the next worker. A second signal stops it at once.`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			return work(command.Context(), w, settings, concurrency)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntVar(&concurrency, "concurrency", 16, "run at most `N` tasks at once")
	storeFlags(flags, &settings)
	keyFlags(flags, &settings)
	return command
}

func work(ctx context.Context, w *world, settings project.Flags, concurrency int) error {
	if concurrency < 1 {
		return errors.New("--concurrency must be 1 or more")
	}
	service, err := newService(w, settings)
	if err != nil {
		return err
	}
	defer service.Close()
	if err := service.OpenStore(ctx); err != nil {
		return notMeasured(err)
	}
	w.log("ready for " + phrase.Plural(concurrency, "task") + " at once")
	err = service.Work(ctx, concurrency, w.logTask)
	w.log("stopped")
	return taskError(err)
}

// logTask writes one line for a task's run.
func (w *world) logTask(s durable.Summary, trouble error) {
	note := reports.TaskNote(s)
	if errors.Is(trouble, engine.ErrPaused) {
		note = "left for the next worker"
	} else if trouble != nil {
		note = "to be tried again: " + trouble.Error()
	}
	w.log(strings.TrimSpace(fmt.Sprintf("task %s %s %s %s", s.ID, s.Workflow, s.State, note)))
}

func (w *world) log(line string) {
	w.drawing.Lock()
	defer w.drawing.Unlock()
	fmt.Fprintln(w.stderr, w.now().UTC().Format(time.RFC3339), reports.Plain(line))
}
