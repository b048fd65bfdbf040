package harness

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Hooks let a caller watch a run. Each may be nil.
type Hooks struct {
	// Warn is told of trouble that does not stop the run.
	Warn func(error)
	// Progress is called when the trials start, with a way to count them, and what it returns when they end.
	Progress func(read func() runner.Progress) (stop func())
	// Finished sees each trial; see runner.Options.
	Finished func(on target.Definition, trial *record.Trial, started time.Time)
}

// StorageError means that a run's record could not be started, so nothing was measured.
type StorageError struct{ error }

func (e StorageError) Unwrap() error { return e.error }

// Run carries out a plan, stores its record and judges it. Golden runs, drills and the Go API all go through it.
// Once the trials have started there is a result, whatever the error.
func Run(ctx context.Context, plan *Plan, hooks Hooks) (*Result, error) {
	if hooks.Warn == nil {
		hooks.Warn = func(error) {}
	}
	plan.Options.Finished = hooks.Finished
	trials, err := runner.New(plan.Run, plan.Options)
	if err != nil {
		return nil, err
	}
	writer, path, err := plan.startRecord(hooks.Warn)
	if err != nil {
		return nil, StorageError{err}
	}
	stop := func() {}
	if hooks.Progress != nil {
		stop = hooks.Progress(trials.Progress)
	}
	err = trials.Run(ctx, writer)
	stop()
	result := Assess(plan.Run)
	result.Record = path
	return result, err
}

// startRecord keeps the record in a temporary folder when the project is read-only.
func (plan *Plan) startRecord(warn func(error)) (*record.Writer, string, error) {
	store, id := plan.Store, plan.Run.ID
	if refused := store.Prepare(); refused != nil {
		var err error
		if store, err = record.TemporaryStore(); err != nil {
			return nil, "", fmt.Errorf("%w; %w", refused, err)
		}
		warn(fmt.Errorf("%w; the record goes to %s", refused, store.Path(id)))
	}
	writer, err := record.Create(store.Path(id), plan.Run)
	// The resumed record goes, so that the finished run is the latest and its unfinished self is not the previous.
	if err == nil && plan.resumedID != "" {
		if err := os.Remove(plan.Store.Path(plan.resumedID)); err != nil {
			warn(err)
		}
	}
	return writer, store.Path(id), err
}

// Estimate says what a plan's first pass would take. It calls nothing.
func (plan *Plan) Estimate() ([]target.Estimate, error) {
	trials, err := runner.New(plan.Run, plan.Options)
	if err != nil {
		return nil, err
	}
	return trials.Estimate(), nil
}
