package changed

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills/budget"
)

// crowdsOthers reports whether a budget now cuts or hides differently, as an edit to any one skill can make it.
func crowdsOthers(run, before *record.Run, model target.Definition) bool {
	room := model.ListingBudget()
	if room.Characters == 0 {
		return false
	}
	if model.Tiers != nil || tiers.Declared(run.Listings()) { // each request may get a list of its own
		return slices.ContainsFunc(compare.EditsSince(before.Listings(), before.HasTiers(), run), func(e compare.Edit) bool { return e.SeenBy(model) })
	}
	was, now := budget.Fit(before.Listings(), room), budget.Fit(run.Listings(), room)
	return !slices.Equal(was.Hidden, now.Hidden) || !slices.Equal(was.Cut, now.Cut)
}
