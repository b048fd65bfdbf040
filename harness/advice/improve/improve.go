// Package improve looks for a better description of one skill. It chooses among candidates on a third of the skill's
// cases, makes sure that no other request pays for the choice, and tests that one candidate on the other two thirds.
package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// Outcome says how the search ended.
type Outcome string

// The outcomes.
const (
	Recommended Outcome = "recommended"
	NoGain      Outcome = "no_gain"     // no candidate did better on the choosing part
	OthersPay   Outcome = "others_pay"  // those that did cost other requests
	Unconfirmed Outcome = "unconfirmed" // the held-out gain could be chance
	MissesOnly  Outcome = "misses"
	TooFewCases Outcome = "too_few_cases"
	NotMeasured Outcome = "not_measured"
)

// Result is all that the search found. It holds no held-out request.
type Result struct {
	Skill       string  `json:"skill"`
	Description string  `json:"description"` // the present one
	Outcome     Outcome `json:"outcome"`
	Why         string  `json:"why"`
	// The counts of cases take near-duplicates as one.
	Choosing    int          `json:"choosing_cases"`
	HeldOut     int          `json:"held_out_cases"`
	CasesNeeded int          `json:"cases_needed,omitempty"`
	Misses      []Miss       `json:"misses"` // of the choosing part
	Candidates  []*Candidate `json:"candidates"`
	Recommended *Candidate   `json:"recommended"`
	Diff        string       `json:"diff,omitempty"`
	Unwritable  string       `json:"unwritable,omitempty"` // why the description cannot be written
	Written     []string     `json:"written,omitempty"`
}

// Candidate is one description, with as many figures as it got.
type Candidate struct {
	Description string `json:"description"`
	SetAside    string `json:"set_aside,omitempty"` // why it was not tried
	// Choosing is over all the models.
	Choosing *Change `json:"choosing,omitempty"`
	Losses   []Loss  `json:"losses,omitempty"`
	HeldOut  []Test  `json:"held_out,omitempty"`
	Quoted   int     `json:"quoted_cases,omitempty"` // held-out cases that it quotes, which cannot count for it
}

// Test is the held-out part on one model. P is the chance of so large a gain from a description that is no better.
type Test struct {
	Model string `json:"model"`
	Change
	P float64 `json:"p"`
}

// Miss is a case of the choosing part that failed at least half of its trials.
type Miss struct {
	Case   string   `json:"case"`
	Input  string   `json:"input"`
	Model  string   `json:"model"`
	Wanted bool     `json:"skill_wanted"`
	Fired  []string `json:"fired"`
}

const (
	// gainLevel is shared among the models. It stays below the 5% that is promised, and lets five mended cases pass.
	gainLevel = 0.04
	// mostGuarded bounds the candidates that are checked on a noisy model. Each costs a pass over every case,
	// and is one more chance for a loss to slip through.
	mostGuarded = 3
)

// experiment takes every model at once, since one candidate is chosen for them all.
func (plan *Plan) experiment(ctx context.Context, testers []runner.Tester) error {
	err := plan.search(ctx, testers)
	if _, isUnmeasured := errors.AsType[unmeasured](err); isUnmeasured {
		plan.end(NotMeasured, "%v", err)
		return nil
	}
	return err
}

func (plan *Plan) end(outcome Outcome, format string, args ...any) {
	plan.Result.Outcome, plan.Result.Why = outcome, fmt.Sprintf(format, args...)
}

func (plan *Plan) search(ctx context.Context, testers []runner.Tester) error {
	if err := plan.findMisses(ctx, testers); err != nil {
		return err
	}
	if plan.request.MissesOnly {
		plan.end(MissesOnly, "%d of the %d cases of the choosing part missed", plan.missed(), len(plan.choosing))
		return nil
	}
	if plan.writer != nil && len(plan.Result.Misses) == 0 {
		plan.end(NoGain, "the choosing part has no miss to learn from; harder cases would give some")
		return nil
	}
	if err := plan.propose(ctx); err != nil {
		return err
	}
	ranked, err := plan.rank(ctx, testers)
	if err != nil {
		return err
	}
	if len(ranked) == 0 {
		plan.end(NoGain, "no candidate did better than the present description on the choosing part")
		return nil
	}
	if slices.ContainsFunc(testers, func(on runner.Tester) bool { return on.Noisy }) {
		ranked = ranked[:min(len(ranked), mostGuarded)]
	}
	for _, candidate := range ranked {
		if err := plan.check(ctx, testers, candidate, plan.guards); err != nil {
			return err
		}
		if len(candidate.Losses) == 0 {
			return plan.confirm(ctx, testers, candidate)
		}
	}
	plan.end(OthersPay, "other requests pay for each candidate that was checked")
	return nil
}

