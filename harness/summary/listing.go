package summary

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/skills/budget"
)

// Listing is what a model's listing budget did.
type Listing struct {
	Budget budget.Budget `json:"budget"`
	// Fitted is of the whole catalogue. A case with a shortlist or skills of its own saw another list.
	budget.Fitted
	Worst route.Overrun `json:"worst"`                // of the lists that were shown
	Lost  []string      `json:"lost_cases,omitempty"` // missed, with an expected skill hidden
}

func listingOf(run *record.Run, m *Model) *Listing {
	room := m.Definition.ListingBudget()
	if room == (budget.Budget{}) {
		return nil
	}
	listing := &Listing{Budget: room, Fitted: budget.Fit(run.Listings(), room)}
	for i := range m.Rows {
		lost := false
		for repeat := range m.Results[i].Trials {
			if trial := m.Rows[i].Trial(repeat); trial != nil {
				listing.Worst.Cut, listing.Worst.Hidden = max(listing.Worst.Cut, trial.Overrun.Cut), max(listing.Worst.Hidden, trial.Overrun.Hidden)
				listing.Worst.Withheld = max(listing.Worst.Withheld, trial.Overrun.Withheld)
				lost = lost || cmp.Or(trial.Scores.Missed(), &grade.Score{}).Kind == grade.OverBudget
			}
		}
		if lost {
			listing.Lost = append(listing.Lost, m.Rows[i].Case.ID)
		}
	}
	slices.Sort(listing.Lost)
	return listing
}
