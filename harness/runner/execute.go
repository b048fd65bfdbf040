package runner

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// job is a trial that is yet to be run, with the reason for it.
type job struct {
	target.Job
	purpose record.Purpose
	// into, if set, gets the trial in place of the run.
	into *record.Trial
}

func jobsOf(jobs []job) []target.Job {
	plain := make([]target.Job, len(jobs))
	for i := range jobs {
		plain[i] = jobs[i].Job
	}
	return plain
}

// pending drops the jobs whose trials the run already holds.
func (r *Runner) pending(s session, variant *target.Variant, jobs []job) []job {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.index()
	return slices.DeleteFunc(jobs, func(j job) bool {
		_, done := r.done[slotOf(s, variant, j.Job)]
		return done
	})
}

// index catches up with the run's trials. Most runs have one pass, and so never index their own.
func (r *Runner) index() {
	for ; r.indexed < len(r.run.Trials); r.indexed++ {
		r.done[r.run.Trials[r.indexed].Slot()] = r.indexed
	}
}

func slotOf(s session, variant *target.Variant, j target.Job) record.Slot {
	return record.Slot{Model: s.Name, Case: j.ID, Variant: variant.Name, Repeat: j.Repeat}
}

// execute runs the jobs that are not done yet. After an error it starts no more, and lets those in flight finish.
func (r *Runner) execute(ctx context.Context, s session, variant *target.Variant, jobs []job) error {
	if jobs = r.pending(s, variant, jobs); len(jobs) == 0 {
		return nil
	}
	r.mu.Lock()
	r.progress.Total += len(jobs)
	if jobs[0].into == nil {
		r.run.Trials = slices.Grow(r.run.Trials, r.progress.Total-r.progress.Done) // for every target
	}
	r.mu.Unlock()
	if s.statementsIn(jobsOf(jobs)) > 0 { // no agent is paid for work that nobody could judge
		if err := r.judge.Check(ctx); err != nil {
			return err
		}
	}
	try, err := s.Begin(ctx, variant, jobsOf(jobs))
	if err != nil {
		return err
	}
	if !s.Free {
		// Mixed, a run that stops early is a fair sample, and one file of bad cases does not look like an outage.
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(jobs), func(i, j int) { jobs[i], jobs[j] = jobs[j], jobs[i] })
	}
	var next atomic.Int64
	var workers errgroup.Group
	for range min(max(s.Workers, 1), len(jobs)) {
		workers.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
				if err := r.runTrial(ctx, s, variant, try, jobs[i]); err != nil {
					next.Store(int64(len(jobs)))
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

func (r *Runner) runTrial(ctx context.Context, s session, variant *target.Variant, try target.Try, j job) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	trial := record.Trial{Model: s.Name, Case: j.ID, Repeat: j.Repeat, Purpose: j.purpose, Variant: variant.Name}
	started := time.Now()
	trial.Transcript, err = try(j.Job)
	if _, stops := errors.AsType[target.StopError](err); stops || err != nil && ctx.Err() != nil {
		return err
	}
	trial.Grade(ctx, r.judge.Graders(r.options.Graders, j.Repeat), j.Case, err)
	if stop := cmp.Or(ctx.Err(), r.judge.Stopped()); stop != nil && j.Judged() && !trial.Answered() {
		return stop
	}
	if j.into != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		*j.into = trial
		r.progress.Done++
		return nil
	}
	if r.options.Finished != nil {
		r.options.Finished(s.Definition, &trial, started)
	}
	return r.store(&trial)
}

func (r *Runner) store(trial *record.Trial) error {
	// What was paid for, or had effects, must survive a kill.
	mustSurvive := trial.Attempts > 0 || trial.Task != nil || trial.Drill != nil
	if trial.Passed() {
		trial.Trim()
	}
	if err := r.add(trial); err != nil || !mustSurvive {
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
	trial.DropDetails()
	r.run.Trials = append(r.run.Trials, *trial)
	r.progress.Done++
	if !trial.Answered() {
		r.progress.Errors++
	}
	return err
}
