package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// expectation is how a task should go. A nil or empty field expects nothing.
type expectation struct {
	at            problem.Position
	state         task.StateName
	fails         bool // it ends, or waits for a person, on a failure
	failure       wantedFailure
	errorText     string   // from another tool's file, so it is compared loosely
	outputTexts   []string // each stands somewhere in the output
	degraded      *bool
	subset, exact *any
	tolerance     float64
	checks        []*expr.Expr
	workflow      string
	steps         []string
	attempts      map[string]int
}

type wantedFailure struct {
	Step     string        `json:"step"`
	Kind     failure.Kind  `json:"kind"`
	Class    failure.Class `json:"class"`
	Contains string        `json:"contains"`
}

func (l *loader) expectation(node *document.Node, at problem.Position) expectation {
	var written struct {
		State     string           `json:"state"`
		Failure   *wantedFailure   `json:"failure"`
		Degraded  *bool            `json:"degraded"`
		Output    *document.Node   `json:"output"`
		Exact     *document.Node   `json:"output_exact"`
		Tolerance float64          `json:"tolerance"`
		Checks    []*document.Node `json:"check"`
		Workflow  string           `json:"workflow"`
		Steps     []string         `json:"steps"`
		Attempts  map[string]int   `json:"attempts"`
	}
	l.decode(node, &written)
	if node != nil {
		at = node.At
	}
	e := expectation{
		at: at, state: task.StateName(strings.ToUpper(written.State)), degraded: written.Degraded, tolerance: written.Tolerance,
		workflow: written.Workflow, steps: written.Steps, attempts: written.Attempts, fails: written.Failure != nil,
	}
	if e.fails {
		e.failure = *written.Failure
	} else {
		e.state = cmp.Or(e.state, task.Done)
	}
	if e.state == task.Done {
		e.degraded = cmp.Or(e.degraded, new(false)) // a degraded result passes only where the case says so
	}
	if states := []task.StateName{task.Done, task.Failed, task.Rejected, task.HumanApproval}; e.state != "" && !slices.Contains(states, e.state) {
		l.problems.Addf(at, "a case cannot end in the state %q%s", written.State, problem.Suggest(e.state, states))
	}
	if kind := e.failure.Kind; kind != "" && !slices.Contains(failure.Kinds(), kind) {
		l.problems.Addf(at, "unknown kind of failure %q%s", kind, problem.Suggest(kind, failure.Kinds()))
	}
	if class, classes := e.failure.Class, []failure.Class{failure.Engineering, failure.Model}; class != "" && !slices.Contains(classes, class) {
		l.problems.Addf(at, "unknown class of failure %q%s", class, problem.Suggest(class, classes))
	}
	if e.tolerance < 0 {
		l.problems.Addf(at, "tolerance cannot be negative")
	}
	l.refuseEmpty(node)
	if written.Output != nil {
		e.subset = new(l.value(written.Output))
	}
	if written.Exact != nil {
		e.exact = new(l.value(written.Exact))
	}
	for _, source := range written.Checks {
		e.checks = append(e.checks, l.check(source, "input", "output", "steps", "notices"))
	}
	return e
}

func (l *loader) check(source *document.Node, names ...string) *expr.Expr {
	check, err := expr.Compile(source.Text, names)
	if l.problems.Add(source.At, err); err == nil && len(check.Paths()) == 0 {
		l.problems.Addf(source.At, "check `%s` reads nothing of the task, so its answer never changes", check)
	}
	return check
}

// refuseEmpty finds the keys of an expectation that would check nothing. They are often slips of indentation.
func (l *loader) refuseEmpty(node *document.Node) {
	if node == nil {
		return
	}
	for _, field := range node.Fields {
		// An empty list of steps, an empty exact output and any failure are all things that a task can miss.
		mayBeEmpty := isAmong(field.Key, []string{"steps", "output_exact", "failure"}) ||
			isAmong(field.Key, []string{"output"}) && field.Value.Kind != document.Map
		if field.Value.Kind == document.Null || !mayBeEmpty && isEmpty(field.Value) {
			l.problems.Addf(field.Value.At, "%s is empty, so it would check nothing", field.Key)
		}
	}
	if tolerance := node.Get("tolerance"); tolerance != nil && firstKey(node, "output", "output_exact") == nil {
		l.problems.Addf(tolerance.At, "tolerance applies only to output and output_exact, and the case has neither")
	}
}

func isEmpty(node *document.Node) bool {
	return isBlank(node) || node.IsCollection() && len(node.Items)+len(node.Fields) == 0
}
