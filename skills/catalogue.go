package skills

import (
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// Catalogue is a set of skills, sorted by name, with one version of each.
type Catalogue struct {
	Skills []*Skill
	// Warnings are about what was loaded in part, or skipped, without stopping the load.
	Warnings problem.List
	// PassedOver holds each file that looked like a skill and was not loaded, with the reason.
	PassedOver problem.List

	older     map[string][]*Skill // by name, highest version first
	preferred string              // the plugin under test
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

// Add puts in a skill that was defined elsewhere, such as a workflow.
func (c *Catalogue) Add(skill *Skill) error {
	versions := c.Versions(skill.Name)
	for _, other := range versions {
		if CompareVersions(other.Version, skill.Version) == 0 || other.Version == "" || skill.Version == "" {
			return problem.New(skill.Source, "the name %s is also taken by %s", skill.Name, other.Source)
		}
	}
	versions = append(versions, skill)
	slices.SortFunc(versions, func(a, b *Skill) int { return CompareVersions(b.Version, a.Version) })
	i, found := slices.BinarySearchFunc(c.Skills, skill.Name, func(s *Skill, name string) int { return strings.Compare(s.Name, name) })
	if !found {
		c.Skills = slices.Insert(c.Skills, i, nil)
	}
	if c.older == nil {
		c.older = map[string][]*Skill{}
	}
	c.Skills[i], c.older[skill.Name] = versions[0], versions[1:]
	return nil
}

// With returns a catalogue in which some names have other versions, the preferred one first. None drops the name.
func (c *Catalogue) With(versions map[string][]*Skill) *Catalogue {
	other := &Catalogue{Warnings: c.Warnings, PassedOver: c.PassedOver, preferred: c.preferred}
	other.older = map[string][]*Skill{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(c.Names(), maps.Keys(versions))))) {
		chosen, replaced := versions[name]
		if !replaced {
			chosen = c.Versions(name)
		}
		if len(chosen) > 0 {
			other.Skills, other.older[name] = append(other.Skills, chosen[0]), chosen[1:]
		}
	}
	return other
}

// Listings returns what routers may know of each skill.
func (c *Catalogue) Listings() []Listing {
	listings := make([]Listing, len(c.Skills))
	for i, skill := range c.Skills {
		listings[i] = skill.Listing
	}
	return listings
}
