package runner

import (
	"context"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Experiment chooses a run's trials itself, as lift does. It is called once for each target, side by side.
// Its trials are recorded, capped, counted and resumed like any others.
type Experiment func(ctx context.Context, on Tester) error

// Tester runs an experiment's trials on one target.
type Tester struct {
	target.Definition
	// Project is the project as it is, from which other variants are made.
	Project *target.Variant

	runner  *Runner
	session session
}

func (r *Runner) experiment(ctx context.Context) error {
	return r.onEach(func(s session) error {
		return r.options.Experiment(ctx, Tester{Definition: s.Definition, Project: r.options.Project, runner: r, session: s})
	})
}

// Try returns the trial of each job on a variant, in order. It runs only those that the run does not hold yet,
// and knows them by the variant's name, the case's id and the repeat.
func (t Tester) Try(ctx context.Context, variant *target.Variant, wanted []target.Job) ([]record.Trial, error) {
	r, jobs := t.runner, make([]job, len(wanted))
	for i := range wanted {
		jobs[i].Job = wanted[i]
		if variant != t.Project {
			jobs[i].purpose = record.ForExperiment
		}
	}
	if err := r.execute(ctx, t.session, variant, jobs); err != nil {
		return nil, err
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.index()
	trials := make([]record.Trial, len(wanted))
	for i, j := range wanted {
		trials[i] = r.run.Trials[r.done[slotOf(t.session, variant, j)]]
	}
	return trials, nil
}

// Sketch is Try for one of very many variants. A free target's trials are then left out of the record,
// since they take less time to run again than to store.
func (t Tester) Sketch(ctx context.Context, variant *target.Variant, wanted []target.Job) ([]record.Trial, error) {
	if !t.Free || variant == t.Project {
		return t.Try(ctx, variant, wanted)
	}
	jobs, trials := make([]job, len(wanted)), make([]record.Trial, len(wanted))
	for i := range wanted {
		jobs[i] = job{Job: wanted[i], purpose: record.ForExperiment, into: &trials[i]}
	}
	return trials, t.runner.execute(ctx, t.session, variant, jobs)
}

// Foresee tells the count of progress that about so many trials are still to come.
func (t Tester) Foresee(trials int) {
	t.runner.mu.Lock()
	defer t.runner.mu.Unlock()
	t.runner.foreseen = t.runner.progress.Done + trials
}

// Jointly makes an experiment that is called once, with a tester for each of the run's targets, in their order.
func Jointly(experiment func(context.Context, []Tester) error) Experiment {
	return func(ctx context.Context, on Tester) error {
		sessions := on.runner.sessions
		if on.Name != sessions[0].Name {
			return nil
		}
		all := make([]Tester, len(sessions))
		for i, s := range sessions {
			all[i] = on
			all[i].Definition, all[i].session = s.Definition, s
		}
		return experiment(ctx, all)
	}
}
