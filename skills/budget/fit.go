package budget

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/skills"
)

// Fitted is what a budget leaves of a list. Everything in it is in the order of the names.
type Fitted struct {
	Shown  []skills.Listing `json:"-"` // each description on one line, and as it was cut
	Cut    []Cut            `json:"cut,omitempty"`
	Hidden []string         `json:"hidden,omitempty"`
	Needed int              `json:"needed_characters"` // to show everything
}

// Cut is a description that lost its end, or all of its text.
type Cut struct {
	Skill string `json:"skill"`
	Kept  int    `json:"kept"` // characters
	Of    int    `json:"of"`
}

// Fit lists skills by name within a budget. Those that are never offered to a router take no room, and are not reported.
func Fit(listings []skills.Listing, budget Budget) Fitted {
	listings = slices.DeleteFunc(slices.Clone(listings), func(l skills.Listing) bool { return l.Hidden })
	slices.SortStableFunc(listings, func(a, b skills.Listing) int { return strings.Compare(a.Name, b.Name) })
	var fitted Fitted
	names, kept := make([]int, len(listings)), make([]int, len(listings))
	for i := range listings {
		listings[i].Description = strings.Join(strings.Fields(listings[i].Description), " ")
		names[i], kept[i] = utf8.RuneCountInString(listings[i].Name)+budget.Markup, utf8.RuneCountInString(listings[i].Description)
		if fitted.Needed += names[i] + kept[i]; budget.Description > 0 {
			kept[i] = min(kept[i], budget.Description)
		}
	}
	if budget.Characters > 0 {
		kept = budget.share(names, kept)
	}
	for i, listing := range listings {
		if i >= len(kept) {
			fitted.Hidden = append(fitted.Hidden, listing.Name)
			continue
		}
		if whole := utf8.RuneCountInString(listing.Description); kept[i] < whole {
			fitted.Cut = append(fitted.Cut, Cut{Skill: listing.Name, Kept: kept[i], Of: whole})
			listing.Description = string([]rune(listing.Description)[:kept[i]])
		}
		fitted.Shown = append(fitted.Shown, listing)
	}
	return fitted
}

// share returns the characters of description that each skill keeps, and ends before the first hidden skill.
func (b Budget) share(names, wanted []int) []int {
	room, describesAll := b.Characters, b.Overflow != Shorten && b.Overflow != KeepNames
	for i, cost := range names {
		if describesAll {
			cost += wanted[i]
		}
		if room -= cost; room < 0 && describesAll {
			return wanted[:i]
		} else if room < 0 {
			return make([]int, i)
		}
	}
	switch b.Overflow {
	case Shorten:
		shorten(wanted, room)
	case KeepNames:
		for i := range wanted {
			if wanted[i] > room {
				wanted[i] = 0
			}
			room -= wanted[i]
		}
	case Hide:
	}
	return wanted
}

// shorten cuts every length to the greatest at which all of them fit.
func shorten(lengths []int, room int) {
	longest := sort.Search(room+1, func(limit int) bool {
		total := 0
		for _, length := range lengths {
			total += min(length, limit+1)
		}
		return total > room
	})
	for i := range lengths {
		lengths[i] = min(lengths[i], longest)
	}
}
