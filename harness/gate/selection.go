package gate

import (
	"slices"

	"github.com/skilldrill/skilldrill/harness/summary"
)

// unasked counts the cases of a suite's check that --changed has left out.
func (r *reference) unasked(c check) (count int) {
	for i := 0; c.skill == "" && i < len(r.run.Unasked); i++ {
		if slices.Contains(r.run.Unasked[i].Measures, c.measure) {
			count++
		}
	}
	return count
}

// estimate judges a threshold for the whole suite when only a selection was asked. The selection leans
// towards what changed, so it is never held to the threshold itself: the rest is estimated from the
// baseline, or else from the random sample. Where that leaves doubt, the gate asks for the rest.
func (r *reference) estimate(c check, unasked int) Gate {
	g := c.gate(Pass)
	g.Detail += "; a selection, so the threshold is for the whole suite"
	whole := func(asked summary.Tally, rest float64) float64 {
		return (asked.Share()*float64(c.group.Cases) + rest*float64(unasked)) / float64(c.group.Cases+unasked)
	}
	likely, best := r.restOf(c, unasked)
	switch required := c.limit.required(); {
	case r.run.Base == nil && whole(c.group.Resolve(true), best) < required: // a ref may miss it too
		g.Status = Fail
		g.Detail = c.limit.describe(c.group.Tally) + "; a random sample shows that the whole suite misses that too"
	case c.group.Good < c.group.Planned() && whole(c.group.Resolve(false), likely) < required:
		g.Status, g.WantsAll = Inconclusive, true
	}
	return g
}

// restOf returns a cautious guess at the share of good trials among the unasked cases, and the most that it may be.
func (r *reference) restOf(c check, unasked int) (likely, best float64) {
	if test := r.compared.Test(c.measure, ""); test != nil {
		was, asked := r.earlier()[c.key()].group, test.Before
		good, trials := was.Good-asked.Hits, was.Good+was.Bad-asked.Total
		if c.limit.ceiling {
			good = was.Good - (asked.Total - asked.Hits)
		}
		if trials > 0 && 2*(was.Cases-test.Cases) >= unasked {
			return float64(good) / float64(trials), 1
		}
	}
	var sample summary.Group
	for i := range r.model.Rows {
		row := &r.model.Rows[i]
		_, sampled := slices.BinarySearch(r.run.Selection.Changed.Sampled, row.Case.ID)
		if sampled && slices.Contains(row.Case.Measures, c.measure) {
			sample.Add(summary.TallyOf(row.First(r.model.Results[i].Trials), r.model.Of(c.measure).Measure, ""))
		}
	}
	rate := sample.GoodRate()
	if rate.Value == nil {
		return 0, 1
	}
	return (*rate.Value + *rate.Low) / 2, *rate.High
}
