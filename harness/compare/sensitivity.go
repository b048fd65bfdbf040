package compare

import (
	"math"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// SmallDrop is the fall in accuracy for which Sensitivity works out the cases needed.
const SmallDrop = 0.05

// Sensitivity says what the suite's accuracy test can see, in stats.Power of runs.
type Sensitivity struct {
	// VisibleDrop is the smallest fall in accuracy that would show; nil when none would.
	VisibleDrop *float64 `json:"visible_drop"`
	// CasesForSmallDrop is how many positive cases SmallDrop would take; nil when accuracy cannot fall so far.
	CasesForSmallDrop *int `json:"cases_for_5_points"`
	Cases             int  `json:"cases"`
	BaselineRepeat    int  `json:"baseline_repeat"`
}

func sensitivityOf(run *record.Run, tests []Test) *Sensitivity {
	// The estimate is for a baseline with a fixed number of trials.
	if len(tests) == 0 || tests[0].Measure != grade.Accuracy || run.Base != nil {
		return nil
	}
	test := &tests[0]
	suite := stats.Suite{Before: len(test.pairs[0].before)}
	cases := float64(len(test.pairs))
	for _, p := range test.pairs {
		tally := test.tally(p.before)
		suite.Accuracy += float64(tally.Good) / float64(tally.Planned()) / cases
		if suite.Before == 1 { // one trial shows no noise, so the run's trials have to
			after := test.tally(p.after[:run.Repeat])
			tally.Good, tally.Bad = tally.Good+after.Good, tally.Bad+after.Bad
		}
		if known := tally.Good + tally.Bad; known > 1 {
			suite.Noise += float64(tally.Good*tally.Bad) / float64(known*(known-1)) / cases
		}
	}
	suite.Noise = min(suite.Noise, suite.Accuracy*(1-suite.Accuracy))
	first, last := test.looks[0], test.mainLook()
	looks := []stats.Look{{After: last.trials, Level: last.fail}}
	if first != last {
		looks = append(looks, stats.Look{After: first.trials, Level: first.screen})
	}

	sensitivity := &Sensitivity{Cases: len(test.pairs), BaselineRepeat: suite.Before}
	if needed := suite.CasesToSee(SmallDrop, looks); !math.IsInf(needed, 1) {
		sensitivity.CasesForSmallDrop = new(int(needed))
	}
	for points := 1; points <= 100 && !test.Blind; points++ {
		if drop := float64(points) / 100; suite.CasesToSee(drop, looks) <= cases {
			sensitivity.VisibleDrop = &drop
			break
		}
	}
	return sensitivity
}
