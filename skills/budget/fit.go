package budget

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// Fitted is what a budget leaves of a list. Everything in it is in the order of the names.
type Fitted struct {
	Shown    []skills.Listing `json:"-"` // each description on one line, and as it was cut
	Cut      []Cut            `json:"cut,omitempty"`
	Hidden   []string         `json:"hidden,omitempty"`
	Withheld []Withheld       `json:"withheld,omitempty"`
	Needed   int              `json:"needed_characters"` // to show everything, in the budget's unit
}

// Withheld is a skill that other routers are offered, and that the budget's host leaves out whatever the room.
type Withheld struct {
	Skill string `json:"skill"`
	Why   string `json:"why"`
}

// Cut is a description that lost its end, or all of its text.
type Cut struct {
	Skill string `json:"skill"`
	Kept  int    `json:"kept"` // characters
	Of    int    `json:"of"`
}

// Fit lists skills by name within a budget, as its host sees them.
// Those that are never offered to a router take no room, and are not reported.
func Fit(listings []skills.Listing, budget Budget) Fitted {
	var fitted Fitted
	listings, fitted.Withheld = budget.offered(listings)
	entries := make([]entry, len(listings))
	fitted.Shown = make([]skills.Listing, 0, len(listings))
	for i, listing := range listings {
		description := strings.Join(strings.Fields(listing.Description), " ")
		entries[i] = entry{name: listing.Name, whole: description, kept: description}
		fitted.Needed += budget.cost(entries[i])
		if budget.NamesOnly {
			entries[i].kept = ""
		} else if budget.Description > 0 {
			entries[i].kept = firstCharacters(description, budget.Description)
		}
	}
	if budget.Characters > 0 {
		entries = budget.share(entries)
	}
	for i, listing := range listings {
		if i >= len(entries) {
			fitted.Hidden = append(fitted.Hidden, listing.Name)
			continue
		}
		if e := entries[i]; e.kept != e.whole {
			cut := Cut{Skill: e.name, Kept: utf8.RuneCountInString(e.kept), Of: utf8.RuneCountInString(e.whole)}
			fitted.Cut = append(fitted.Cut, cut)
		}
		listing.Description = entries[i].kept
		fitted.Shown = append(fitted.Shown, listing)
	}
	return fitted
}

func (b Budget) offered(listings []skills.Listing) (offered []skills.Listing, withheld []Withheld) {
	byName := func(a, b skills.Listing) int { return strings.Compare(a.Name, b.Name) }
	if !slices.IsSortedFunc(listings, byName) {
		listings = slices.SortedStableFunc(slices.Values(listings), byName)
	}
	offered = make([]skills.Listing, 0, len(listings))
	for _, listing := range listings {
		if seen := listing.For(b.Host); !seen.Hidden {
			offered = append(offered, seen)
		} else if !listing.Hidden {
			withheld = append(withheld, Withheld{Skill: listing.Name, Why: listing.Hosts[b.Host].Withheld})
		}
	}
	return offered, withheld
}

// entry is a skill's line, with its description as written and as much of it as is still kept.
type entry struct{ name, whole, kept string }

func (b Budget) cost(e entry) int { return b.size(e.name) + b.Markup + b.size(e.kept) }

func (b Budget) size(text string) int {
	if b.InBytes {
		return len(text)
	}
	return utf8.RuneCountInString(text)
}

// share cuts the descriptions to the room, and ends before the first hidden skill.
func (b Budget) share(entries []entry) []entry {
	room := b.Characters - b.BuiltIn
	if b.Overflow == "" || b.Overflow == hosts.Hide {
		return b.hideRest(entries, room)
	}
	for i, e := range entries {
		if room -= b.cost(entry{name: e.name}); room < 0 && b.Overflow != hosts.EveryName {
			entries = entries[:i]
			break
		}
	}
	if b.Overflow == hosts.Shorten {
		b.shorten(entries, max(room, 0))
		return entries
	}
	for i := range entries {
		if b.size(entries[i].kept) > room {
			entries[i].kept = ""
		}
		room -= b.size(entries[i].kept)
	}
	return entries
}

// hideRest describes skills until one does not fit, and then lists bare names while there is room for those.
func (b Budget) hideRest(entries []entry, room int) []entry {
	const separator = len(", ")
	forNames := b.BareNames
	for i, e := range entries {
		if room -= b.cost(e); room >= 0 {
			continue
		}
		if forNames -= b.size(e.name) + separator; forNames < 0 {
			return entries[:i]
		}
		entries[i].kept = ""
	}
	return entries
}

// shorten cuts every description to the greatest number of characters at which all of them fit.
func (b Budget) shorten(entries []entry, room int) {
	longest := 0
	for _, e := range entries {
		longest = max(longest, len(e.kept))
	}
	limit := sort.Search(longest, func(limit int) bool {
		total := 0
		for i := 0; i < len(entries) && total <= room; i++ {
			total += b.size(firstCharacters(entries[i].kept, limit+1))
		}
		return total > room
	})
	for i := range entries {
		entries[i].kept = firstCharacters(entries[i].kept, limit)
	}
}

func firstCharacters(text string, count int) string {
	if len(text) <= count {
		return text
	}
	for at := range text {
		if count--; count < 0 {
			return text[:at]
		}
	}
	return text
}
