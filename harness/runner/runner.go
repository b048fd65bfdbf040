// Package runner carries out the trials of a run. It is the only part of the harness that calls a model.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// Options say how trials are carried out. None of them changes what a trial means.
type Options struct {
	Access  map[string]Access // by model name
	Cache   string            // a folder of recordings; empty asks afresh
	Offline bool              // a reply that is not in the cache is an error
	Caps    Caps
	Blame   bool
	// Tasks runs skill and workflow cases. The runner adds each model, and the stubs unless it is Live.
	Tasks engine.Config
	Stubs *stub.Stubs
	// Faults stand in front of every language model.
	Faults []faults.Fault
	Seed   uint64
	// Finished, if set, sees each trial just before it is stored. It is called concurrently, and must not keep the trial.
	Finished func(model record.Model, trial *record.Trial, started time.Time)
}

// Access is how to reach a language model or a custom router.
type Access struct {
	Key    string
	Route  own.Func // of a custom router
	Limits admission.Limits
	Valve  *admission.Valve // shared with other callers of the endpoint; nil makes one
	Ranker *Access          // of the model that draws up its shortlist
}

// Progress counts trials. Total grows when suspects get extra ones.
type Progress struct{ Done, Errors, Total int }

// Runner adds trials to one run.
type Runner struct {
	run     *record.Run
	options Options
	lanes   []*lane

	mu       sync.Mutex
	writer   *record.Writer
	done     map[record.Slot]bool // of the first indexed trials
	indexed  int
	progress Progress
}

// New prepares to finish a run. Trials that the run already holds are not asked again.
func New(run *record.Run, options Options) (*Runner, error) {
	r := &Runner{run: run, options: options, done: make(map[record.Slot]bool, len(run.Trials))}
	r.indexTrials()
	budget := newBudget(options.Caps)
	for _, model := range run.Models {
		l, err := newLane(model, run.Listings(), options, budget)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", model.Name, err)
		}
		r.lanes = append(r.lanes, l)
	}
	return r, nil
}

// indexTrials brings done up to date. Most runs have one pass, and so never need it for their own trials.
func (r *Runner) indexTrials() {
	for ; r.indexed < len(r.run.Trials); r.indexed++ {
		r.done[r.run.Trials[r.indexed].Slot()] = true
	}
}

// Progress may be called while Run is going.
func (r *Runner) Progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.progress
}

// Run asks every model, side by side, and writes each trial as it finishes. It ends the run and
// closes the writer however it stops; an error means that something could not be stored.
func (r *Runner) Run(ctx context.Context, writer *record.Writer) error {
	r.writer = writer
	stopStubs, err := r.startEngines()
	defer stopStubs()
	if err == nil {
		err = r.eachLane(ctx, func(ctx context.Context, l *lane) error { return r.execute(ctx, l, l.asker, r.firstPass(l)) })
	}
	if err == nil && r.run.Baseline != nil && r.run.Confirms && slices.ContainsFunc(r.lanes, func(l *lane) bool { return !l.model.Ranks() }) {
		err = r.confirm(ctx)
	}
	if err == nil && r.run.Baseline != nil && r.options.Blame {
		err = r.blame(ctx)
	}

	r.run.End = &record.End{Ended: time.Now().UTC(), Fired: r.endFaults()}
	switch _, capped := errors.AsType[capError](err); {
	case err == nil:
	case capped:
		r.run.End.Stopped, err = err.Error(), nil
	case ctx.Err() != nil:
		r.run.End.Stopped, err = record.Interrupted, nil
	default:
		r.run.End.Stopped = err.Error()
	}
	for _, l := range r.lanes {
		err = errors.Join(err, l.asker.close(), l.prompter.close(), l.endVectors(r.run.End))
	}
	return errors.Join(err, writer.Close(r.run.End))
}

func (r *Runner) eachLane(ctx context.Context, work func(context.Context, *lane) error) error {
	errs := make([]error, len(r.lanes))
	var group sync.WaitGroup
	for i, l := range r.lanes {
		group.Go(func() { errs[i] = work(ctx, l) })
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) firstPass(l *lane) []job {
	jobs := make([]job, 0, len(r.run.Cases))
	for i := range r.run.Cases {
		c := &r.run.Cases[i]
		for repeat := range summary.OwnGateTrials(c, l.model, r.run.Repeat) {
			j := job{Case: c, repeat: repeat}
			if repeat >= summary.RatedTrials(c, l.model, r.run.Repeat) {
				j.purpose = record.ForOwnGate
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (r *Runner) comparison() *compare.Comparison { return compare.Of(r.run, summary.Of(r.run)) }

// confirm gives suspected regressions their next look, until none is left.
func (r *Runner) confirm(ctx context.Context) error {
	for {
		needs := r.comparison().Confirmations()
		if len(needs) == 0 {
			return nil
		}
		err := r.eachLane(ctx, func(ctx context.Context, l *lane) error {
			var jobs []job
			for i := range r.run.Cases {
				c := &r.run.Cases[i]
				for repeat := r.run.Repeat; repeat < needs[l.model.Name][c.ID]; repeat++ {
					jobs = append(jobs, job{Case: c, repeat: repeat, purpose: record.ForConfirmation})
				}
			}
			return r.execute(ctx, l, l.asker, jobs)
		})
		if err != nil {
			return err
		}
	}
}
