package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func firstKey(node *document.Node, keys ...string) *document.Node {
	for _, key := range keys {
		if value := node.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// testCases reads a skill's test_cases.json, whose keys vary from project to project.
func (l *loader) testCases(root *document.Node) error {
	list := cmp.Or(firstKey(root, "test_cases", "cases", "tests"), root)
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
	input := firstKey(node, "input", "inputs", "params")
	if input == nil || input.Kind != document.Map {
		l.problems.Addf(node.At, "a test case needs an input that is a map")
		return
	}
	t := l.newTask(node, taskDefaults{})
	l.taskInput(t, input)
	t.lenient, t.expect = true, l.foreignExpectation(node)
	t.Hash = digest(t.Target+canonical(node), idLength)
	c := Case{Source: node.At, Task: t}
	if name := firstKey(node, "id", "name"); name != nil {
		c.ID = strings.TrimSpace(name.Text)
	}
	if tags := node.Get("tags"); tags != nil {
		l.problems = append(l.problems, document.Decode(tags, &c.Tags)...)
	}
	l.addTask(c, canonical(input), len(l.problems) == before)
}

// foreignExpectation takes the expected value for the data, unless it is a whole {status, data, error} result.
func (l *loader) foreignExpectation(node *document.Node) expectation {
	expected := firstKey(node, "expected_output", "expected", "expect", "output", "expected_data")
	status, fails := node.Get("expected_status"), firstKey(node, "expected_error", "expect_error", "should_fail")
	if given := expected.Get("status"); given != nil && slices.Contains([]string{"success", "error"}, given.Text) &&
		!slices.ContainsFunc(expected.Fields, func(f document.Field) bool { return !slices.Contains([]string{"status", "data", "error"}, f.Key) }) {
		status, expected = given, expected.Get("data")
	}
	for _, field := range node.Fields {
		known := []string{"expected_output", "expected", "expect", "expected_data", "expected_status", "expected_error", "expect_error"}
		if key := strings.ToLower(field.Key); (strings.HasPrefix(key, "expect") || strings.HasPrefix(key, "assert")) && !slices.Contains(known, key) {
			// Ignoring it, as other unknown keys are, would pass a case that checks nothing.
			l.problems.Addf(field.At, "%s cannot be checked%s", field.Key, problem.Suggest(field.Key, known))
		}
	}
	if status != nil && !slices.Contains([]string{"success", "ok"}, strings.ToLower(status.Text)) ||
		fails != nil && fails.Kind != document.Null && fails.Text != "false" {
		return expectation{fails: true}
	}
	e := expectation{state: task.Done, degraded: new(false)}
	if expected != nil && expected.Kind != document.Null {
		e.subset = new(l.value(expected))
	}
	return e
}
