package workflow

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Composites returns every version of every workflow, and of every skill whose executor is one.
func (l *Library) Composites() []*Skill {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found []*Skill
	for _, name := range l.Catalogue.Names() {
		for _, version := range l.Catalogue.Versions(name) {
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
	earlier := &Library{Catalogue: &skills.Catalogue{}, policy: l.policy, bodies: l.bodies, skills: map[*skills.Skill]*Skill{before.Skill: before}}
	_ = earlier.Catalogue.Add(before.Skill) // nothing clashes in an empty catalogue
	for _, name := range l.Catalogue.Names() {
		for _, version := range l.Catalogue.Versions(name) {
			if name != after.Name || version.Version != after.Version {
				_ = earlier.Catalogue.Add(version) // only before's own version can clash
			}
		}
	}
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
