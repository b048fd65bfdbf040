package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/skills"
)

// aboutOutcome matches the keys of a test case that say how it should go.
var aboutOutcome = lazy.Regexp(`(?i)expect|assert|output|result|return|contain|match|equal|check|verif|valid|` +
	`should|must|want|error|raise|throw|fail|status`)

func outputKeys() []string {
	return []string{"expected_output", "expected", "expect", "output", "expected_data"}
}

func errorKeys() []string { return []string{"expected_error", "expect_error", "error_contains"} }

// foreignExpectation reads what a case of test_cases.json expects. It takes the expected value for
// the data, unless that is a whole {status, data, error} result.
func (l *loader) foreignExpectation(node *document.Node, skill *skills.Skill) expectation {
	l.checkTestCaseKeys(node)
	expected, contains := l.oneOf(node, outputKeys()...), node.Get("output_contains")
	statuses, fails := []*document.Node{node.Get("expected_status")}, []*document.Node{node.Get("should_fail")}
	for _, key := range errorKeys() {
		fails = append(fails, node.Get(key))
	}
	if isWholeResult(expected, skill) {
		statuses, fails = append(statuses, expected.Get("status")), append(fails, expected.Get("error"))
		expected = expected.Get("data")
	}
	if expected != nil && (expected.Kind == document.Null || expected.Kind == document.Map && isEmpty(expected)) {
		expected = nil
	}
	e, stated := l.foreignEnding(node.At, statuses, fails)
	switch {
	case !stated && expected == nil && contains == nil:
		l.Warnings.Addf(node.At, "the case has no expected_output, so it checks only that the skill succeeds")
	case e.fails && e.errorText == "" && contains == nil && expected.Get("error") != nil && len(expected.Fields) == 1:
		e.errorText = l.errorText(expected.Get("error"))
	case e.fails && cmp.Or(expected, contains) != nil:
		l.problems.Addf(node.At,
			"a skill that fails has no output to compare; put the error's text under expected_error")
	case expected != nil:
		e.subset = new(l.value(expected))
	}
	if contains != nil && !e.fails {
		l.outputContains(&e, contains)
	}
	return e
}

// checkTestCaseKeys refuses a key that looks like a check, since ignoring it would pass a wrong result.
func (l *loader) checkTestCaseKeys(node *document.Node) {
	checks := slices.Concat(outputKeys(), errorKeys(), []string{"expected_status", "should_fail", "output_contains"})
	others := []string{
		"id", "name", "input", "inputs", "params", "tags", "description", "title", "note",
		"notes", "comment",
	}
	for _, field := range node.Fields {
		switch key := strings.ToLower(field.Key); {
		case slices.Contains(checks, key), slices.Contains(others, key):
		case aboutOutcome().MatchString(key) || problem.Misspelling(key, checks) != "":
			l.problems.Addf(field.At, "%s cannot be checked%s", field.Key, problem.Suggest(field.Key, checks))
		default:
			l.Warnings.Addf(field.At, "%s is ignored", field.Key)
		}
	}
}

// foreignEnding joins all that a case says of success and failure, and reports whether it says anything.
func (l *loader) foreignEnding(at problem.Position, statuses, fails []*document.Node) (e expectation, stated bool) {
	succeeds := false
	for _, status := range statuses {
		if status != nil && !isBlank(status) {
			failed := l.meansFailure(status)
			e.fails, succeeds = e.fails || failed, succeeds || !failed
		}
	}
	for _, given := range fails {
		switch {
		case given == nil:
		case isBlank(given) || strings.EqualFold(given.Text, "false"):
			stated = true
		default:
			text := l.errorText(given)
			if text != "" && e.errorText != "" && text != e.errorText {
				l.problems.Addf(given.At, "the case gives two texts for its error; keep one")
			}
			e.fails, e.errorText = true, cmp.Or(text, e.errorText)
		}
	}
	if e.fails && succeeds {
		l.problems.Addf(at, "the case expects both success and an error")
	} else if !e.fails {
		e.state, e.degraded = task.Done, new(false)
	}
	return e, stated || succeeds || e.fails
}

// errorText is what an expected error must say. It is empty for any error.
func (l *loader) errorText(node *document.Node) string {
	if message := node.Get("message"); message != nil && len(node.Fields) == 1 {
		node = message
	}
	if node.IsCollection() && !isEmpty(node) {
		l.problems.Addf(node.At,
			"only an error's message can be checked; give a part of it as text, or true for any error")
	}
	if isEmpty(node) || saysTruth(node, true) {
		return ""
	}
	return strings.TrimSpace(node.Text)
}

// outputContains takes a map for fields of the output, and a text or a list of texts for words in it.
func (l *loader) outputContains(e *expectation, node *document.Node) {
	switch {
	case isEmpty(node):
		l.problems.Addf(node.At, "output_contains is empty, so it would check nothing")
	case node.Kind == document.Map && e.subset != nil:
		l.problems.Addf(node.At,
			"expected_output and output_contains both check part of the output; "+
				"give the fields there or under output_contains, not both")
	case node.Kind == document.Map:
		e.subset = new(l.value(node))
	default:
		for _, item := range node.Entries() {
			if item.IsCollection() || isBlank(item) {
				l.problems.Addf(item.At, "output_contains must be a map, a text or a list of texts")
			}
			e.outputTexts = append(e.outputTexts, item.Text)
		}
	}
}

func isWholeResult(expected *document.Node, skill *skills.Skill) bool {
	if skill != nil && skill.Manifest != nil &&
		slices.Contains(schema.ShapeOf(skill.Manifest.OutputSchema).Fields(), "status") {
		return false // the status is the skill's own data
	}
	return expected.Get("status") != nil && slices.Contains([]string{"success", "error"},
		expected.Get("status").Text) &&
		!slices.ContainsFunc(expected.Fields,
			func(f document.Field) bool { return !slices.Contains([]string{"status", "data", "error"}, f.Key) })
}

// meansFailure refuses a status that it does not know: taken for a failure, it would pass a broken skill.
func (l *loader) meansFailure(status *document.Node) bool {
	successes, failures := []string{"success", "ok"}, []string{"error", "failed", "failure"}
	word, known := strings.ToLower(strings.TrimSpace(status.Text)), slices.Concat(successes, failures)
	if !slices.Contains(known, word) {
		l.problems.Addf(status.At, "unknown status %s%s", status.Quoted(), problem.Suggest(status.Text, known))
	}
	return slices.Contains(failures, word)
}
