package record

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/target"
)

// BaseVariant names the project as it was at the ref of --base.
const BaseVariant = "(base)"

// Base is what --base found at its git ref.
type Base struct {
	Ref  string `json:"ref"`
	Tree string `json:"tree"` // git's id of the files there
	// Loosened says how the change made its own test easier, such as by dropping cases.
	Loosened []Loosening `json:"loosened,omitempty"`
	// Recorded holds, by target and title, how the gates stood in the project's baseline file.
	// Where a target has an entry, even an empty one, the ref excuses only the shortfalls in it.
	Recorded map[string]map[string]RecordedGate `json:"recorded,omitempty"`
}

// RecordedGate is how a threshold stood in a baseline.
type RecordedGate struct {
	Share     float64 `json:"share"` // of good trials
	Shortfall bool    `json:"shortfall,omitempty"`
}

// Loosening is one way in which a change made its own test easier.
type Loosening struct {
	Rule   string `json:"rule"`
	Detail string `json:"detail"`
}

// PairedCases returns the baseline's cases that the run still has unchanged, by id. It is nil without a baseline.
func (r *Run) PairedCases() map[string]*BaselineCase {
	if r.Baseline == nil {
		return nil
	}
	stored := make(map[string]*BaselineCase, len(r.Baseline.Cases))
	for i := range r.Baseline.Cases {
		stored[r.Baseline.Cases[i].ID] = &r.Baseline.Cases[i]
	}
	otherJudge := len(r.JudgeChanges()) > 0
	paired := make(map[string]*BaselineCase, len(r.Cases))
	for _, cases := range [][]golden.Case{r.Cases, r.Unasked} {
		for i := range cases {
			if before := stored[cases[i].ID]; before != nil && before.Pairs(&cases[i]) && (!otherJudge || !cases[i].Judged()) {
				paired[before.ID] = before
			}
		}
	}
	return paired
}

// JudgeChanges says how the run's judge differs from the one that graded its baseline.
// Under --base, one judge grades both sides.
func (h *Header) JudgeChanges() []string {
	if h.Baseline == nil || h.Base != nil {
		return nil
	}
	return target.JudgeChanges(h.Baseline.Judge, h.Judge)
}

// Counterpart returns the baseline's target that one of the run's is compared with, or nil.
func (h *Header) Counterpart(now target.Definition) *BaselineModel {
	if h.Baseline == nil {
		return nil
	}
	if i := now.Counterpart(h.Models, h.Baseline.Definitions()); i >= 0 {
		return &h.Baseline.Models[i]
	}
	return nil
}

// Ask moves the unasked cases that are wanted among the run's cases, and returns them.
func (r *Run) Ask(wanted func(*golden.Case) bool) []golden.Case {
	before := len(r.Cases)
	r.Unasked = slices.DeleteFunc(r.Unasked, func(c golden.Case) bool {
		if !wanted(&c) {
			return false
		}
		r.Cases = append(r.Cases, c)
		return true
	})
	return r.Cases[before:]
}
