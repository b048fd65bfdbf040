package compare

import (
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// lostCases tests, each alone, the skill and workflow cases that were sound and have missed every trial so far.
// Without a baseline each has a gate of its own, so one that is wholly lost must not hide among the others.
// The first good trial ends the test, which keeps it cheap.
func lostCases(run *record.Run, tests []Test) (lost []Test) {
	// This is the chance of 8 good trials in 10 followed by none in 10, with room to spare.
	const level = 0.001
	for _, suite := range tests {
		if suite.Skill != "" {
			continue
		}
		for _, p := range suite.pairs {
			if p.Routes() || p.assumed {
				continue
			}
			t := Test{Measure: suite.Measure, Of: suite.Of, Case: p.ID, Source: p.Source, pairs: []*pair{p}}
			if t.Finding = t.followLoss(run, level); t.Finding != Held {
				lost = append(lost, t)
			}
		}
	}
	return lost
}

func (t *Test) followLoss(run *record.Run, level float64) Finding {
	const mostTries, ownThreshold = 10, 0.8
	var before float64
	for trials := 1; trials <= mostTries; trials++ {
		counts, complete := t.counts(trials, false)
		if !complete && !run.Confirms {
			return Held // the tests of its skill and of the suite have had their say
		} else if !complete {
			t.wanted = trials
			return Undecided
		}
		if kept, sound := t.kept(counts); kept > 0 || !sound {
			return Held
		}
		before = counts[0].Before.Share()
		t.P, t.Trials, t.Dead = new(stats.Stratified(counts)), max(trials, t.pairs[0].rated), true
	}
	switch {
	case *t.P <= level:
		return Regressed
	case before < ownThreshold: // it failed its own gate then too, and a weak case misses ten in a row by chance
		return Held
	default:
		return Undecided
	}
}
