package audit

import (
	"fmt"
	"slices"
	"sort"

	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// shortestUseful is the fewest characters in which a description can still say when to use a skill.
const shortestUseful = 60

// advise says what would fit. It takes the room from what this request gave the skills, since that varies with
// the host's version and model. Some room is always left over, so the advice errs on the safe side.
func advise(host hosts.Host, all []*finding) (advice []string) {
	wanted := slices.DeleteFunc(slices.Clone(all), func(f *finding) bool { return f.Why != "" && f.Shown != Cut })
	count := map[Shown]int{}
	for _, f := range wanted {
		if f.Why == "" {
			count[f.Shown]++
		}
	}
	switch {
	case count[Cut]+count[NameOnly]+count[Absent] == 0:
		return nil
	case count[Described]+count[Cut] > 0:
		return []string{adviseOnLengths(host, wanted)}
	case host.List.NamesByDefault:
		advice = append(advice, host.Title+" lists names alone unless its user turns off features.omit_skill_descriptions, "+
			"so let each name say what its skill is for.")
	default:
		advice = append(advice, "The names and the host's own skills leave too little room for any of these descriptions. "+
			"Ship fewer skills together, or let each name say what its skill is for.")
	}
	if count[Absent] > 0 {
		advice = append(advice, fmt.Sprintf("The list has room for %s. Remove %d, or shorten names and folders.",
			phrase.Plural(count[NameOnly], "name"), count[Absent]))
	}
	return advice
}

func adviseOnLengths(host hosts.Host, wanted []*finding) string {
	room, markup := 0, 0
	for _, f := range wanted {
		if e := f.entry; e != nil {
			room += e.size
			if e.description != "" {
				markup = max(markup, e.size-length(e.name)-length(e.description))
			}
		}
	}
	// size is what a skill takes if no description is longer than a limit. Escapes count as the host wrote them.
	size := func(f *finding, limit int) int {
		name, description := length(f.Name), length(f.description)
		if f.entry != nil {
			name, description = length(f.entry.name), max(description, length(f.entry.description))
		}
		if host.List.Description > 0 {
			description = min(description, host.List.Description)
		}
		return markup + name + min(description, limit)
	}
	needed := func(limit int) (sum int) {
		for _, f := range wanted {
			sum += size(f, limit)
		}
		return sum
	}
	limit := sort.Search(room, func(limit int) bool { return needed(limit+1) > room })
	if limit < shortestUseful {
		return fmt.Sprintf("Shorter descriptions cannot make all %d skills fit. Ship about %d together, "+
			"or about %d if each description has 200 characters at most.",
			len(wanted), len(wanted)*room/needed(room), min(len(wanted)*room/needed(200), len(wanted)))
	}
	longer := slices.DeleteFunc(slices.Clone(wanted), func(f *finding) bool { return length(f.description) <= limit })
	return fmt.Sprintf("To fit them all, cut about %d characters from the descriptions. "+
		"Keeping each to %d characters would do it; that shortens %d of %d.",
		needed(room)-room, limit, len(longer), len(wanted))
}
