package tiers

import (
	"slices"

	"github.com/skilldrill/skilldrill/skills"
)

func byName(listings []skills.Listing) map[string]*skills.Listing {
	named := make(map[string]*skills.Listing, len(listings))
	for i := range listings {
		named[listings[i].Name] = &listings[i]
	}
	return named
}

// completed gives the project's skills in a request's own catalogue their patterns and steps. A step that
// the catalogue lacks is added unoffered, so that a condition on it still hides its workflow.
func (s *Stack) completed(requested []skills.Listing) []skills.Listing {
	listings := slices.Clone(requested)
	for i := range requested {
		known := s.byName[requested[i].Name]
		if known == nil || len(known.Patterns)+len(known.Steps) == 0 || known.Hash() != requested[i].Hash() {
			continue
		}
		listings[i] = *known
		for _, name := range known.Steps {
			if step := s.byName[name]; step != nil && !has(listings, name) {
				listings = append(listings, *step)
				listings[len(listings)-1].Hidden, listings[len(listings)-1].Hosts = true, nil
			}
		}
	}
	return listings
}
