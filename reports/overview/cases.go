package overview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// Case is how one case went on each model.
type Case struct {
	*golden.Case
	Status    gate.Status // the worst of its standings
	Standings []Standing
}

// Standing is one case on one model.
type Standing struct {
	Model string
	gate.CaseStatus
	Result *summary.Result
	Flip   *compare.Flip
	Trials []*record.Trial // nil where one never ran
	// Variants are its trials on other variants of the project that have a conversation to show.
	Variants []*record.Trial
}

// Contrast returns a trial on another variant that went the other way, or nil.
func (s Standing) Contrast(trial *record.Trial) *record.Trial {
	for _, other := range s.Variants {
		if other.Passed() != trial.Passed() && other.Variant != compare.Control {
			return other
		}
	}
	return nil
}

// Why says in a line what went wrong, when the labels and the answer do not.
func (s Standing) Why() string {
	if s.Gate != nil && s.Gate.Rule == gate.DrillRule {
		return s.Gate.Detail
	}
	if tiered := s.Result.Tiered(); tiered != "" {
		return strings.TrimSuffix(tiered+"; "+s.Result.Detail, "; ")
	}
	return s.Result.Detail
}

// Worst is the standing that gives the case its status, and a lost one before any other.
func (c Case) Worst() Standing {
	return slices.MinFunc(c.Standings, func(a, b Standing) int { return cmp.Compare(a.rank(), b.rank()) })
}

func (s Standing) rank() int {
	rank := 3 * slices.Index([]gate.Status{gate.Fail, gate.Inconclusive, gate.Warn, gate.NotJudged, gate.Pass}, s.Status)
	switch {
	case s.Gate != nil && s.Status != gate.Pass, s.Status == gate.Pass && s.Result.Tally.Bad > 0:
		return rank
	case s.Flip != nil && s.Flip.Worse:
		return rank + 1
	default:
		return rank + 2
	}
}

// Cases lists every case, worst first: those that fail their own gate, those lost since the baseline, then other misses.
func Cases(result *harness.Result) []Case {
	cases := make([]Case, len(result.Run.Cases))
	urgency := map[string]int{}
	for _, m := range slices.Backward(result.Models) {
		for i, miss := range m.Misses {
			urgency[miss.ID] = len(m.Misses) - i
		}
	}
	variants := map[record.Slot][]*record.Trial{}
	for i := range result.Run.Trials {
		if trial := &result.Run.Trials[i]; trial.Variant != "" && trial.Conversation != nil && trial.Answered() {
			at := record.Slot{Model: trial.Model, Case: trial.Case}
			variants[at] = append(variants[at], trial)
		}
	}
	for _, m := range result.Models {
		flips := flipsOf(result.Comparison.Find(m.Name))
		for i, r := range m.Results {
			s := Standing{Model: m.Name, CaseStatus: result.Verdict.Case(m.Name, &r), Result: &m.Results[i], Flip: flips[r.ID], Trials: m.Rows[i].Trials}
			s.Variants = variants[record.Slot{Model: m.Name, Case: r.ID}]
			cases[i].Standings = append(cases[i].Standings, s)
		}
	}
	ranks := make(map[*golden.Case]int, len(cases))
	for i := range cases {
		c := &cases[i]
		if len(c.Standings) == 0 {
			c.Standings = []Standing{{CaseStatus: gate.CaseStatus{Status: gate.Inconclusive}, Result: &summary.Result{}}}
		}
		worst := c.Worst()
		c.Case, c.Status = &result.Run.Cases[i], worst.Status
		ranks[c.Case] = worst.rank()
	}
	slices.SortStableFunc(cases, func(a, b Case) int {
		return cmp.Or(cmp.Compare(ranks[a.Case], ranks[b.Case]), cmp.Compare(urgency[b.ID], urgency[a.ID]))
	})
	return cases
}

func flipsOf(compared *compare.Model) map[string]*compare.Flip {
	flips := map[string]*compare.Flip{}
	if compared != nil {
		for i, flip := range compared.Flips {
			flips[flip.ID] = &compared.Flips[i]
		}
	}
	return flips
}
