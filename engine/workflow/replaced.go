package workflow

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Composites returns every version of every workflow, and of every skill whose executor is one, but
// for the older kept versions that nothing has asked for.
func (l *Library) Composites() []*Skill {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found []*Skill
	for _, name := range l.Catalogue.Names() {
		for i, version := range l.Catalogue.Versions(name) {
			if i > 0 && version.Kept && l.skills[version] == nil {
				continue
			}
			if skill := l.open(version); skill.Inner != nil {
				found = append(found, skill)
			}
		}
	}
	return found
}

// Wrapped returns the workflow that a skill's executor names, or nil.
func (s *Skill) Wrapped() *Skill {
	switch {
	case s.Inner == nil || s.Executor == nil || s.Executor.Kind != executor.Workflow:
		return nil
	case s.Inner.Contract != nil:
		return s.Inner.Contract
	default:
		return s.Inner.Steps[0].Skill
	}
}

// Mistake is a problem in a workflow. Step is "output" for its output, and empty for the whole.
type Mistake struct {
	problem.Problem
	Step string
}

// MistakesSince returns the mistakes that each composite skill has, and would not have with before in the
// place of after. Those that it only inherits from a workflow within it are left out.
func (l *Library) MistakesSince(before, after *Skill) map[*Skill][]Mistake {
	versions := slices.DeleteFunc(l.Catalogue.Versions(after.Name), func(version *skills.Skill) bool {
		return version.Version == after.Version || version.Version == before.Version
	})
	earlier := newLibrary(l.Catalogue.With(map[string][]*skills.Skill{after.Name: slices.Insert(versions, 0, before.Skill)}), l.policy)
	earlier.bodies, earlier.withdrawn, earlier.skills[before.Skill] = l.bodies, l.withdrawn, before
	found := map[*Skill][]Mistake{}
	for _, skill := range l.Composites() {
		if skill.Name == after.Name {
			continue
		}
		known := slices.Clone(earlier.open(skill.Skill).mistakes)
		for _, part := range append(skill.Parts()[1:], skill.Wrapped()) {
			if part != nil {
				known = slices.Concat(known, part.Unrunnable, part.mistakes)
			}
		}
		for _, mistake := range skill.mistakes {
			if !slices.Contains(known, mistake) {
				found[skill] = append(found[skill], skill.Inner.attribute(mistake))
			}
		}
	}
	return found
}

// attribute undoes the naming of a message's subject.
func (w *Workflow) attribute(p problem.Problem) Mistake {
	head, rest, _ := strings.Cut(p.Message, ": ")
	id := strings.TrimPrefix(head, "step ")
	if _, isStep := w.ByID[id]; isStep && head == subject(id) || head == subject("") {
		return Mistake{Problem: problem.Problem{At: p.At, Message: rest}, Step: id}
	}
	return Mistake{Problem: p}
}
