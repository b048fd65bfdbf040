package compare

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Finding is the answer of a test.
type Finding string

// The findings.
const (
	Held      Finding = "held"
	Suspect   Finding = "suspect" // worse, but within noise or tolerance
	Regressed Finding = "regressed"
	Rose      Finding = "rose"      // of a number that only warns: clearly beyond its tolerance
	Undecided Finding = "undecided" // errors or missing trials could change the answer
)

// Test asks whether one measure got worse, for the whole suite or for one skill.
type Test struct {
	Measure string         `json:"measure"`
	Of      *grade.Measure `json:"-"`
	Skill   string         `json:"skill,omitempty"`
	Case    string         `json:"case,omitempty"` // of a test of one case
	Finding Finding        `json:"finding"`
	Cases   int            `json:"cases"`
	// Source is where the one case is written.
	Source problem.Position `json:"-"`
	// Before and After are the measure on the paired cases, confirmation trials left out.
	Before stats.Rate `json:"before"`
	After  stats.Rate `json:"after"`
	// Means takes the place of those rates for a number.
	Means  *Means `json:"means,omitempty"`
	Worse  int    `json:"worse"` // cases
	Better int    `json:"better"`
	// WorseCases and BetterCases are the ids of those cases.
	WorseCases, BetterCases []string `json:"-"`

	P         *float64 `json:"p,omitempty"`         // of a language model, at the last look
	Trials    int      `json:"trials,omitempty"`    // of each case, at that look
	Tolerance *int     `json:"tolerance,omitempty"` // of builtin: the net loss of cases allowed
	// Blind is set on a test of the suite that has too few cases or trials for even a total collapse to fail it.
	Blind bool `json:"blind,omitempty"`

	// Edited is set when the skill was. Dead is set when it was sound, and has missed every trial since.
	Edited bool `json:"edited,omitempty"`
	Dead   bool `json:"lost_every_trial,omitempty"`

	Takers []summary.Counted `json:"taken_by,omitempty"` // what the worse cases now get
	Blame  *Blame            `json:"blame,omitempty"`
	// EditedBodies names the skills with an edited body or file that the lost cases of a regression loaded.
	EditedBodies []string `json:"edited_bodies,omitempty"`

	pairs  []*pair
	idle   idle
	looks  []look
	wanted int // trials of each case that the next look needs; zero when none is due
}

// scopes lists the tests of scores that pass or miss, where they have cases: the suite's first, then each skill's.
func scopes(run *record.Run, pairs []*pair, rewritten []string) []Test {
	var tests []Test
	var ofSkill []func(record.Skill) Test
	for i := range run.Measures {
		measure := &run.Measures[i]
		if !measure.Compared() || measure.Number != nil {
			continue
		}
		scored := scoredOn(measure, pairs)
		tests = append(tests, Test{Measure: measure.Name, Of: measure, pairs: scored})
		if len(scored) > 0 {
			ofSkill = append(ofSkill, skillTests(run, measure, scored, rewritten))
		}
	}
	for _, skill := range run.Skills {
		for _, testOf := range ofSkill {
			if test := testOf(skill); test.size() > 0 {
				tests = append(tests, test)
			}
		}
	}
	return slices.DeleteFunc(tests, func(t Test) bool { return t.size() == 0 })
}

// scoredOn keeps the cases that have the score on both sides, or would have had but for errors.
func scoredOn(measure *grade.Measure, pairs []*pair) (scored []*pair) {
	for _, p := range pairs {
		if !slices.Contains(p.Measures, measure.Name) {
			continue
		}
		if before := summary.TallyOf(p.before, measure, ""); before.Good+before.Bad > 0 || before.Unknown > 0 && measure.Ungiven == "" {
			scored = append(scored, p)
		}
	}
	return scored
}

// skillTests sorts a measure's cases by skill, and returns a way to get each skill's test.
// An agent case also counts for each rewritten skill that it loaded.
func skillTests(run *record.Run, measure *grade.Measure, pairs []*pair, rewritten []string) func(record.Skill) Test {
	var forbidAll []*pair
	own := map[string][]*pair{}
	for _, p := range pairs {
		if measure.Scope == grade.ForbiddenSkills && p.ExpectsNothing() && !p.OwnCatalogue() {
			forbidAll = append(forbidAll, p)
			continue
		}
		names := measure.Skills(p.Case)
		if loaded := p.loaded(rewritten); len(loaded) > 0 && measure.Scope == grade.OwnSkill {
			names = slices.Compact(slices.Sorted(slices.Values(append(loaded, names...))))
		}
		for _, skill := range names {
			own[skill] = append(own[skill], p)
		}
	}
	shared := newUnasked(measure, forbidAll)
	return func(skill record.Skill) Test {
		test := Test{Measure: measure.Name, Of: measure, Skill: skill.Name, pairs: own[skill.Name]}
		if len(forbidAll) > 0 && !run.Hides(skill.Listing) && !slices.Contains(run.Neutral, skill.Name) {
			var fired []*pair
			fired, test.idle = shared.split(skill.Name)
			test.pairs = append(test.pairs, fired...)
		}
		return test
	}
}

// isOfSelection reports whether --changed has left out any case that gets the test's score.
func (t *Test) isOfSelection(run *record.Run) bool {
	return slices.ContainsFunc(run.Unasked, func(c golden.Case) bool { return slices.Contains(c.Measures, t.Measure) })
}

func (t *Test) tally(trials []*record.Trial) summary.Tally {
	return summary.TallyOf(trials, t.Of, t.Skill)
}

// counts takes the first trials of each case. With harsh set, errors on both sides count
// towards a regression; otherwise against one. It reports false if an extra trial has not run.
func (t *Test) counts(trials int, harsh bool) ([]stats.Pair, bool) {
	if t.idle.cases > 0 && t.idle.ranInEveryCase < trials {
		return nil, false
	}
	counts := make([]stats.Pair, 0, len(t.pairs))
	for _, p := range t.pairs {
		was, now, complete := p.at(trials)
		if !complete {
			return nil, false
		}
		before, after := t.tally(was), t.tally(now)
		if p.assumed { // its errors are the same on both sides
			before = before.Resolve(false)
			after = before
		}
		if after.Planned() == 0 || before.Planned() == 0 { // such as arguments, after a wrong choice
			continue
		}
		counts = append(counts, stats.Pair{
			Before: stats.Count{Good: before.Resolve(harsh).Good, Trials: before.Planned()},
			After:  stats.Count{Good: after.Resolve(!harsh).Good, Trials: after.Planned()},
		})
	}
	return counts, true
}

// kept is the share of its good trials that the test still has: 1 for no change, and 0 when all are lost.
// sound reports whether at least half of the earlier trials were good.
func (t *Test) kept(counts []stats.Pair) (kept float64, sound bool) {
	before, after := float64(t.idle.cases), float64(t.idle.cases)
	for _, count := range counts {
		before, after = before+count.Before.Share(), after+count.After.Share()
	}
	if before == 0 {
		return 1, false
	}
	return after / before, 2*before >= float64(len(counts)+t.idle.cases)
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
				if !p.assumed {
					needs[model.Name][p.ID] = max(needs[model.Name][p.ID], test.wanted)
				}
			}
		}
	}
	return needs
}
