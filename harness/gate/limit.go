package gate

import (
	"cmp"
	"fmt"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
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

// required is the share of good trials that meets the limit.
func (l limit) required() float64 {
	if l.ceiling {
		return 1 - l.Float()
	}
	return l.Float()
}
