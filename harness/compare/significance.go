package compare

import (
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// FalseAlarmRate bounds the chance that the whole regression gate fails when nothing has changed.
const FalseAlarmRate = 0.05

const (
	fewestTrials, mostTrials = 4, 32 // of a case, at the last look
	// fewestLost is the smallest number of wholly lost cases that can fail a test.
	fewestLost = 3
	earlyShare = 0.2 // of a test's level, spent on the looks before the last
	// A test takes a further look while its p-value is under this, halved at each look.
	suiteScreen, skillScreen = 0.3, 0.2
	suspicious               = 0.05
)

// look is one step of a test. Its trials and levels are fixed before any result is seen, and
// stopping early can only forgo a failure, so choosing suspects cannot raise the false-alarm rate.
type look struct {
	trials int
	fail   float64 // the test fails at or under this p-value
	screen float64 // and stops, holding, over this one
}

// judgeBySignificance shares level out: half to the suite's tests and half to the skills'.
func judgeBySignificance(run *record.Run, tests []Test, level float64) {
	split := slices.IndexFunc(tests, func(t Test) bool { return t.Skill != "" })
	if split < 0 {
		split = len(tests)
	}
	for _, family := range [][]Test{tests[:split], tests[split:]} {
		find := func(test *Test, level float64, harsh bool) Finding {
			test.looks = test.plan(run, level)
			return test.walk(run, harsh)
		}
		harshLevel, kindLevel := levelOfEach(run, family, level/2, true), levelOfEach(run, family, level/2, false)
		for i := range family {
			test := &family[i]
			test.Finding = reconcile(find(test, harshLevel, true), find(test, kindLevel, false))
			test.Blind = test.Skill == "" && test.blind()
		}
	}
}

// levelOfEach divides a family's level among its tests. With a single look, a test whose trials
// could not reach the level however they were dealt takes no share (Tarone's correction).
func levelOfEach(run *record.Run, family []Test, level float64, harsh bool) float64 {
	if run.Confirms {
		return level / float64(len(family))
	}
	lowest := make([]float64, len(family))
	for i := range family {
		counts, _ := family[i].counts(run.Repeat, run.Repeat, harsh)
		for j, c := range counts {
			good := c.Before.Good + c.After.Good
			counts[j].Before.Good = min(good, c.Before.Trials)
			counts[j].After.Good = good - counts[j].Before.Good
		}
		lowest[i] = stats.Stratified(counts)
	}
	slices.Sort(lowest)
	sharers := 1
	for sharers < len(lowest) && lowest[sharers] <= level/float64(sharers) {
		sharers++
	}
	return level / float64(sharers)
}

// plan doubles the trials at each look, until a few wholly lost cases would show.
func (t *Test) plan(run *record.Run, level float64) []look {
	screen := suiteScreen
	if t.Skill != "" {
		screen = skillScreen
	}
	looks := []look{{trials: run.Repeat, screen: screen}}
	for trials := run.Repeat; run.Confirms && trials < mostTrials; {
		if trials >= fewestTrials && math.Pow(stats.LoneLoss(t.baselineRepeat(), trials), fewestLost) <= level*(1-earlyShare) {
			break
		}
		if trials *= 2; run.Repeat < fewestTrials && trials > fewestTrials && trials < 2*fewestTrials {
			trials = fewestTrials
		}
		screen /= 2
		looks = append(looks, look{trials: trials, screen: screen})
	}
	last := len(looks) - 1
	for i := range looks[:last] {
		looks[i].fail = level * earlyShare / float64(last)
	}
	if looks[last].fail = level; last > 0 {
		looks[last].fail *= 1 - earlyShare
	}
	return looks
}

func (t *Test) walk(run *record.Run, harsh bool) Finding {
	for i, look := range t.looks {
		counts, complete := t.counts(look.trials, run.Repeat, harsh)
		if !complete {
			t.wanted = max(t.wanted, look.trials)
			return Undecided
		}
		p := stats.Stratified(counts)
		t.P, t.Trials = &p, look.trials
		switch last := i == len(t.looks)-1; {
		case p <= look.fail && widespread(counts, t.size()):
			return Regressed
		case last && !run.Confirms && t.idle.cases == 0 && collapsed(counts):
			return Undecided // too few trials to be sure, and too bad to pass
		case last && p <= suspicious:
			return Suspect
		case last || p > look.screen:
			return Held
		}
	}
	return Held
}

// widespread makes the case the unit. Enough repeats make a change in one case significant,
// and a new model may lose some cases while it gains as many; neither is a regression.
func widespread(counts []stats.Pair, cases int) bool {
	const smallScope = 30
	level := suspicious
	if cases <= smallScope {
		level = math.Exp2(-fewestLost)
	}
	return stats.SignFlip(counts) <= level
}

func collapsed(counts []stats.Pair) bool {
	return len(counts) >= fewestLost && !slices.ContainsFunc(counts, func(c stats.Pair) bool {
		return c.Before.Good < c.Before.Trials || c.After.Good > 0
	})
}

func (t *Test) blind() bool {
	const plenty = 40 // lost cases that fail any test
	last := t.looks[len(t.looks)-1]
	var lost []stats.Pair
	for _, p := range t.pairs {
		if good := t.tally(p.before).Good; good > 0 && len(lost) < plenty {
			lost = append(lost, stats.Pair{Before: stats.Count{Good: good, Trials: t.tally(p.before).Planned()}, After: stats.Count{Trials: last.trials}})
		}
	}
	return len(lost) < plenty && (len(lost) < fewestLost || stats.Stratified(lost) > last.fail)
}
