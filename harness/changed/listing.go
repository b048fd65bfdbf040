package changed

import (
	"slices"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/skills/budget"
)

// crowdsOthers reports whether a budget now cuts or hides differently, as an edit to any one skill can make it.
func crowdsOthers(run, before *record.Run, room budget.Budget) bool {
	if room.Characters == 0 {
		return false
	}
	was, now := budget.Fit(before.Listings(), room), budget.Fit(run.Listings(), room)
	return !slices.Equal(was.Hidden, now.Hidden) || !slices.Equal(was.Cut, now.Cut)
}
