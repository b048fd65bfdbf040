package overview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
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
	// Worse and Better are the tests against the baseline that count it so, as places in its model's list of them.
	Worse, Better []int

	urgency int // see Urgencies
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

// Got is the commonest wrong answer, or else a right one. An error is no answer, so it is empty if all were errors.
func (s Standing) Got() string {
	if s.Result.Tally.Bad > 0 {
		return s.Result.Got
	}
	if i := slices.IndexFunc(s.Rated(), (*record.Trial).Answered); i >= 0 {
		return s.Trials[i].Answer(s.Result.Case)
	}
	return ""
}

// Rated leaves out the extra trials, which count in no figure.
func (s Standing) Rated() []*record.Trial { return s.Trials[:min(len(s.Trials), s.Result.Trials)] }

// Why says in a line what went wrong, when the labels and the answer do not.
func (s Standing) Why() string {
	if s.Gate != nil && s.Gate.Rule == gate.DrillRule {
		return s.Gate.Detail
	}
	parts := []string{s.Result.Tiered()}
	if s.Result.Kind != grade.Errored {
		parts = append(parts, s.Result.Detail)
	}
	if s.Result.Errors > 0 {
		cause := "the run ended first"
		if i := slices.IndexFunc(s.Rated(), func(t *record.Trial) bool { return t != nil && !t.Answered() }); i >= 0 {
			cause = s.Trials[i].Error
		}
		trials := phrase.Plural(s.Result.Trials, "trial")
		parts = append(parts, fmt.Sprintf("%d of %s gave no answer: %s", s.Result.Errors, trials, cause))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Worst is the standing that gives the case its status, and a lost one before any other.
func (c Case) Worst() Standing { return slices.MinFunc(c.Standings, WorseFirst) }

// WorseFirst orders standings by status. Within one come those behind a failed gate, those with a gate of their own,
// those lost since the baseline, and those with errors.
func WorseFirst(a, b Standing) int {
	return cmp.Or(a.statusRank()-b.statusRank(), b.urgency-a.urgency, a.rank()-b.rank())
}

func (s Standing) statusRank() int {
	return slices.Index([]gate.Status{gate.Fail, gate.Inconclusive, gate.Warn, gate.NotJudged, gate.Pass}, s.Status)
}

func (s Standing) rank() int {
	switch {
	case s.Gate != nil && s.Status != gate.Pass, s.Status == gate.Pass && s.Result.Tally.Bad > 0:
		return 0
	case s.Flip != nil && s.Flip.Worse, s.Status == gate.Pass && s.Result.Errors > 0:
		return 1
	default:
		return 2
	}
}

// Cases lists every case, worst first.
func Cases(result *harness.Result) []Case {
	cases := make([]Case, len(result.Run.Cases))
	places := map[string]int{}
	for _, m := range slices.Backward(result.Models) {
		for i, miss := range m.Misses {
			places[miss.ID] = len(m.Misses) - i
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
		compared := result.Comparison.Find(m.Name)
		flips, urgencies := flipsOf(compared), Urgencies(result, &m)
		worse, better := movesOf(compared)
		for i, r := range m.Results {
			cases[i].Standings = append(cases[i].Standings, Standing{
				Model: m.Name, CaseStatus: result.Verdict.Case(m.Name, &r), Result: &m.Results[i], Flip: flips[r.ID],
				Trials: m.Rows[i].Trials, Variants: variants[record.Slot{Model: m.Name, Case: r.ID}],
				Worse: worse[r.ID], Better: better[r.ID], urgency: urgencies[r.ID],
			})
		}
	}
	for i := range cases {
		c := &cases[i]
		if len(c.Standings) == 0 {
			c.Standings = []Standing{{CaseStatus: gate.CaseStatus{Status: gate.Inconclusive}, Result: &summary.Result{}}}
		}
		c.Case, c.Status = &result.Run.Cases[i], c.Worst().Status
	}
	slices.SortStableFunc(cases, func(a, b Case) int {
		if order := WorseFirst(a.Worst(), b.Worst()); order != 0 {
			return order
		}
		return cmp.Compare(places[b.ID], places[a.ID])
	})
	return cases
}

// Urgencies says, by id, which cases made a gate fail on a model. Higher is more urgent: first come those that fail
// a gate of their own, then those behind each skill's gate in the verdict's order, then those that the suite lost.
func Urgencies(result *harness.Result, m *summary.Model) map[string]int {
	gates := result.Verdict.Gates
	urgencies, missing, intruding := map[string]int{}, map[string]int{}, map[string]int{}
	raise := func(in map[string]int, to int, keys ...string) {
		for _, key := range keys {
			in[key] = max(in[key], to)
		}
	}
	for i, g := range gates {
		switch urgency := len(gates) - i + 1; {
		case g.Status != gate.Fail || g.Model != m.Name:
		case g.Case != "":
			raise(urgencies, len(gates)+2, g.Case)
		case g.Test != nil && g.Skill == "":
			raise(urgencies, 1, g.Test.WorseCases...)
		case g.Test != nil:
			raise(urgencies, urgency, g.Test.WorseCases...)
		case strings.Contains(g.Rule, grade.FalseTriggers):
			raise(intruding, urgency, g.Skill)
		default:
			raise(missing, urgency, g.Skill)
		}
	}
	for _, miss := range m.Misses {
		if miss.Tally.Bad == 0 || miss.Weak {
			continue
		}
		for _, skill := range miss.Expect {
			raise(urgencies, missing[skill], miss.ID)
		}
		for _, skill := range miss.Miss.Fired {
			if miss.Kind == grade.FalseTrigger {
				raise(urgencies, intruding[skill], miss.ID)
			}
		}
	}
	return urgencies
}

func movesOf(compared *compare.Model) (worse, better map[string][]int) {
	worse, better = map[string][]int{}, map[string][]int{}
	for i := 0; compared != nil && i < len(compared.Tests); i++ {
		for _, id := range compared.Tests[i].WorseCases {
			worse[id] = append(worse[id], i)
		}
		for _, id := range compared.Tests[i].BetterCases {
			better[id] = append(better[id], i)
		}
	}
	return worse, better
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
