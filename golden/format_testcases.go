package golden

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

func isTestCases(root *document.Node) bool { return isExecutionTests(filepath.Base(root.At.Path)) }

func firstKey(node *document.Node, keys ...string) *document.Node {
	for _, key := range keys {
		if value := node.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// oneOf is firstKey for keys that mean the same. It refuses a second, which would be dropped.
func (l *loader) oneOf(node *document.Node, keys ...string) (found *document.Node) {
	first := ""
	for _, key := range keys {
		switch value := node.Get(key); {
		case value == nil || value.Kind == document.Null:
		case found == nil:
			found, first = value, key
		default:
			l.problems.Addf(value.At, "give %s or %s, not both", first, key)
		}
	}
	return found
}

// routedOnlyOwner returns the skill whose folder holds a file, if that skill cannot be executed.
func (l *loader) routedOnlyOwner(path string) *skills.Skill {
	owner, _ := l.search.folders.owner(path)
	if skill := l.labels.catalogue.Find(owner); skill != nil {
		if spec, mistakes := executor.Parse(skill); spec == nil && len(mistakes) == 0 {
			return skill
		}
	}
	return nil
}

// testCases reads a skill's test_cases.json, whose keys vary from project to project.
func (l *loader) testCases(root *document.Node) error {
	list := cmp.Or(l.oneOf(root, "test_cases", "cases", "tests"), root)
	if list.Kind != document.List {
		return problem.New(root.At, `test_cases.json holds a list of cases, bare or under "test_cases"`)
	}
	for _, node := range list.Items {
		l.testCase(node)
	}
	return nil
}

func (l *loader) testCase(node *document.Node) {
	before := len(l.problems)
	input := l.oneOf(node, "input", "inputs", "params")
	if input == nil || input.Kind != document.Map {
		l.problems.Addf(node.At, "a test case needs an input that is a map")
		return
	}
	t := l.newTask(node, taskDefaults{})
	l.taskInput(t, input)
	t.expect = l.foreignExpectation(node, l.labels.catalogue.Find(t.Target))
	t.Hash = digest(t.Target+canonical(node), idLength)
	c := Case{Source: node.At, Task: t}
	if name := firstKey(node, "id", "name"); name != nil {
		c.ID = strings.TrimSpace(name.Text)
	}
	if tags := node.Get("tags"); tags != nil {
		l.decode(tags, &c.Tags)
	}
	l.addTask(c, canonical(input), len(l.problems) == before)
}
