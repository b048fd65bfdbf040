package gate

import (
	"fmt"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// limit is a threshold on one measure: a floor on good trials, or a ceiling on bad ones.
type limit struct {
	golden.Threshold
	measure compare.Measure
	chosen  bool // by the user
}

func accuracyLimit(set *golden.Threshold) limit {
	return newLimit(compare.Accuracy, set, golden.OutOf(8, 10))
}

func falseTriggerLimit(set *golden.Threshold) limit {
	return newLimit(compare.FalseTriggers, set, golden.OutOf(1, 10))
}

// AtLeast holds a tally's good trials to a floor, under the rule for errors.
func AtLeast(floor *golden.Threshold, tally summary.Tally) (Status, string) {
	return accuracyLimit(floor).judge(tally), accuracyLimit(floor).describe(tally)
}

// AtMost holds a tally's bad trials to a ceiling in the same way. Nil is the default for false triggers.
func AtMost(ceiling *golden.Threshold, tally summary.Tally) (Status, string) {
	return falseTriggerLimit(ceiling).judge(tally), falseTriggerLimit(ceiling).describe(tally)
}

func newLimit(measure compare.Measure, set *golden.Threshold, fallback golden.Threshold) limit {
	if set != nil {
		return limit{Threshold: *set, measure: measure, chosen: true}
	}
	return limit{Threshold: fallback, measure: measure}
}

// met takes a tally with no unknown trials.
func (l limit) met(t summary.Tally) bool {
	if l.measure == compare.FalseTriggers {
		return l.Compare(t.Bad, t.Planned()) <= 0
	}
	return l.Compare(t.Good, t.Planned()) >= 0
}

func (l limit) judge(t summary.Tally) Status {
	return decide(func(errorsAreGood bool) bool { return l.met(t.Resolve(errorsAreGood)) })
}

// missed reports whether the known trials, taken alone, are past the limit.
func (l limit) missed(t summary.Tally) bool {
	return t.Good+t.Bad > 0 && !l.met(summary.Tally{Good: t.Good, Bad: t.Bad})
}

func (l limit) describe(t summary.Tally) string {
	hits, bound := t.Good, "at least"
	if l.measure == compare.FalseTriggers {
		hits, bound = t.Bad, "at most"
	}
	detail := fmt.Sprintf("%s, needs %s %s", phrase.Share(hits, t.Good+t.Bad), bound, l)
	if t.Unknown > 0 {
		detail += fmt.Sprintf("; %d of %d trials gave no answer", t.Unknown, t.Planned())
	}
	return detail
}

func suiteGates(run *record.Run, model *summary.Model, compared *compare.Model) []Gate {
	return []Gate{
		suiteGate(accuracyLimit(run.Gates.MinAccuracy), model.Positives, "no case expects a skill", compared),
		suiteGate(falseTriggerLimit(run.Gates.MaxFalseTrigger), model.Negatives, "no case forbids a skill", compared),
	}
}

func suiteGate(l limit, group summary.Group, whyEmpty string, compared *compare.Model) Gate {
	g := Gate{Rule: string(l.measure), Status: NotJudged, Detail: whyEmpty}
	if group.Cases == 0 {
		return g
	}
	g.Status, g.Detail = l.judge(group.Tally), l.describe(group.Tally)
	// A default threshold gives way to the regression gate, unless that could never fail on a figure that has got worse.
	switch test := suiteTest(compared, l.measure); {
	case l.chosen, g.Status == Pass, test == nil, !speaksFor(test.Cases, group):
	case !test.Blind, !test.Worsened() && group.Unknown == 0:
		g.Status = Warn
	case test.Tolerance == nil:
		g.Status, g.Detail = Inconclusive, g.Detail+"; too few cases to tell a regression from noise"
	}
	return g
}

func suiteTest(compared *compare.Model, measure compare.Measure) *compare.Test {
	for i := 0; compared != nil && i < len(compared.Tests); i++ {
		if test := &compared.Tests[i]; test.Skill == "" && test.Measure == measure {
			return test
		}
	}
	return nil
}

// speaksFor reports whether so many paired cases may stand for a group. Otherwise a suite that was
// reworded but for one case would pass on that case alone.
func speaksFor(paired int, group summary.Group) bool {
	return 2*paired >= group.Cases
}
