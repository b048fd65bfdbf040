package drill

import (
	"slices"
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
}

func newSubject(library *workflow.Library, skill *workflow.Skill) (*subject, error) {
	definition, err := library.Alone(skill, true)
	if err != nil {
		return nil, err
	}
	private := slices.ContainsFunc(skill.Parts(), func(part *workflow.Skill) bool { return part.Input.HasSensitive() || part.Output.HasSensitive() })
	s := &subject{Skill: skill, definition: definition, steps: backendStepsOf(definition, ""), private: private}
	s.sampled = sync.OnceValue(func() engine.Request { return sampledRequest(s) })
	return s, nil
}

func backendStepsOf(definition *workflow.Workflow, prefix string) (steps []*backendStep) {
	nodes := definition.Program.Nodes
	for i, step := range definition.Steps {
		switch node := &nodes[i]; {
		case step.Skill == nil:
		case step.Skill.Inner != nil:
			steps = append(steps, backendStepsOf(step.Skill.Inner, prefix+node.ID+"/")...)
		case step.Skill.Executor.Kind != executor.Transform:
			found := &backendStep{path: prefix + node.ID, skill: step.Skill, node: node, source: step.At}
			if node.Parent != task.None && nodes[node.Parent].Fallback == i {
				found.primary = prefix + nodes[node.Parent].ID
			}
			steps = append(steps, found)
		}
	}
	return steps
}

func (s *subject) stepAt(path string) *backendStep {
	if i := slices.IndexFunc(s.steps, func(other *backendStep) bool { return other.path == path }); i >= 0 {
		return s.steps[i]
	}
	return nil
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
