package compare

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// Measure is what a test looks at.
type Measure string

// The measures.
const (
	Accuracy      Measure = "accuracy"
	FalseTriggers Measure = "false_triggers"
	Arguments     Measure = "arguments"    // of the trials that chose rightly
	Success       Measure = "task_success" // of the skill and workflow cases that depend on a model
	// WeakLabels is the share of correct trials among the cases with weak labels. They are tested apart,
	// so that they neither hide a loss in the other cases nor stand in for them.
	WeakLabels Measure = "weak_labels"
)

// Finding is the answer of a test.
type Finding string

// The findings.
const (
	Held      Finding = "held"
	Suspect   Finding = "suspect" // worse, but within noise or tolerance
	Regressed Finding = "regressed"
	Undecided Finding = "undecided" // errors or missing trials could change the answer
)

// Test asks whether one measure got worse, for the whole suite or for one skill.
type Test struct {
	Measure Measure `json:"measure"`
	Skill   string  `json:"skill,omitempty"`
	Finding Finding `json:"finding"`
	Cases   int     `json:"cases"`
	// Before and After are the measure on the paired cases, confirmation trials left out.
	Before stats.Rate `json:"before"`
	After  stats.Rate `json:"after"`
	Worse  int        `json:"worse"` // cases
	Better int        `json:"better"`

	P         *float64 `json:"p,omitempty"`         // of a language model, at the last look
	Trials    int      `json:"trials,omitempty"`    // of each case, at that look
	Tolerance *int     `json:"tolerance,omitempty"` // of builtin: the net loss of cases allowed
	// Blind is set on a test of the suite that has too few cases or trials for even a total collapse to fail it.
	Blind bool `json:"blind,omitempty"`

	Takers []summary.Counted `json:"taken_by,omitempty"` // what the worse cases now get
	Blame  *Blame            `json:"blame,omitempty"`

	pairs  []*pair
	idle   idle
	looks  []look
	wanted int // trials of each case that the next look needs; zero when none is due
}

// scopes lists the tests that have cases: the suite's first, then each skill's.
func scopes(run *record.Run, pairs []*pair) []Test {
	var positives, negatives, expectNothing, tasks, called, weak []*pair
	calling, guessed := map[string][]*pair{}, map[string][]*pair{}
	expecting, forbidding := map[string][]*pair{}, map[string][]*pair{}
	for _, p := range pairs {
		if p.Weak {
			weak = append(weak, p)
			for _, skill := range p.Named() {
				guessed[skill] = append(guessed[skill], p)
			}
			continue
		}
		if p.Task != nil && p.Task.UsesModel {
			tasks = append(tasks, p)
		}
		if p.Positive() {
			positives = append(positives, p)
		}
		if p.Negative() {
			negatives = append(negatives, p)
		}
		hadArguments := slices.ContainsFunc(p.before, func(a answered) bool { return a.Score.Arguments != "" })
		if hadArguments {
			called = append(called, p)
		}
		if p.OwnCatalogue() { // it says nothing of how the project's skills fare among each other
			continue
		}
		if hadArguments && len(p.Expect) == 1 {
			calling[p.Expect[0]] = append(calling[p.Expect[0]], p)
		}
		if p.Positive() {
			for _, skill := range p.Expect {
				expecting[skill] = append(expecting[skill], p)
			}
		}
		if p.ExpectsNothing() {
			expectNothing = append(expectNothing, p)
			continue
		}
		for _, skill := range p.Not {
			forbidding[skill] = append(forbidding[skill], p)
		}
	}
	tests := []Test{{Measure: Accuracy, pairs: positives}, {Measure: FalseTriggers, pairs: negatives}, {Measure: Success, pairs: tasks}, {Measure: Arguments, pairs: called}}
	tests = append(tests, Test{Measure: WeakLabels, pairs: weak})
	shared := newUnasked(expectNothing)
	for _, skill := range run.Skills {
		triggers := Test{Measure: FalseTriggers, Skill: skill.Name, pairs: forbidding[skill.Name]}
		if !run.Hides(skill.Listing) && !slices.Contains(run.Neutral, skill.Name) {
			var heard []*pair
			heard, triggers.idle = shared.split(skill.Name)
			triggers.pairs = append(triggers.pairs, heard...)
		}
		tests = append(tests, Test{Measure: Accuracy, Skill: skill.Name, pairs: expecting[skill.Name]}, triggers,
			Test{Measure: Arguments, Skill: skill.Name, pairs: calling[skill.Name]},
			Test{Measure: WeakLabels, Skill: skill.Name, pairs: guessed[skill.Name]})
	}
	return slices.DeleteFunc(tests, func(t Test) bool { return t.size() == 0 })
}

func (t *Test) good(score golden.Score) bool {
	switch {
	case t.Measure == Accuracy:
		return score.Outcome == golden.Correct || t.Skill != "" && score.Served(t.Skill)
	case t.Measure != FalseTriggers:
		return score.Passed()
	case t.Skill == "":
		return !score.FalseTrigger
	default:
		return !slices.Contains(score.Unwanted, t.Skill)
	}
}

func (t *Test) tally(trials []answered) summary.Tally {
	var tally summary.Tally
	for i := range trials {
		if t.Measure == Arguments {
			tally.CountArguments(trials[i].Score)
		} else {
			tally.Count(trials[i].Outcome != golden.Error, t.good(trials[i].Score))
		}
	}
	return tally
}

// counts takes the first trials of each case. With harsh set, errors on both sides count
// towards a regression; otherwise against one. It reports false if an extra trial has not run.
func (t *Test) counts(trials, firstPass int, harsh bool) ([]stats.Pair, bool) {
	if t.idle.cases > 0 && t.idle.ranInEveryCase < trials {
		return nil, false
	}
	counts := make([]stats.Pair, 0, len(t.pairs))
	for _, p := range t.pairs {
		if len(p.after) < trials || slices.ContainsFunc(p.after[firstPass:trials], func(a answered) bool { return !a.ran }) {
			return nil, false
		}
		before, after := t.tally(p.before), t.tally(p.after[:trials])
		if after.Planned() == 0 { // no right choice, so no arguments to compare
			continue
		}
		counts = append(counts, stats.Pair{
			Before: stats.Count{Good: before.Resolve(harsh).Good, Trials: before.Planned()},
			After:  stats.Count{Good: after.Resolve(!harsh).Good, Trials: after.Planned()},
		})
	}
	return counts, true
}

// reconcile keeps errors from deciding: the finding stands only if it holds however they went.
func reconcile(harsh, kind Finding) Finding {
	switch {
	case kind == Regressed:
		return Regressed
	case harsh == Regressed, harsh == Undecided, kind == Undecided:
		return Undecided
	}
	return kind
}

// Confirmations returns, for each model and case, how many trials the suspects need in all
// before their next look. It is empty when every test is decided.
func (c *Comparison) Confirmations() map[string]map[string]int {
	needs := map[string]map[string]int{}
	for _, model := range c.Models {
		for _, test := range model.Tests {
			if test.wanted == 0 {
				continue
			}
			if needs[model.Name] == nil {
				needs[model.Name] = map[string]int{}
			}
			for _, p := range test.everyPair() {
				needs[model.Name][p.ID] = max(needs[model.Name][p.ID], test.wanted)
			}
		}
	}
	return needs
}
