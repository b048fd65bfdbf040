// Package runner carries out the trials of a run: it asks each target, has the graders score what
// came back, and writes the record.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/golden/grade/judge"
	"github.com/skilldrill/skilldrill/harness/changed"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Options say what is run, and how.
type Options struct {
	Targets []*target.Target
	Graders []grade.Grader
	Judge   *target.Target // nil if no case needs one
	// Project is the variant that the rates are about: the project as it is.
	Project *target.Variant
	target.Options
	Base  *Base // under --base
	Blame bool
	// Experiment, if set, takes the place of the usual trials.
	Experiment Experiment
	// Finished, if set, sees each trial just before it is stored. It is called concurrently, and must not keep the trial.
	Finished func(on target.Definition, trial *record.Trial, started time.Time)
}

// Progress counts trials. Total grows when suspects get extra ones.
type Progress struct{ Done, Errors, Total int }

// Runner adds trials to one run.
type Runner struct {
	run      *record.Run
	options  Options
	sessions []session
	judge    *target.Judging

	mu       sync.Mutex
	writer   *record.Writer
	done     map[record.Slot]int // where each of the first indexed trials is
	indexed  int
	progress Progress
	foreseen int // trials that an experiment expects in all
}

// session is a target that has been opened.
type session struct {
	*target.Target
	target.Session
	base *baseSession // nil unless the target is measured at a git ref too
}

// New prepares to finish a run. Trials that the run already holds are not asked again.
func New(run *record.Run, options Options) (*Runner, error) {
	options.Project = cmp.Or(options.Project, &target.Variant{})
	options.Listings, options.Neutral = run.Listings(), run.Neutral
	options.Project.Listings = options.Listings
	r := &Runner{run: run, options: options, done: make(map[record.Slot]int, len(run.Trials))}
	for _, t := range options.Targets {
		opened, err := t.Open(options.Options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		}
		s := session{Target: t, Session: opened}
		if s.base, err = r.openBase(t); err != nil {
			return nil, fmt.Errorf("%s at %s: %w", t.Name, run.Base.Ref, err)
		}
		r.sessions = append(r.sessions, s)
	}
	var err error
	r.judge, err = options.Judge.OpenJudge(options.Options, options.Project)
	return r, err
}

// Progress may be called while Run is going.
func (r *Runner) Progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	progress := r.progress
	progress.Total = max(progress.Total, r.foreseen)
	return progress
}

// Run asks every target, side by side, and writes each trial as it finishes. It ends the run and
// closes the writer however it stops; an error means that something could not be stored.
func (r *Runner) Run(ctx context.Context, writer *record.Writer) error {
	r.writer = writer
	defer r.options.Project.Close()
	r.run.End = &record.End{} // the verdicts on the way are those of a run that goes on
	err := r.measure(ctx)
	if err == nil && r.run.Baseline != nil && r.options.Blame {
		err = r.blame(ctx)
	}
	end := &record.End{Ended: time.Now().UTC()}
	switch _, stopped := errors.AsType[target.StopError](err); {
	case err == nil:
	case stopped:
		end.Stopped, err = err.Error(), nil
	case ctx.Err() != nil:
		end.Stopped, err = record.Interrupted, nil
	default:
		end.Stopped = err.Error()
	}
	for _, s := range r.sessions {
		err = errors.Join(err, s.Close(&end.Usage), s.base.close(&end.Usage))
	}
	r.run.End = end
	return errors.Join(err, r.judge.Close(&end.Usage), writer.Close(end))
}

// measure asks the cases, widens a selection for as long as its answers call for that, and confirms suspects.
func (r *Runner) measure(ctx context.Context) error {
	if r.options.Experiment != nil {
		return r.experiment(ctx)
	}
	for confirmed := false; ; {
		err := r.onEach(func(s session) error { return r.execute(ctx, s, r.options.Project, r.firstPass(s)) })
		if err == nil && r.options.Base != nil {
			err = r.measureBase(ctx)
		}
		if err != nil {
			return err
		}
		if added := changed.Widen(r.run); len(added) > 0 {
			if err := r.writer.AddCases(added); err != nil {
				return err
			}
			confirmed = false
			continue
		}
		if confirmed || r.run.Baseline == nil || !r.run.Confirms {
			return nil
		}
		if err := r.confirm(ctx); err != nil || len(r.run.Unasked) == 0 {
			return err
		}
		confirmed = true
	}
}

// onEach waits for all the targets, since one that stops must not cut another's trials short.
func (r *Runner) onEach(work func(session) error) error {
	var group errgroup.Group
	for _, s := range r.sessions {
		group.Go(func() error { return work(s) })
	}
	return group.Wait()
}

func (r *Runner) firstPass(s session) []job {
	jobs := make([]job, 0, len(r.run.Cases))
	schedule := summary.ScheduleOf(r.run, s.Definition)
	for i := range r.run.Cases {
		c := &r.run.Cases[i]
		for repeat := range schedule.Trials(c) {
			j := job{Job: target.Job{Case: c, Repeat: repeat}}
			if repeat >= r.run.Repeat && c.Routes() {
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
	for slices.ContainsFunc(r.sessions, func(s session) bool { return s.Noisy }) {
		needs := r.comparison().Confirmations()
		if len(needs) == 0 {
			break
		}
		err := r.onEach(func(s session) error {
			var jobs []job
			for i := range r.run.Cases {
				c := &r.run.Cases[i]
				for repeat := r.run.Repeat; repeat < needs[s.Name][c.ID]; repeat++ {
					jobs = append(jobs, job{Job: target.Job{Case: c, Repeat: repeat}, purpose: record.ForConfirmation})
				}
			}
			if err := r.execute(ctx, s, r.options.Project, slices.Clone(jobs)); err != nil {
				return err
			}
			return r.executeAtBase(ctx, s, jobs)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Estimate says what each target's first pass would take. It calls nothing.
func (r *Runner) Estimate() (estimates []target.Estimate) {
	statements := 0
	for _, s := range r.sessions {
		all := r.firstPass(s)
		trials, left := len(all), jobsOf(r.pending(s, r.options.Project, all))
		e := target.Estimate{Calls: len(left)}
		if estimator, ok := s.Session.(target.Estimator); ok {
			e = estimator.Estimate(left)
		}
		if s.base != nil { // at most as many again
			e.Calls, e.Tokens.Input, e.Tokens.Output = 2*e.Calls, 2*e.Tokens.Input, 2*e.Tokens.Output
		}
		statements += s.statementsIn(left)
		e.Model, e.Trials, e.Reused = s.Name, trials, e.Reused+trials-len(left)
		if s.Prices != nil {
			e.Cost = new(s.Prices.Cost(e.Tokens))
		}
		estimates = append(estimates, e)
	}
	if statements > 0 && r.options.Judge != nil && !r.options.Offline {
		calls := statements + len(judge.KnownQuestions())
		estimates = append(estimates, target.Estimate{Model: r.options.Judge.Name + " (judge)", Calls: calls})
	}
	return estimates
}

// statementsIn counts the most questions that a judge would get about some jobs.
func (s session) statementsIn(jobs []target.Job) (count int) {
	for _, j := range jobs {
		if j.Judged() && j.Task.Assignment != nil && !s.Free {
			count += len(j.Task.Assignment.Expect.Statements)
		}
	}
	if s.base != nil {
		return 2 * count
	}
	return count
}
