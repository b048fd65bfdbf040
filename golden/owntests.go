package golden

import (
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

// OwnTests returns a skill case for each test that comes with a skill, such as a tests/test_*.py.
// Each runs in a library where that test stands in for the skill.
func OwnTests(library *workflow.Library) (cases []Case) {
	for _, name := range library.Catalogue.Names() {
		skill := library.Find(name)
		for _, runner := range executor.OwnTests(skill.Skill, skill.Executor) {
			test := runner.Manifest.OwnTest
			title := strings.TrimSpace(test.File + " " + test.Start)
			t := &Task{
				Kind: SkillCase, Target: name, Hash: digest(title, idLength),
				Uses: []string{name}, Depends: skill.Content(),
				request: engine.Request{Name: name, Alone: true}, expect: expectation{state: task.Done},
			}
			// The error is about workflows that use the skill, and those are not run from this library.
			t.library, _ = library.With(map[string][]*workflow.Skill{name: {{Skill: runner}}})
			cases = append(cases, Case{ID: name + ":" + title, Source: runner.Manifest.Source, Task: t})
		}
	}
	return cases
}
