package tiers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

// lookAlikesOver returns the notes of the project file and of the manifests.
func lookAlikesOver(config *Config, listings []skills.Listing) (notes []LookAlike) {
	if !config.on(route.LookAlikes) {
		return nil
	}
	if config != nil {
		notes = slices.Clone(config.LookAlikes)
	}
	for _, listing := range listings {
		for _, other := range slices.Sorted(maps.Keys(listing.Routing.LookAlikes)) {
			name, _ := skills.ResolveAmong(listings, other) // loading warns of a name that several plugins have
			notes = append(notes, LookAlike{Skills: []string{listing.Name, name}, Note: listing.Routing.LookAlikes[other]})
		}
	}
	return notes
}

// annotate adds to descriptions, which every way of offering skills shows. It returns nil if there is nothing to add.
func (s *Stack) annotate(offered []skills.Listing, notes []LookAlike, trail *route.Trail) []skills.Listing {
	if !s.reads {
		return nil
	}
	added := map[string][]string{}
	for _, note := range notes {
		present := slices.DeleteFunc(slices.Clone(note.Skills), func(name string) bool { return !has(offered, name) })
		// A note may name any of its skills, and so must not be seen by a user who may not see one of them.
		if len(present) < 2 || slices.ContainsFunc(note.Skills, func(name string) bool { return slices.Contains(trail.Hidden, name) }) {
			continue
		}
		for i, name := range present {
			others := strings.Join(slices.Concat(present[:i], present[i+1:]), ", ")
			added[name] = append(added[name], fmt.Sprintf("Not to be confused with %s: %s", others, strings.TrimSpace(note.Note)))
		}
	}
	for _, listing := range offered {
		if s.config != nil && s.config.Priority && s.config.on(route.Priority) && listing.Priority != 0 {
			added[listing.Name] = append(added[listing.Name], fmt.Sprintf("Priority %d: among skills that fit equally, choose the highest; the default is 0.", listing.Priority))
		}
		if weight := weightOf(trail.Weights, listing.Name); weight > 1 {
			added[listing.Name] = append(added[listing.Name], "For this user, prefer this skill to others that fit equally.")
		} else if weight < 1 {
			added[listing.Name] = append(added[listing.Name], "For this user, prefer other skills that fit equally.")
		}
	}
	if len(added) == 0 {
		return nil
	}
	annotated := slices.Clone(offered)
	for i, listing := range annotated {
		annotated[i] = listing.WithNotes(added[listing.Name])
	}
	return annotated
}