func (plan *Plan) findMisses(ctx context.Context, testers []runner.Tester) error {
	for _, on := range testers {
		tallies, err := plan.tallies(ctx, on, "", plan.choosing, times(plan.Run.Repeat))
		if err != nil {
			return err
		}
		both := make([]sides, len(tallies))
		for i, t := range tallies {
			both[i] = sides{t, t}
			if f := plan.choosing[i]; t.miss != nil && t.right.Share() <= 0.5 {
				c := f.find(t.miss.Case)
				plan.Result.Misses = append(plan.Result.Misses, Miss{
					Case: c.ID, Input: c.Input, Model: on.Name,
					Wanted: slices.Contains(c.Expect, plan.skill.Name), Fired: append([]string{}, t.miss.Fired...),
				})
			}
		}
		if _, _, err := paired(on, both); err != nil {
			return err
		}
	}
	return nil
}

func (plan *Plan) missed() int {
	cases := map[string]bool{}
	for _, miss := range plan.Result.Misses {
		cases[miss.Case] = true
	}
	return len(cases)
}

// rank returns the candidates that gain on the choosing part, the best first.
func (plan *Plan) rank(ctx context.Context, testers []runner.Tester) (ranked []*Candidate, _ error) {
	for _, candidate := range plan.Result.Candidates {
		if candidate.SetAside != "" {
			continue
		}
		var pairs []stats.Pair
		for _, on := range testers {
			more, err := plan.pairs(ctx, on, candidate, plan.choosing, plan.Run.Repeat)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, more...)
		}
		if candidate.Choosing = new(changeIn(pairs)); candidate.Choosing.gain() > 0 {
			ranked = append(ranked, candidate)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *Candidate) int { return cmp.Compare(b.Choosing.gain(), a.Choosing.gain()) })
	return ranked, nil
}

func (plan *Plan) pairs(ctx context.Context, on runner.Tester, c *Candidate, part []family, repeats int) ([]stats.Pair, error) {
	both, err := plan.bothSides(ctx, on, c.Description, part, times(repeats))
	if err != nil {
		return nil, err
	}
	right, _, err := paired(on, both)
	return right, err
}

func (plan *Plan) check(ctx context.Context, testers []runner.Tester, candidate *Candidate, guards []guard) (err error) {
	for i := 0; i < len(testers) && err == nil && len(candidate.Losses) == 0; i++ {
		candidate.Losses, err = plan.losses(ctx, testers[i], candidate.Description, guards)
	}
	return err
}

// confirm is the only use of the held-out part, and one candidate gets it. The test goes by cases, not trials:
// a description that only happens to suit these few requests is no better, however often they are asked.
func (plan *Plan) confirm(ctx context.Context, testers []runner.Tester, candidate *Candidate) error {
	known := []string{plan.skill.Description}
	for _, c := range slices.Concat(plan.choosing...) {
		known = append(known, c.Input)
	}
	fair := unquoted(plan.heldOut, candidate.Description, known)
	candidate.Quoted = len(plan.heldOut) - len(fair)
	level, gains, needed := gainLevel/float64(len(testers)), false, math.Inf(1)
	for _, on := range testers {
		pairs, err := plan.pairs(ctx, on, candidate, fair, heldOutRepeats*plan.Run.Repeat)
		if err != nil {
			return err
		}
		reversed := make([]stats.Pair, len(pairs)) // the test is of a fall
		for i, pair := range pairs {
			reversed[i] = stats.Pair{Before: pair.After, After: pair.Before}
		}
		test := Test{Model: on.Name, Change: changeIn(pairs), P: stats.SignFlip(reversed)}
		candidate.HeldOut, gains = append(candidate.HeldOut, test), gains || test.P <= level
		if test.gain() > 0 {
			needed = min(needed, timesNeeded(reversed, level))
		}
	}
	if !gains {
		plan.end(Unconfirmed, "the best candidate has no significant gain on the held-out cases")
		if !math.IsInf(needed, 1) {
			plan.Result.CasesNeeded = int(needed) * (len(plan.choosing) + len(plan.heldOut))
			plan.Result.Why += fmt.Sprintf("; one of this size would take about %d cases to show", plan.Result.CasesNeeded)
		}
		return nil
	}
	if err := plan.check(ctx, testers, candidate, guardsOf(slices.Concat(plan.heldOut...))); err != nil {
		return err
	}
	if len(candidate.Losses) > 0 {
		plan.end(OthersPay, "the best candidate gains on some held-out cases, but others pay for it")
		return nil
	}
	plan.Result.Recommended = candidate
	plan.end(Recommended, "it gains on held-out cases, and no loss was found elsewhere")
	return nil
}

// timesNeeded is how many times as many cases would make the same moves significant. It is infinite beyond 16.
func timesNeeded(falls []stats.Pair, level float64) float64 {
	for _, times := range []int{2, 3, 4, 5, 6, 8, 12, 16} {
		if stats.SignFlip(slices.Repeat(falls, times)) <= level {
			return float64(times)
		}
	}
	return math.Inf(1)
}
