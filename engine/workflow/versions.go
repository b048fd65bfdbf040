package workflow

import (
	"maps"

	"github.com/skilldrill/skilldrill/skills"
)

// Versions returns every version of a skill or workflow, the one that Find gives first.
func (l *Library) Versions(name string) (versions []*Skill) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, version := range l.Catalogue.Versions(name) {
		versions = append(versions, l.open(version))
	}
	return versions
}

// Pinned reports whether some step constrains the version of a skill.
func (l *Library) Pinned(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.pinned[name]
}

// With compiles the library anew with other versions, from any library, under some names. A step takes the
// first that meets its constraint, and no version at all drops the name. The result is never nil.
func (l *Library) With(versions map[string][]*Skill) (*Library, error) {
	other := l.replacing(versions)
	return other, other.compileAll()
}

// ForStoredTask is With for the versions that a task started with. It leaves out the checks that were added after
// the first release, which would strand a task that waits. A skill with any other mistake refuses to run.
func (l *Library) ForStoredTask(versions map[string][]*Skill) *Library {
	other := l.replacing(versions)
	other.stored = true
	_ = other.compileAll()
	return other
}

func (l *Library) replacing(versions map[string][]*Skill) *Library {
	sources, bodies := map[string][]*skills.Skill{}, maps.Clone(l.bodies)
	if bodies == nil {
		bodies = map[*skills.Skill]*body{}
	}
	withdrawn := map[string]bool{}
	maps.Copy(withdrawn, l.withdrawn)
	for name, chosen := range versions {
		sources[name], withdrawn[name] = nil, len(chosen) == 0
		for _, skill := range chosen {
			sources[name], bodies[skill.Skill] = append(sources[name], skill.Skill), skill.body
		}
	}
	other := newLibrary(l.Catalogue.With(sources), l.policy)
	other.bodies, other.withdrawn = bodies, withdrawn
	return other
}
