package workflow

import (
	"slices"

	"github.com/skilldrill/skilldrill/skills"
)

// TieredListings returns the catalogue with what only tiers read: each skill's patterns, and a workflow's steps.
func (l *Library) TieredListings() []skills.Listing {
	listings := l.Catalogue.Listings()
	for i, skill := range l.Catalogue.Skills {
		if skill.Manifest == nil {
			continue
		}
		listing := &listings[i]
		for _, pattern := range skill.Manifest.Patterns {
			listing.Patterns = append(listing.Patterns, pattern.String())
		}
		for _, part := range l.Find(skill.Name).Parts() {
			if part.Name != skill.Name {
				listing.Steps = append(listing.Steps, part.Name)
			}
		}
		slices.Sort(listing.Steps)
		listing.Steps = slices.Compact(listing.Steps)
	}
	return listings
}
