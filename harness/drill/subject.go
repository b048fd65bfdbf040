package drill

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// subject is a workflow, or a skill that no workflow uses.
type subject struct {
	*workflow.Skill
	definition *workflow.Workflow
	steps      []*backendStep
	private    bool                  // some part has sensitive fields
	sampled    func() engine.Request // made once, since that reads every step
}

// backendStep is a step that has a backend to break.
type backendStep struct {
	path    string // "outer/inner" within a composite skill
	skill   *workflow.Skill
	node    *task.Node
	source  problem.Position
	primary string // the path of the step whose fallback this is
	undoes  string // the path of the step whose undo this is, or is part of
	looped  bool   // it is called once for each item of a loop
}

func newSubject(library *workflow.Library, skill *workflow.Skill) (*subject, error) {
	definition, err := library.Alone(skill, true)
	if err != nil {
		return nil, err
	}
	private := slices.ContainsFunc(skill.Parts(), func(part *workflow.Skill) bool { return part.Input.HasSensitive() || part.Output.HasSensitive() })
	s := &subject{Skill: skill, definition: definition, steps: backendStepsOf(definition, nil), private: private}
	s.sampled = sync.OnceValue(func() engine.Request { return sampledRequest(s) })
	return s, nil
}

func backendStepsOf(definition *workflow.Workflow, outer *place) (steps []*backendStep) {
	for i, step := range definition.Steps {
		switch here := (&place{definition: definition, index: i, outer: outer}); {
		case step.Skill == nil:
		case step.Skill.Inner != nil:
			steps = append(steps, backendStepsOf(step.Skill.Inner, here)...)
		case step.Skill.Executor.Kind != executor.Transform:
			steps = append(steps, backendStepAt(here))
		}
	}
	return steps
}

func backendStepAt(here *place) *backendStep {
	found := &backendStep{path: here.path(), skill: here.step().Skill, node: here.node(), source: here.step().At}
	if parent := found.node.Parent; parent != task.None && here.beside(parent).node().Fallback == here.index {
		found.primary = here.beside(parent).path()
	}
	for at := here; at != nil; at = at.outer {
		if found.looped = found.looped || at.loop() != nil; at.definition.Program.IsUndo(at.index) {
			found.undoes = cmp.Or(found.undoes, at.beside(at.node().Parent).path())
		}
	}
	return found
}

// stepAt returns the step, or the item of one, that has a path.
func (s *subject) stepAt(path string) *backendStep {
	written := task.WrittenPath(path)
	if i := slices.IndexFunc(s.steps, func(other *backendStep) bool { return other.path == written }); i >= 0 {
		return s.steps[i].as(path)
	}
	return nil
}

// isWithin reports whether a path is that of a step, or of an item of it, or of a step inside it.
func isWithin(path, step string) bool {
	return strings.HasPrefix(path+"/", step+"/") || strings.HasPrefix(task.WrittenPath(path)+"/", step+"/")
}

// subjectsOf lists the workflows, and then the skills that none of them uses. An unrunnable one has no definition.
func subjectsOf(library *workflow.Library) (subjects, unrunnable []*subject) {
	names, used := library.Workflows(), map[string]bool{}
	for _, name := range names {
		for _, part := range library.Find(name).Parts() {
			used[part.Name] = true
		}
	}
	for _, name := range library.Catalogue.Names() {
		if !used[name] && library.Find(name).Executor != nil {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if found, err := newSubject(library, library.Find(name)); err == nil {
			subjects = append(subjects, found)
		} else {
			unrunnable = append(unrunnable, &subject{Skill: library.Find(name)})
		}
	}
	return subjects, unrunnable
}
