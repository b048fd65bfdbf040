package gate

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const (
	// Under a baseline, the suite's threshold fails when a miss is this significant, and new cases at newLevel.
	suiteLevel, newLevel = 0.005, 0.01
	// A noisy skill that is clearly under its threshold fails if the paired test agrees this well that it fell.
	// Without that, a weak skill would fail whenever its baseline had been lucky.
	fallLevel = 0.005
)

// reference holds a target's thresholds against what its baseline recorded. The baseline excuses only that.
type reference struct {
	run      *record.Run
	model    *summary.Model
	compared *compare.Model // nil without a baseline
	// These are worked out only if a threshold is missed, or if there are new cases.
	earlier, unpaired func() map[checkKey]check
}

func newReference(run *record.Run, model *summary.Model, compared *compare.Model) *reference {
	byKey := func(run *record.Run, figures summary.Model) map[checkKey]check {
		checks := map[checkKey]check{}
		for _, c := range checksOf(run, &figures) {
			checks[c.key()] = c
		}
		return checks
	}
	r := &reference{run: run, model: model, compared: compared}
	r.earlier = sync.OnceValue(func() map[checkKey]check { return byKey(compared.Before(run)) })
	r.unpaired = sync.OnceValue(func() map[checkKey]check {
		if compared.Paired == model.Cases {
			return nil
		}
		return byKey(run, compared.Unpaired(run, model.Definition))
	})
	return r
}

func (r *reference) judge(c check) Gate {
	g := c.gate(c.plain())
	if r.compared != nil {
		if fresh, failed := r.judgeUnpaired(c); failed {
			return fresh
		}
	}
	switch unasked := r.unasked(c); {
	case unasked > 0 && (r.compared == nil || !r.isShortfall(c)):
		return r.estimate(c, unasked)
	case g.Status == Pass || r.compared == nil:
		return g
	}
	test := r.compared.Test(c.measure, c.skill)
	switch {
	case r.isShortfall(c):
		g.Status, g.Detail, g.shortfall = r.unlessBlind(c, test), g.Detail+"; a known shortfall", true
	case g.Status == Warn, test == nil, 2*test.Cases < c.group.Cases:
		// Under half of the cases are paired, so the baseline cannot speak for them.
	default:
		g.Status = r.judgeMiss(c, test, g.Status)
	}
	if g.Status == Inconclusive && test != nil && test.Blind {
		g.Detail += "; too few cases to tell a regression from noise"
	}
	return g
}

// isShortfall reports whether the baseline was accepted with this very gate failing. A threshold that the
// user has set or raised since was never accepted.
func (r *reference) isShortfall(c check) bool {
	was, had := r.earlier()[c.key()]
	switch {
	case !had, was.plain().rank() > Inconclusive.rank(), !c.limit.missed(was.group.Tally):
		return false
	case c.limit.chosen && !was.limit.chosen, c.limit.required() > was.limit.required():
		return false
	case r.run.Base == nil:
		return true
	}
	// Both sides of --base fall together when the model does. Only a baseline file can show that, unless nothing works at all.
	if recorded, limited := r.run.Base.Recorded[r.model.Name]; limited {
		inFile := recorded[c.gate(Fail).Title()]
		return inFile.Shortfall && c.significantly(inFile.Share, cmp.Or(c.level, suiteLevel)) != Fail
	}
	return c.skill != "" || was.group.Good > 0
}

// judgeUnpaired holds the cases that the baseline lacks to the threshold, or to the accepted level where that is lower.
func (r *reference) judgeUnpaired(c check) (g Gate, failed bool) {
	fresh, has := r.unpaired()[c.key()]
	if !has || fresh.limit.judge(fresh.group.Tally) == Pass {
		return Gate{}, false
	}
	if c.skill != "" && fresh.group.Cases == c.group.Cases && !r.isShortfall(c) { // its plain gate says the same
		return Gate{}, false
	}
	required, accepted := c.limit.required(), ""
	if r.isShortfall(c) {
		required = r.earlier()[c.key()].group.Share()
		accepted = ", or what was accepted for the others"
	}
	g = c.gate(fresh.significantly(required, cmp.Or(c.level, newLevel)))
	g.Detail = fmt.Sprintf("on %s that the baseline lacks, %s%s", phrase.Plural(fresh.group.Cases, "case"), fresh.limit.describe(fresh.group.Tally), accepted)
	return g, g.Status != Pass
}

// judgeMiss is for a gate that would not pass without the baseline, and that the baseline does not excuse.
func (r *reference) judgeMiss(c check, test *compare.Test, plain Status) Status {
	noisy := r.model.Definition.Noisy
	was, had := r.earlier()[c.key()]
	metBefore := had && !c.limit.missed(was.group.Tally)
	fresh, hasFresh := r.unpaired()[c.key()]
	switch {
	case c.skill == "" && hasFresh && fresh.limit.missed(fresh.group.Tally):
		return plain // new cases help to take it under, and the baseline says nothing of those
	case r.metInFile(c) && (noisy || !c.limit.chosen):
		return r.judgeSuiteMiss(c, test)
	case r.run.Base != nil && had && was.plain() == Fail:
		return plain // it fails on both sides, and nobody has accepted that
	case c.limit.chosen && c.level == 0 && (!noisy || !metBefore), !noisy && metBefore && test.Worsened():
		return plain
	case c.skill == "":
		return r.judgeSuiteMiss(c, test)
	case !noisy && test.Worsened(), noisy && plain == Fail && test.P != nil && *test.P <= fallLevel:
		return plain
	default:
		return Warn
	}
}

// metInFile reports whether, under --base, the project's baseline file met one of the suite's thresholds.
func (r *reference) metInFile(c check) bool {
	if r.run.Base == nil || c.skill != "" {
		return false
	}
	inFile, has := r.run.Base.Recorded[r.model.Name][c.gate(Fail).Title()]
	return has && inFile.Share >= c.limit.required()
}

// judgeSuiteMiss fails a threshold that the suite once met only when it is significantly missed.
func (r *reference) judgeSuiteMiss(c check, test *compare.Test) Status {
	if status := c.significantly(c.limit.required(), suiteLevel); status != Pass {
		return status
	}
	return r.unlessBlind(c, test)
}

// unlessBlind is a warning, unless the figure got worse and the regression gate could never have failed on it.
func (r *reference) unlessBlind(c check, test *compare.Test) Status {
	switch {
	case test == nil || !test.Blind || !test.Worsened() && c.group.Unknown == 0:
		return Warn
	case r.model.Definition.Noisy:
		return Inconclusive
	default:
		return c.plain()
	}
}
