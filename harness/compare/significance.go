package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// FalseAlarmRate bounds the chance that the whole regression gate fails when nothing has changed.
const FalseAlarmRate = 0.05

const (
	fewestTrials, mostTrials = 4, 32 // of a case, at the last look
	// fewestLost is the smallest number of wholly lost cases that can fail a test.
	fewestLost = 3
	// These shares of a test's level go to the looks before its main one, and to those after it.
	earlyShare, lateShare = 0.1, 0.1
	// An edited skill that lost most of its good trials needs only this much evidence.
	editedLevel = 0.01
	// Its test goes on until it has seen this many trials, since a broken skill may be lucky in two or three.
	fewestOfEdited = 10
	// A suite of so few cases that stays under its threshold gets the late looks too, since they cost little.
	smallSuite = 10
	// A test takes a further look while its p-value is under this, and a quarter of that at each later look.
	suiteScreen, skillScreen = 0.3, 0.15
	suspicious               = 0.05
)

// look is one step of a test. Its trials and levels are fixed before any result is seen, and
// stopping early can only forgo a failure, so choosing suspects cannot raise the false-alarm rate.
type look struct {
	trials int
	fail   float64 // the test fails at or under this p-value
	screen float64 // and stops over this one, unless it has lost half of its good trials
	late   bool    // only such a large loss can fail here
}

// judgeBySignificance shares level out: two thirds to the suite's tests and a third to the skills'.
func judgeBySignificance(run *record.Run, tests []Test, level float64) {
	split := slices.IndexFunc(tests, func(t Test) bool { return t.Skill != "" })
	if split < 0 {
		split = len(tests)
	}
	for i, family := range [][]Test{tests[:split], tests[split:]} {
		share := level * float64(2-i) / 3
		find := func(test *Test, level float64, harsh bool) Finding {
			test.looks = test.plan(run, level)
			return test.walk(run, harsh)
		}
		harshLevel, kindLevel := levelOfEach(run, family, share, true), levelOfEach(run, family, share, false)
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
		counts, _ := family[i].counts(run.Repeat, harsh)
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

// plan doubles the trials at each look. At the main look, a few wholly lost cases would show.
// The late looks are for a large loss in fewer cases than that.
func (t *Test) plan(run *record.Run, level float64) []look {
	screen := suiteScreen
	if t.Skill != "" {
		screen = skillScreen
	}
	if !run.Confirms {
		return []look{{trials: run.Repeat, fail: level}}
	}
	mainLevel := level * (1 - earlyShare - lateShare)
	shows := func(trials int) bool {
		before := t.baselineRepeat()
		if run.Base != nil {
			before = trials
		}
		return trials >= fewestTrials && math.Pow(stats.LoneLoss(before, trials), fewestLost) <= mainLevel
	}
	var early, late []look
	trials := run.Repeat
	for ; trials < mostTrials && !shows(trials); screen /= 4 {
		early = append(early, look{trials: trials, screen: screen})
		if trials *= 2; run.Repeat < fewestTrials && trials > fewestTrials && trials < 2*fewestTrials {
			trials = fewestTrials
		}
	}
	for more := trials; more < mostTrials; {
		more *= 2
		late = append(late, look{trials: more, late: true})
	}
	for i := range early {
		early[i].fail = level * earlyShare / float64(len(early))
	}
	for i := range late {
		late[i].fail = level * lateShare / float64(len(late))
	}
	return slices.Concat(early, []look{{trials: trials, fail: mainLevel}}, late)
}

func (t *Test) mainLook() look {
	return t.looks[max(slices.IndexFunc(t.looks, func(l look) bool { return l.screen == 0 }), 0)]
}

func (t *Test) walk(run *record.Run, harsh bool) Finding {
	for i, look := range t.looks {
		counts, complete := t.counts(look.trials, harsh)
		if !complete {
			t.wanted = max(t.wanted, look.trials)
			return Undecided
		}
		p := stats.Stratified(counts)
		kept, sound := t.kept(counts)
		t.P, t.Trials, t.Dead = &p, look.trials, sound && kept == 0
		halved, last := kept <= 0.5, i == len(t.looks)-1
		slipped := run.Confirms && t.slipped(run, counts)
		switch {
		case slipped && look.screen == 0 && (p <= suspicious || last && look.late):
			return Regressed
		case p <= look.fail && (halved || !look.late && widespread(counts, t.size())):
			return Regressed
		case t.Edited && kept < 0.5 && (p <= editedLevel || last && run.Confirms):
			return Regressed
		case t.Dead && last:
			return Undecided // too few trials to be sure, and too bad to pass
		case !last && t.needsMoreOfEdit(run, look, t.looks[i+1]):
		case !last && slipped && (look.screen > 0 || t.size() <= smallSuite) && t.mayTake(run, t.looks[i+1]):
		case !last && (t.Dead || halved && p <= suiteScreen || p <= look.screen && look.screen > 0):
		case look.screen == 0 && p <= suspicious:
			return Suspect
		default:
			return Held
		}
	}
	return Held
}

// slipped reports whether the suite's paired cases met their threshold, and now miss it. The plain run fails then,
// so that is confirmed however few cases it rests on.
func (t *Test) slipped(run *record.Run, counts []stats.Pair) bool {
	if t.Skill != "" || t.Of.Threshold == nil || t.isOfSelection(run) {
		return false
	}
	required := cmp.Or(run.Gates.For(t.Measure), t.Of.Threshold).Float()
	if t.Of.CountsMisses {
		required = 1 - required
	}
	var before, after float64
	for _, count := range counts {
		before, after = before+count.Before.Share(), after+count.After.Share()
	}
	const rounding = 1e-9
	needed := required*float64(len(counts)) - rounding
	return before >= needed && after < needed
}

func (t *Test) needsMoreOfEdit(run *record.Run, now, next look) bool {
	return t.Edited && t.Of.Scope != grade.ForbiddenSkills && t.size()*now.trials < fewestOfEdited && t.mayTake(run, next)
}

// mayTake is for a look that is only a precaution. A stored run that did not take it is judged on what it has.
func (t *Test) mayTake(run *record.Run, next look) bool {
	_, taken := t.counts(next.trials, false)
	return taken || run.End == nil || run.End.Ended.IsZero()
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

func (t *Test) blind() bool {
	const plenty = 40 // lost cases that fail any test
	last := t.mainLook()
	var lost []stats.Pair
	for _, p := range t.pairs {
		if good := t.tally(p.before).Good; good > 0 && len(lost) < plenty {
			lost = append(lost, stats.Pair{Before: stats.Count{Good: good, Trials: t.tally(p.before).Planned()}, After: stats.Count{Trials: last.trials}})
		}
	}
	return len(lost) < plenty && (len(lost) < fewestLost || stats.Stratified(lost) > last.fail)
}
