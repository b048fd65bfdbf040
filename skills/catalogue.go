package skills

import "slices"
import "strings"

// Catalogue is a set of skills, sorted by name, with one version of each.
type Catalogue struct {
	Skills []*Skill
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
