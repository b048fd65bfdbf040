package gate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const (
	// skillLevel bounds the chance that any skill of a target fails while all are at their thresholds.
	skillLevel = 0.05
	// A skill that is wrong on every one of so many cases is broken, whatever the test says.
	fewestForCollapse = 3
)

// check is one threshold on the cases of the suite, or of one skill.
type check struct {
	rule, skill, measure string
	limit                limit
	group                summary.Group
	// level is how significant a miss must be to fail a skill. It is zero where the threshold is exact.
	level float64
}

type checkKey struct{ rule, skill string }

func (c check) key() checkKey { return checkKey{c.rule, c.skill} }

// checksOf lists the suite's checks, and then each skill's. A skill fails only when it is clearly broken, unless
// the user set a floor for each: an exact floor on each of many noisy skills would fail half of all unchanged runs.
func checksOf(run *record.Run, model *summary.Model) (checks []check) {
	var gated []check
	for _, f := range model.Figures {
		if f.Threshold != nil && f.Cases > 0 {
			gated = append(gated, check{rule: f.Name, measure: f.Name, limit: limitOn(run, f.Measure), group: f.Group})
		}
	}
	for _, skill := range model.Skills {
		for _, c := range gated {
			c.skill, c.rule, c.group, c.level = skill.Name, "skill_"+c.rule, skill.Groups[c.measure], skillLevel
			if floor := run.Gates.MinSkillAccuracy; floor != nil && c.measure == grade.Accuracy {
				c.limit, c.level = limit{Threshold: *floor, chosen: true}, 0
			}
			checks = append(checks, c)
			// The cases that all skills share are judged apart, so that many easy ones cannot hide a skill's own.
			if model.Of(c.measure).Scope == grade.ForbiddenSkills {
				c.rule, c.group = c.rule+"_on_no_skill", skill.Unasked
				checks = append(checks, c)
			}
		}
	}
	checks = slices.DeleteFunc(checks, func(c check) bool { return c.group.Cases == 0 })
	for i := range checks {
		checks[i].level /= float64(len(checks))
	}
	return append(gated, checks...)
}

// plain is the check's status in a run with no baseline.
func (c check) plain() Status {
	if c.level == 0 {
		return c.limit.judge(c.group.Tally)
	}
	status := c.significantly(c.limit.required(), c.level)
	if status == Pass && c.limit.missed(c.group.Tally) {
		return Warn
	}
	return status
}

// significantly fails only when the cases are clearly under the required share of good trials.
func (c check) significantly(required, level float64) Status {
	return decide(func(errorsAreGood bool) bool {
		tally, badCases := c.group.Resolve(errorsAreGood), c.group.MaybeBad
		if errorsAreGood {
			badCases = c.group.SurelyBad
		}
		if c.limit.met(tally) || tally.Share() >= required {
			return true
		}
		if c.group.Cases >= fewestForCollapse && badCases == c.group.Cases && required >= min(0.5, c.limit.required()) {
			return false
		}
		// Repeats count as fractions of their case, rounded in its favour.
		goodCases := (tally.Good*c.group.Cases + tally.Planned() - 1) / tally.Planned()
		return stats.AtMost(goodCases, c.group.Cases, required) > level
	})
}

func (c check) gate(status Status) Gate {
	g := Gate{Rule: c.rule, Skill: c.skill, Status: status, Detail: c.limit.describe(c.group.Tally), excusable: true}
	g.share = c.group.Resolve(true).Share()
	return g
}

// thresholdGates returns the suite's gates, and the skills'.
func thresholdGates(run *record.Run, model *summary.Model, models []summary.Model, compared *compare.Model) (suite, bySkill []Gate) {
	ref := newReference(run, model, compared)
	for _, c := range checksOf(run, model) {
		if g := ref.judge(c); c.skill == "" {
			suite = append(suite, g)
		} else {
			bySkill = append(bySkill, g)
		}
	}
	slices.SortStableFunc(bySkill, func(a, b Gate) int { return cmp.Compare(a.share, b.share) }) // the weakest leads
	for i := range model.Figures {
		switch f := &model.Figures[i]; {
		case f.Number != nil && f.Number.AtMost != nil && f.Applies > 0:
			suite = append(suite, meanGate(f))
		case f.Threshold != nil && f.Cases == 0 && (f.Applies > 0 || f.Unjudged != "" && f.Ungiven == ""):
			suite = append(suite, unjudgedGate(limitOn(run, f.Measure), f, models))
		}
	}
	return suite, bySkill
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
