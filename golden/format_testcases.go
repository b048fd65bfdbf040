package golden

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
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

// foreignExpectation takes the expected value for the data, unless it is a whole {status, data, error} result.
func (l *loader) foreignExpectation(node *document.Node, skill *skills.Skill) expectation {
	expected := firstKey(node, "expected_output", "expected", "expect", "output", "expected_data")
	status, fails := node.Get("expected_status"), firstKey(node, "expected_error", "expect_error", "should_fail")
	if expected == nil && status == nil && fails == nil {
		l.Warnings.Addf(node.At, "the case has no expected_output, so it checks only that the skill succeeds")
	}
	if isWholeResult(expected, skill) {
		status, expected = expected.Get("status"), expected.Get("data")
	}
	for _, field := range node.Fields {
		known := []string{"expected_output", "expected", "expect", "expected_data", "expected_status", "expected_error", "expect_error"}
		if key := strings.ToLower(field.Key); (strings.HasPrefix(key, "expect") || strings.HasPrefix(key, "assert")) && !slices.Contains(known, key) {
			// Ignoring it, as other unknown keys are, would pass a case that checks nothing.
			l.problems.Addf(field.At, "%s cannot be checked%s", field.Key, problem.Suggest(field.Key, known))
		}
	}
	if l.meansFailure(status) || fails != nil && !isBlank(fails) && !strings.EqualFold(fails.Text, "false") {
		return expectation{fails: true}
	}
	e := expectation{state: task.Done, degraded: new(false)}
	if expected != nil && expected.Kind != document.Null {
		e.subset = new(l.value(expected))
	}
	return e
}

func isWholeResult(expected *document.Node, skill *skills.Skill) bool {
	if skill != nil && skill.Manifest != nil && slices.Contains(schema.ShapeOf(skill.Manifest.OutputSchema).Fields(), "status") {
		return false // the status is the skill's own data
	}
	return expected.Get("status") != nil && slices.Contains([]string{"success", "error"}, expected.Get("status").Text) &&
		!slices.ContainsFunc(expected.Fields, func(f document.Field) bool { return !slices.Contains([]string{"status", "data", "error"}, f.Key) })
}

// meansFailure refuses a status that it does not know: taken for a failure, it would pass a broken skill.
func (l *loader) meansFailure(status *document.Node) bool {
	if status == nil || isBlank(status) {
		return false
	}
	successes, failures := []string{"success", "ok"}, []string{"error", "failed", "failure"}
	word, known := strings.ToLower(strings.TrimSpace(status.Text)), slices.Concat(successes, failures)
	if !slices.Contains(known, word) {
		l.problems.Addf(status.At, "unknown status %q%s", status.Text, problem.Suggest(status.Text, known))
	}
	return slices.Contains(failures, word)
}
