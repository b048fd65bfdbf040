package gate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// limit is a threshold on one measure: a floor on good trials, or a ceiling on bad ones.
type limit struct {
	golden.Threshold
	ceiling bool
	chosen  bool // by the user
}

// limitOn returns the user's threshold on a measure, or else its default.
func limitOn(run *record.Run, measure *grade.Measure) limit {
	set := run.Gates.For(measure.Name)
	return limit{Threshold: *cmp.Or(set, measure.Threshold), ceiling: measure.CountsMisses, chosen: set != nil}
}

// AtLeast holds a tally's good trials to a floor, under the rule for errors.
func AtLeast(floor golden.Threshold, tally summary.Tally) (Status, string) {
	l := limit{Threshold: floor}
	return l.judge(tally), l.describe(tally)
}

// Within holds a tally to the run's threshold on a measure, in the same way.
func Within(run *record.Run, measure *grade.Measure, tally summary.Tally) (Status, string) {
	l := limitOn(run, measure)
	return l.judge(tally), l.describe(tally)
}

// met takes a tally with no unknown trials.
func (l limit) met(t summary.Tally) bool {
	if l.ceiling {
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
	if l.ceiling {
		hits, bound = t.Bad, "at most"
	}
	detail := fmt.Sprintf("%s, needs %s %s", phrase.Share(hits, t.Good+t.Bad), bound, l)
	if t.Unknown > 0 {
		detail += fmt.Sprintf("; %d of %d trials gave no answer", t.Unknown, t.Planned())
	}
	return detail
}

// suiteGates holds each measure that has a threshold to it.
func suiteGates(run *record.Run, model *summary.Model, models []summary.Model, compared *compare.Model) (gates []Gate) {
	for i := range model.Figures {
		switch f := &model.Figures[i]; {
		case f.Number != nil && f.Number.AtMost != nil && f.Applies > 0:
			gates = append(gates, meanGate(f))
		case f.Threshold == nil:
		case f.Cases > 0:
			gates = append(gates, rateGate(limitOn(run, f.Measure), f, compared))
		case f.Applies > 0 || f.Unjudged != "" && f.Ungiven == "":
			gates = append(gates, unjudgedGate(limitOn(run, f.Measure), f, models))
		}
	}
	return gates
}

func rateGate(l limit, f *summary.Figures, compared *compare.Model) Gate {
	g := Gate{Rule: f.Name, Status: l.judge(f.Tally), Detail: l.describe(f.Tally)}
	// A default threshold gives way to the regression gate, unless that could never fail on a figure that has got worse.
	switch test := suiteTest(compared, f.Name); {
	case l.chosen, g.Status == Pass, test == nil, !speaksFor(test.Cases, f.Group):
	case !test.Blind, !test.Worsened() && f.Unknown == 0:
		g.Status = Warn
	case test.Tolerance == nil:
		g.Status, g.Detail = Inconclusive, g.Detail+"; too few cases to tell a regression from noise"
	}
	return g
}

// unjudgedGate keeps a threshold that the user set from being met unmeasured. A target that never
// gives the thing may still run beside one that is held to it.
func unjudgedGate(l limit, f *summary.Figures, models []summary.Model) Gate {
	g := Gate{Rule: f.Name, Status: NotJudged, Detail: cmp.Or(f.Unjudged, "no trial gave anything to judge")}
	if f.NeverGiven {
		g.Detail = f.Ungiven
	}
	gives := func(other summary.Model) bool { return !other.Of(f.Name).NeverGiven }
	if heldElsewhere := f.NeverGiven && slices.ContainsFunc(models, gives); l.chosen && f.Applies > 0 && !heldElsewhere {
		g.Status = Inconclusive
	}
	return g
}

// meanGate is left open when errors took most of the values, since no value bounds what an error might have been.
func meanGate(f *summary.Figures) Gate {
	g := Gate{Rule: f.Name, Status: Inconclusive, Detail: fmt.Sprintf("%d of %d trials gave no value", f.Planned()-f.Good, f.Planned())}
	if f.Mean == nil || f.Unknown > f.Good {
		return g
	}
	g.Status, g.Detail = Pass, fmt.Sprintf("a mean of %s, needs at most %s", phrase.Number(*f.Mean), phrase.Number(*f.Number.AtMost))
	if *f.Mean > *f.Number.AtMost {
		g.Status = Fail
	}
	return g
}

func suiteTest(compared *compare.Model, measure string) *compare.Test {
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
