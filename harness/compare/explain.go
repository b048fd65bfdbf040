package compare

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// Flip is a case that passed on one side and failed on the other.
type Flip struct {
	*golden.Case
	Worse bool   `json:"worse"`
	Was   string `json:"was"` // the commonest answers
	Now   string `json:"now"`
}

// flips lists the worse cases first.
func flips(pairs []*pair) []Flip {
	var correct Test // with no measure, it goes by every score
	worse, better := []Flip{}, []Flip{}
	for _, p := range pairs {
		now := p.after[:p.rated]
		before, after := correct.tally(p.before), correct.tally(now)
		if before.Passes() && after.Fails() {
			worse = append(worse, Flip{Case: p.Case, Worse: true, Was: correct.commonest(p, p.before, true), Now: correct.commonest(p, now, false)})
		} else if before.Fails() && after.Passes() {
			better = append(better, Flip{Case: p.Case, Was: correct.commonest(p, p.before, false), Now: correct.commonest(p, now, true)})
		}
	}
	return append(worse, better...)
}

// commonest names the most frequent answer among the good trials, or among the bad ones.
func (t *Test) commonest(p *pair, trials []*record.Trial, good bool) string {
	counts := map[string]int{}
	for _, trial := range trials {
		if tally := t.tally([]*record.Trial{trial}); good && tally.Good > 0 || !good && tally.Bad > 0 {
			counts[trial.Answer(p.Case)]++
		}
	}
	return summary.MostFirst(counts)[0].Name
}

// fall is how much of a case was lost between two sets of trials: 1 for all of it, below 0 for a gain.
func fall(before, after summary.Tally) float64 {
	if before.Good+before.Bad == 0 || after.Good+after.Bad == 0 {
		return 0
	}
	return before.Share() - after.Share()
}

// explain fills in the figures of a test, and who takes the cases that it lost.
func (t *Test) explain(run *record.Run, model string, rewritten []string) {
	before := summary.Group{Tally: summary.Tally{Good: t.idle.before}, Scored: t.idle.cases}
	after := summary.Group{Tally: summary.Tally{Good: t.idle.after}, Scored: t.idle.cases}
	takers := map[string]int{}
	for _, p := range t.pairs {
		was, now := t.tally(p.before), t.tally(p.after[:p.rated])
		before.Add(was)
		after.Add(now)
		if lost := fall(was, now); lost < 0 {
			t.Better, t.BetterCases = t.Better+1, append(t.BetterCases, p.ID)
		} else if lost > 0 {
			t.Worse, t.WorseCases = t.Worse+1, append(t.WorseCases, p.ID)
			takers[t.commonest(p, p.after[:p.rated], false)]++
		}
	}
	t.Cases, t.Before, t.After = t.size(), before.RateOf(t.Of), after.RateOf(t.Of)
	if grade.OfChoice(t.Measure) {
		t.Takers = summary.MostFirst(takers)
	}
	if t.Finding == Regressed {
		t.Blame, t.EditedBodies = t.blame(run, model), t.editedBodies(rewritten)
	}
}

// Worsened reports whether the measure moved the wrong way, by however little.
func (t *Test) Worsened() bool {
	if t.Before.Value == nil || t.After.Value == nil {
		return false
	}
	if t.Of.CountsMisses {
		return *t.After.Value > *t.Before.Value
	}
	return *t.After.Value < *t.Before.Value
}

// fallen returns the cases that got worse, by every trial there is, the largest fall first.
func (t *Test) fallen() []*pair {
	falls := map[*pair]float64{}
	var fallen []*pair
	for _, p := range t.pairs {
		if falls[p] = fall(t.tally(slices.Concat(p.before, p.base)), t.tally(p.after)); falls[p] > 0 {
			fallen = append(fallen, p)
		}
	}
	slices.SortStableFunc(fallen, func(a, b *pair) int { return cmp.Compare(falls[b], falls[a]) })
	return fallen
}

// Change words the figures of a test, such as "90.0% (9/10) -> 50.0% (5/10)".
func (t *Test) Change() string {
	if t.Means != nil {
		return phrase.Number(t.Means.Before) + " -> " + phrase.Number(t.Means.After)
	}
	return phrase.Share(t.Before.Hits, t.Before.Total) + " -> " + phrase.Share(t.After.Hits, t.After.Total)
}
