package drill

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
)

// mostLaterSteps bounds the search for a step whose failure sets an undo off.
const mostLaterSteps = 3

// failingLater varies a run in which an undo's step wrote, so that the task fails afterwards: at one of the last
// steps, or else once all have run. The latest failure comes first, since it undoes the most.
func failingLater(undo *backendStep, run *taskRun) (scenarios []scenario) {
	if run == nil {
		return nil
	}
	for _, step := range slices.Backward(run.trace.Steps) {
		if task.WrittenPath(step.ID) == undo.undoes || len(scenarios) == mostLaterSteps {
			break
		}
		if step.Skill != "" && step.Status == task.StepDone && step.Kind != engine.ItemStep {
			varied := run.scenario
			varied.failing = append(slices.Clone(run.failing), step.ID)
			scenarios = append(scenarios, varied)
		}
	}
	scenarios = append(scenarios, run.scenario)
	scenarios[len(scenarios)-1].failsAtEnd = true
	for i := range scenarios {
		scenarios[i].spared = append(slices.Clone(run.spared), undo.path)
	}
	return scenarios
}

// isUndo reports whether a path is that of an undo, or of a step within one.
func (s *subject) isUndo(path string) bool {
	return slices.ContainsFunc(s.levelsOf(path), func(l level) bool { return l.in.Program.IsUndo(l.node) })
}

// undoneRun returns a run in which the step that an undo takes back has written, or nil.
func undoneRun(undo *backendStep, reached map[*backendStep]*taskRun, steps []*backendStep) *taskRun {
	for _, at := range steps {
		if run := reached[at]; run != nil && isWithin(at.path, undo.undoes) {
			return run
		}
	}
	return nil
}
