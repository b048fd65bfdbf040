package stage

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/release/kept"
)

// Canaries returns the skills whose canary a request gets, sorted.
func (f *File) Canaries(audience Audience) []string {
	return slices.DeleteFunc(f.Names(), func(name string) bool { return !f.Skills[name].InCanary(audience) })
}

// InCanary reports whether the skill has a canary that takes in an audience.
func (s *Skill) InCanary(audience Audience) bool {
	return s.Canary != nil && s.Canary.Rollout.Includes(s.Canary.Key, audience)
}

// Lineup returns the versions of a promoted skill that real tasks may run, the preferred one first.
// Until one is live, that takes in the project's own, but for those that are a canary or were rolled back.
func (s *Skill) Lineup(own []*workflow.Skill, inCanary bool) (keys []kept.Key) {
	for _, one := range s.All() {
		if one.Stage == Live || one.Stage == Earlier || one.Stage == Canary && inCanary {
			keys = append(keys, one.Key)
		}
	}
	if s.Live != nil || slices.ContainsFunc(s.Log, func(e Entry) bool { return e.To == Live }) {
		return keys
	}
	for _, skill := range own {
		if s.Find(skill.Content()).Stage == Trial {
			keys = append(keys, kept.KeyOf(skill))
		}
	}
	// A first canary of the only version must not take the skill from those who had it.
	if len(keys) == 0 && len(own) > 0 && s.Canary != nil && len(s.RolledBack) == 0 {
		keys = append(keys, s.Canary.Key)
	}
	return keys
}
