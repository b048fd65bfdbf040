package skills

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// Catalogue is a set of skills, sorted by name, with one version of each.
type Catalogue struct {
	Skills []*Skill
	// Warnings are about what was loaded in part, or skipped, without stopping the load.
	Warnings problem.List

	older map[string][]*Skill // by name, highest version first
}

// Find returns the skill of that name, or nil.
func (c *Catalogue) Find(name string) *Skill {
	i, found := slices.BinarySearchFunc(c.Skills, name, func(s *Skill, name string) int { return strings.Compare(s.Name, name) })
	if !found {
		return nil
	}
	return c.Skills[i]
}

// Names returns every skill's name, sorted.
func (c *Catalogue) Names() []string {
	names := make([]string, len(c.Skills))
	for i, skill := range c.Skills {
		names[i] = skill.Name
	}
	return names
}

// Versions returns every version of a skill, highest first, or nil for an unknown name.
func (c *Catalogue) Versions(name string) []*Skill {
	highest := c.Find(name)
	if highest == nil {
		return nil
	}
	return append([]*Skill{highest}, c.older[name]...)
}

// Listings returns what routers may know of each skill.
func (c *Catalogue) Listings() []Listing {
	listings := make([]Listing, len(c.Skills))
	for i, skill := range c.Skills {
		listings[i] = skill.Listing
	}
	return listings
}
