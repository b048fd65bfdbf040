package gate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

func regressionGates(run *record.Run, compared *compare.Model) []Gate {
	if compared == nil {
		return nil
	}
	gates := make([]Gate, len(compared.Tests))
	for i := range compared.Tests {
		test := &compared.Tests[i]
		g := Gate{Rule: test.Measure + "_regression", Skill: test.Skill, Case: test.Case, Status: Pass, Test: test}
		g.Source = test.Source
		if test.Skill != "" {
			g.Rule = "skill_" + g.Rule
		}
		g.Detail = test.Change()
		switch {
		case test.Means != nil:
			g.Detail += ", tolerance " + phrase.Percent(*test.Of.Number.Tolerance)
		case test.Tolerance != nil:
			g.Detail += fmt.Sprintf(", lost %d and won %d, tolerance %d", test.Worse, test.Better, *test.Tolerance)
		case test.P != nil && (test.Finding != compare.Undecided || test.Dead):
			g.Detail += fmt.Sprintf(", p=%.2g at %s a case", *test.P, phrase.Plural(test.Trials, "trial"))
		}
		switch test.Finding {
		case compare.Regressed:
			g.Status = Fail
			if test.Tolerance != nil && test.Worse-test.Better <= *test.Tolerance {
				g.Detail += "; losing half of the correct cases fails even so"
			}
		case compare.Suspect:
			g.Status, g.Detail = Warn, g.Detail+"; not enough to tell from noise"
		case compare.Rose:
			g.Status, g.Detail = Warn, g.Detail+"; gates."+test.Measure+".max_rise makes this a failure"
		case compare.Undecided:
			why := "; too few answered trials to tell"
			if test.Dead {
				why = "; it lost every trial, with too little evidence to fail it: add cases, or save a baseline with more repeats"
			}
			g.Status, g.Detail = Inconclusive, g.Detail+why
		case compare.Held:
		}
		// With too few cases for the test to fail, a threshold catches a loss. Weak labels have none to do so.
		if test.Blind && test.Worsened() && g.Status != Fail && onlyWeak(run) {
			g.Status, g.Detail = Inconclusive, g.Detail+"; too few cases to allow any loss"
			if test.Tolerance != nil { // the router has no noise
				g.Status = Fail
			}
		}
		gates[i] = g
	}
	netLoss := func(g Gate) int {
		if g.Skill == "" { // the suite's gates stay in front
			return math.MaxInt
		}
		return g.Test.Worse - g.Test.Better
	}
	slices.SortStableFunc(gates, func(a, b Gate) int { return cmp.Compare(netLoss(b), netLoss(a)) })
	return gates
}
