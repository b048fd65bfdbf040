package runner

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// job is a trial yet to be run.
type job struct {
	*golden.Case
	repeat  int
	purpose record.Purpose
	undone  string
	// narrowed identifies what the tiers made of its request, once they have changed it.
	narrowed string
}

func (j job) slot(l *lane) record.Slot {
	return record.Slot{Model: l.model.Name, Case: j.ID, Undone: j.undone, Repeat: j.repeat}
}

// execute runs the jobs that are not done yet. After an error it starts no more, and lets those in flight finish.
func (r *Runner) execute(ctx context.Context, l *lane, ask *asker, jobs []job) error {
	r.mu.Lock()
	r.indexTrials()
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return r.done[j.slot(l)] })
	r.progress.Total += len(jobs)
	r.run.Trials = slices.Grow(r.run.Trials, r.progress.Total-r.progress.Done) // for every lane
	r.mu.Unlock()
	if ask.vectorRouter() != nil {
		ask.prepare(ctx, routingRequests(jobs))
	}
	if !l.model.Builtin() {
		// Mixed, a run that stops early is a fair sample, and one file of bad cases does not look like an outage.
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(jobs), func(i, j int) { jobs[i], jobs[j] = jobs[j], jobs[i] })
	}

	// Once the endpoint is given up, calls that still hang on it are not waited for.
	calls, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	var next atomic.Int64
	var stop atomic.Pointer[error]
	var workers sync.WaitGroup
	for range min(l.workers, len(jobs)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(jobs)) && stop.Load() == nil; i = next.Add(1) - 1 {
				if err := r.try(ctx, calls, abandon, l, ask, jobs[i]); err != nil {
					stop.CompareAndSwap(nil, &err)
				}
			}
		})
	}
	workers.Wait()
	if err := stop.Load(); err != nil {
		return *err
	}
	return nil
}

func (r *Runner) try(ctx, calls context.Context, abandon context.CancelCauseFunc, l *lane, ask *asker, j job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	trial := record.Trial{Model: l.model.Name, Case: j.ID, Repeat: j.repeat, Purpose: j.purpose, Undone: j.undone}
	started := time.Now()
	var err error
	if j.Task != nil {
		err = l.perform(ctx, j, &trial)
	} else {
		trial.Decision, trial.Cached, err = ask.decide(calls, &j, j.Request())
	}
	if _, capped := errors.AsType[capError](err); capped || err != nil && ctx.Err() != nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		err = context.Cause(calls)
	}
	if _, gaveUp := errors.AsType[*admission.GaveUpError](err); gaveUp {
		abandon(err)
		err = fmt.Errorf("gave up on the endpoint: %w", err)
	}
	if err != nil {
		trial.Outcome, trial.Error = golden.Error, err.Error()
		return r.store(l, &trial, started)
	}
	trial.Outcome = j.Score(trial.Answer(), r.run.Neutral).Outcome
	if trial.Outcome == golden.Correct {
		trial.Arguments = j.CheckArguments(argued(l.model, trial.Decision))
	}
	if trial.Outcome != golden.Correct {
		trial.Overrun = trial.Overrun.Wanting(j.Expect)
	}
	if trial.Attempts > 0 && j.Task == nil {
		err = ask.keep(j, trial.Raw)
	}
	return errors.Join(r.store(l, &trial, started), err)
}

func (r *Runner) store(l *lane, trial *record.Trial, started time.Time) error {
	if r.options.Finished != nil {
		r.options.Finished(l.model, trial, started)
	}
	precious := trial.Attempts > 0 || trial.Task != nil // what was paid for, or had effects, must survive a kill
	if err := r.add(trial); err != nil || !precious {
		return err
	}
	runtime.Gosched() // so that replies which came together share one write
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.writer.Flush()
}

func (r *Runner) add(trial *record.Trial) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.writer.Add(trial)
	trial.Raw, trial.Task = "", nil // the file has them, and no later stage reads them
	r.run.Trials = append(r.run.Trials, *trial)
	if r.progress.Done++; trial.Outcome == golden.Error {
		r.progress.Errors++
	}
	return err
}
