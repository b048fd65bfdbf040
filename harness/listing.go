package harness

import (
	"fmt"

	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// NotesOnListing names what a model's host withheld, and what its listing budget hid and cut.
func NotesOnListing(model *summary.Model) (notes []string) {
	const mostNamed = 10
	listing := model.Listing
	if listing == nil || listing.Worst.String() == "" {
		return nil
	}
	var withheld []string
	for _, one := range listing.Withheld {
		withheld = append(withheld, fmt.Sprintf("%s (%s)", one.Skill, one.Why))
	}
	if len(withheld) > 0 {
		notes = append(notes, fmt.Sprintf("Not offered by %s: %s.", listing.Budget.Host, phrase.List(withheld, mostNamed)))
	}
	if listing.Worst.Cut+listing.Worst.Hidden == 0 {
		return notes
	}
	notes = append(notes, fmt.Sprintf("%s: the whole list needs %d %s, and its budget is %s.",
		model.Name, listing.Needed, listing.Budget.Unit(), listing.Budget))
	if len(listing.Hidden) > 0 {
		notes = append(notes, fmt.Sprintf("Hidden from %s: %s. That cost %s.", model.Name, phrase.List(listing.Hidden, mostNamed), phrase.Plural(len(listing.Lost), "case")))
	}
	var cuts []string
	for _, cut := range listing.Cut {
		cuts = append(cuts, fmt.Sprintf("%s (%d of %d characters left)", cut.Skill, cut.Kept, cut.Of))
	}
	if len(cuts) > 0 {
		notes = append(notes, fmt.Sprintf("Cut for %s: %s.", model.Name, phrase.List(cuts, mostNamed)))
	}
	return notes
}
