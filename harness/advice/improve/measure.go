package improve

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
)

// tally counts the answered trials of one family on one variant.
type tally struct {
	right, untaken stats.Count // untaken: the skill did not fire where it is unwanted
	miss           *record.Trial
	firstError     string
}

// unmeasured means that errors left too little to go by.
type unmeasured struct{ error }

// tallies asks each case so many times, with a description or, if that is empty, with the project as it is.
func (plan *Plan) tallies(
	ctx context.Context, on runner.Tester, description string, all []family, repeats func(family) int,
) ([]tally, error) {
	variant := on.Project
	if description != "" {
		listings := slices.Clone(on.Project.Listings)
		for i := range listings {
			if listings[i].Name == plan.skill.Name {
				listings[i] = plan.skill.ListingWith(listings[i], description)
			}
		}
		variant = on.Project.With("(candidate "+hash.Of([]string{description})+")", listings)
	}
	var jobs []target.Job
	var owners []int
	for i, f := range all {
		for _, c := range f {
			for repeat := range trialsOn(on.Definition, repeats(f)) {
				jobs, owners = append(jobs, target.Job{Case: c, Repeat: repeat}), append(owners, i)
			}
		}
	}
	trials, err := on.Try(ctx, variant, jobs)
	counts := make([]tally, len(all))
	for i := range trials {
		t, trial := &counts[owners[i]], &trials[i]
		if !trial.Answered() {
			t.firstError = cmp.Or(t.firstError, trial.Error)
			continue
		}
		// Wrong arguments say nothing of a description, so only the choice of skill counts.
		choice := grade.Choice(jobs[i].Case, &trial.Transcript, plan.Run.Neutral)
		t.right.Trials, t.untaken.Trials = t.right.Trials+1, t.untaken.Trials+1
		if choice.Outcome == golden.Correct {
			t.right.Good++
		} else {
			t.miss = trial
		}
		if !slices.Contains(choice.Unwanted, plan.skill.Name) {
			t.untaken.Good++
		}
	}
	return counts, err
}

func trialsOn(model target.Definition, repeats int) int {
	if model.Noisy {
		return repeats
	}
	return 1
}

func times(n int) func(family) int { return func(family) int { return n } }

// sides is a family with the present description, and with a candidate.
type sides struct{ before, after tally }

func (plan *Plan) bothSides(
	ctx context.Context, on runner.Tester, description string, all []family, repeats func(family) int,
) ([]sides, error) {
	before, err := plan.tallies(ctx, on, "", all, repeats)
	if err != nil {
		return nil, err
	}
	after, err := plan.tallies(ctx, on, description, all, repeats)
	both := make([]sides, len(all))
	for i := range both {
		both[i] = sides{before[i], after[i]}
	}
	return both, err
}

// paired keeps the families that were answered on both sides. Errors may hide a tenth of them, and no more.
func paired(on runner.Tester, both []sides) (right, untaken []stats.Pair, err error) {
	firstError := ""
	for _, s := range both {
		if s.before.right.Trials == 0 || s.after.right.Trials == 0 {
			firstError = cmp.Or(firstError, s.before.firstError, s.after.firstError)
			continue
		}
		right = append(right, stats.Pair{Before: s.before.right, After: s.after.right})
		untaken = append(untaken, stats.Pair{Before: s.before.untaken, After: s.after.untaken})
	}
	if lost := len(both) - len(right); 10*lost > len(both) {
		err = unmeasured{fmt.Errorf("errors on %s left %d of %d cases without an answer: %s", on.Name, lost, len(both), firstError)}
	}
	return right, untaken, err
}

// Change is the share of right choices with the present description and with a candidate. Each case counts once.
type Change struct {
	Cases  int     `json:"cases"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

func changeIn(pairs []stats.Pair) Change {
	change := Change{Cases: len(pairs)}
	for _, pair := range pairs {
		change.Before, change.After = change.Before+pair.Before.Share(), change.After+pair.After.Share()
	}
	cases := float64(max(len(pairs), 1))
	change.Before, change.After = change.Before/cases, change.After/cases
	return change
}

// gain is rounded, so that equal shares summed in another order give exactly none.
func (c Change) gain() float64 { return float64(int((c.After-c.Before)*1e9)) / 1e9 }
