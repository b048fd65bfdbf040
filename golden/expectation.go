package golden

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// expectation is how a task should go. A nil or empty field expects nothing.
type expectation struct {
	at            problem.Position
	state         task.StateName
	fails         bool // it ends, or waits for a person, on a failure
	failure       wantedFailure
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
	l.problems = append(l.problems, document.Decode(node, &written)...)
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
		l.problems.Addf(at, "a case cannot end in the state %q%s", written.State, problem.Suggest(written.State, names(states)))
	}
	if kind := e.failure.Kind; kind != "" && !slices.Contains(failure.Kinds(), kind) {
		l.problems.Addf(at, "unknown kind of failure %q%s", kind, problem.Suggest(string(kind), names(failure.Kinds())))
	}
	if written.Output != nil {
		e.subset = new(l.value(written.Output))
	}
	if written.Exact != nil {
		e.exact = new(l.value(written.Exact))
	}
	for _, source := range written.Checks {
		check, err := expr.Compile(source.Text, []string{"input", "output", "steps", "notices"})
		l.problems.Add(source.At, err)
		e.checks = append(e.checks, check)
	}
	return e
}

// Mismatches lists how a task differed from what the case expects, with sensitive values masked.
func (p *Performance) Mismatches(t *engine.Task, trace *engine.Trace) []string {
	e := &p.expect
	found := e.ending(trace)
	if len(found) == 0 { // after a wrong ending, the rest would only repeat it
		found = slices.Concat(e.course(trace), e.result(t, trace, p.request.Input))
		for _, approval := range p.approvals {
			if p.decided[approval.name] < len(approval.answers) {
				found = append(found, fmt.Sprintf("step %s: nobody was asked to %s", approval.name, approval.answers[p.decided[approval.name]].Answer))
			}
		}
	}
	for i := range found {
		found[i] = t.Mask(found[i])
	}
	return found
}

// failureOf is the failure on which a task ended, or waits for a person.
func failureOf(trace *engine.Trace) (step string, why *failure.Failure) {
	switch {
	case trace.Failure != nil:
		return trace.Failure.Step, &trace.Failure.Failure
	case trace.Question != nil:
		return trace.Question.Step, trace.Question.Failure
	default:
		return "", nil
	}
}

func (e *expectation) ending(trace *engine.Trace) []string {
	step, why := failureOf(trace)
	ending := "the task is " + string(trace.State)
	if step != "" {
		ending += " at step " + step
	}
	if why != nil {
		ending += " (" + why.String() + ")"
	}
	want := e.failure
	switch {
	case e.state != "" && trace.State != e.state:
		return []string{fmt.Sprintf("%s; expected %s", ending, e.state)}
	case e.fails && why == nil:
		return []string{ending + "; expected a failure"}
	case e.fails && (cmp.Or(want.Step, step) != step || cmp.Or(want.Kind, why.Kind) != why.Kind || cmp.Or(want.Class, why.Class) != why.Class || !strings.Contains(why.Message, want.Contains)):
		wanted := slices.DeleteFunc([]string{want.Step, string(want.Kind), string(want.Class), want.Contains}, func(part string) bool { return part == "" })
		return []string{fmt.Sprintf("%s, a fault of the %s; expected %s", ending, why.Class, strings.Join(wanted, ", "))}
	case e.degraded != nil && *e.degraded && !trace.Degraded:
		return []string{"the result is whole; expected it degraded"}
	case e.degraded != nil && !*e.degraded && trace.Degraded:
		return []string{fmt.Sprintf("the result is degraded: step %s: %s", trace.Notices[0].Step, trace.Notices[0].Message)}
	}
	return nil
}

// course checks which steps were taken: the workflow's own skills and approvals that were not skipped.
func (e *expectation) course(trace *engine.Trace) []string {
	var found, taken []string
	attempts := map[string]int{}
	for _, step := range trace.Steps {
		attempts[step.ID] = step.Attempts
		if (step.Kind == task.SkillNode || step.Kind == task.ApprovalNode) && step.Status != task.StepSkipped && !strings.Contains(step.ID, "/") {
			taken = append(taken, step.ID)
			if trace.Workflow == "plan" {
				taken[len(taken)-1] = step.Skill // a model names its steps as it likes
			}
		}
	}
	if e.workflow != "" && trace.Workflow != e.workflow {
		found = append(found, fmt.Sprintf("%s was chosen; expected %s", trace.Workflow, e.workflow))
	}
	if e.steps != nil && !slices.Equal(taken, e.steps) {
		found = append(found, fmt.Sprintf("the steps taken were %v; expected %v", taken, e.steps))
	}
	for _, step := range slices.Sorted(maps.Keys(e.attempts)) {
		if attempts[step] != e.attempts[step] {
			found = append(found, fmt.Sprintf("step %s: %d attempts; expected %d", step, attempts[step], e.attempts[step]))
		}
	}
	return found
}

func (e *expectation) result(t *engine.Task, trace *engine.Trace, input map[string]any) []string {
	var found []string
	for _, wanted := range []*any{e.subset, e.exact} {
		if wanted == nil {
			continue
		}
		for _, difference := range jsonvalue.Diff(*wanted, t.Output(), wanted == e.subset, e.tolerance) {
			found = append(found, "output "+difference+t.Origin(difference))
		}
	}
	scope := func(name string) (any, bool) {
		switch name {
		case "input":
			return input, true
		case "output":
			return t.Output(), true
		case "steps":
			return t.Results(), true
		default:
			notices := []any{}
			for _, notice := range trace.Notices {
				notices = append(notices, notice.Step+": "+notice.Message)
			}
			return notices, true
		}
	}
	for _, check := range e.checks {
		if holds, err := check.Bool(scope); err != nil {
			found = append(found, fmt.Sprintf("check `%s`: %v", check, err))
		} else if !holds {
			found = append(found, fmt.Sprintf("check `%s` does not hold%s", check, origins(t, check)))
		}
	}
	return found
}

// origins names the steps behind the first output field that a check reads.
func origins(t *engine.Task, check *expr.Expr) string {
	for _, path := range check.Paths() {
		if path[0] == "output" {
			return t.Origin(strings.Join(path[1:], "."))
		}
	}
	return ""
}

// Trouble returns the outage, if any, that keeps a trial from being evidence either way: a real
// backend or a model gave a step no answer, and the case did not ask for just that.
func (p *Performance) Trouble(trace *engine.Trace) *engine.Attempt {
	last := map[string]int{}
	for i, attempt := range trace.Attempts {
		last[attempt.Step] = i
	}
	for i := range trace.Attempts {
		attempt := &trace.Attempts[i]
		if why := attempt.Failure; why != nil && last[attempt.Step] == i && why.Kind != p.expect.failure.Kind && attempt.Outage() {
			return attempt
		}
	}
	return nil
}
