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
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// Mismatches lists how a task differed from what the case expects, with sensitive values masked.
func (r *TaskTrial) Mismatches(t *engine.Task, trace *engine.Trace) []string {
	e := &r.expect
	found := e.ending(t, trace)
	if len(found) == 0 {
		found = r.wrongFailure(t, trace)
	}
	if len(found) == 0 { // after a wrong ending, the rest would only repeat it
		found = slices.Concat(e.course(trace), r.output(t, trace), e.unmetChecks(t, trace, r.request.Input))
		for _, approval := range r.approvals {
			if r.decided[approval.name] < len(approval.answers) {
				found = append(found, fmt.Sprintf("step %s: nobody was asked to %s", approval.name, approval.answers[r.decided[approval.name]].Answer))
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

func (e *expectation) misrouted(trace *engine.Trace) bool {
	return e.workflow != "" && trace.Workflow != e.workflow
}

func skillAt(trace *engine.Trace, id string) string {
	for _, step := range trace.Steps {
		if step.ID == id {
			return step.Skill
		}
	}
	return ""
}

func (e *expectation) ending(t *engine.Task, trace *engine.Trace) []string {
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
	case e.misrouted(trace):
		return []string{fmt.Sprintf("%s was chosen; expected %s; %s", cmp.Or(trace.Workflow, "nothing that could start"), e.workflow, ending)}
	case e.state != "" && trace.State != e.state:
		return []string{fmt.Sprintf("%s; expected %s", ending, e.state)}
	case e.fails && why == nil:
		return []string{ending + "; expected a failure"}
	case e.fails && (want.Step != "" && !slices.Contains(spellings(step, skillAt(trace, step)), want.Step) || cmp.Or(want.Kind, why.Kind) != why.Kind || cmp.Or(want.Class, why.Class) != why.Class || !t.Says(why.Message, want.Contains)):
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
		for _, name := range spellings(step.ID, step.Skill) {
			attempts[name] += step.Attempts
		}
		if (step.Kind == task.SkillNode || step.Kind == task.ApprovalNode) && step.Status != task.StepSkipped && !strings.Contains(step.ID, "/") {
			taken = append(taken, step.ID)
			if trace.Workflow == "plan" {
				taken[len(taken)-1] = step.Skill // a model names its steps as it likes
			}
		}
	}
	if e.steps != nil && !slices.Equal(taken, e.steps) {
		found = append(found, fmt.Sprintf("the steps taken were %v; expected %v", taken, e.steps))
	}
	for _, step := range slices.Sorted(maps.Keys(e.attempts)) {
		if attempts[step] != e.attempts[step] {
			found = append(found, fmt.Sprintf("step %s: %s; expected %d", step, phrase.Plural(attempts[step], "attempt"), e.attempts[step]))
		}
	}
	return found
}

func (r *TaskTrial) output(t *engine.Task, trace *engine.Trace) []string {
	var found []string
	e := &r.expect
	for i, text := range e.outputTexts {
		if !holdsText(t.Output(), text) { // it is not quoted, since it may be a sensitive value
			found = append(found, fmt.Sprintf("the output lacks text %d of output_contains", i+1))
		}
	}
	for _, wanted := range []*any{e.subset, e.exact} {
		if wanted == nil {
			continue
		}
		// A difference is quoted only if it reads the same with both sides masked, since a quotation
		// may be cut short, and the expected value of a sensitive field is sensitive too.
		quotable := jsonvalue.Diff(r.masked(*wanted), trace.Output, wanted == e.subset, e.tolerance)
		for _, difference := range jsonvalue.Diff(*wanted, t.Output(), wanted == e.subset, e.tolerance) {
			origin := t.Origin(difference)
			if !slices.Contains(quotable, difference) {
				path, _, _ := strings.Cut(difference, "want ")
				difference = path + "differs in a sensitive value"
			}
			found = append(found, "output "+difference+origin)
		}
	}
	return found
}

// holdsText looks in every key and value, at any depth.
func holdsText(value any, text string) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if strings.Contains(key, text) || holdsText(field, text) {
				return true
			}
		}
		return false
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return holdsText(item, text) })
	default:
		return strings.Contains(jsonvalue.Text(value), text)
	}
}

func (t *Task) masked(wanted any) any {
	for _, output := range t.outputs {
		wanted = output.Mask(wanted)
	}
	return wanted
}

func (e *expectation) unmetChecks(t *engine.Task, trace *engine.Trace, input map[string]any) []string {
	var found []string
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
