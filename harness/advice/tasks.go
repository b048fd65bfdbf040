package advice

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// fewestTasks is lower than fewestCases: a task names its cause, where a routing miss only hints at one.
const fewestTasks = 2

var (
	brokenRule = regexp.MustCompile("(?s)the rule `(.+)` (?:does not hold|cannot be evaluated)")
	faultyPath = regexp.MustCompile(`(?:^|: )(/[^\s:]+): |missing properties: '([^']+)'`)
	listIndex  = regexp.MustCompile(`/\d+\b`)
)

// cause is what failed cases must share.
type cause struct {
	skill   string
	pattern Pattern
	what    string
	try     string
}

func ofTasks(model *summary.Model) (requests []Request) {
	ran, found := map[string]int{}, map[cause]*Request{}
	for i := range model.Results {
		result := &model.Results[i]
		if !result.Executes() || !result.Tally.Passes() && !result.Tally.Fails() {
			continue
		}
		users := result.Task.Uses
		if trial := result.Miss; result.Tally.Fails() && trial.Task != nil {
			if report := unexpected(trial.Task, result.Detail); report != nil {
				why := causeOf(report, trial.Task.Workflow)
				if found[why] == nil {
					found[why] = &Request{Skill: why.skill, Pattern: why.pattern, Try: why.try}
				}
				found[why].add(Quote{Case: result.ID, Source: result.Source, Input: result.Input, Detail: report.Message})
				if !slices.Contains(users, why.skill) { // a planner chose it
					users = append(slices.Clone(users), why.skill)
				}
			}
		}
		for _, name := range users {
			ran[name]++
		}
	}
	for why, request := range found {
		if request.Cases >= fewestTasks {
			request.Of = ran[why.skill]
			request.Summary = fmt.Sprintf("%d of the %d cases that use it failed on %s", request.Cases, request.Of, why.what)
			requests = append(requests, *request)
		}
	}
	return requests
}

// unexpected returns the failure that the mismatches complain of, unless the case scripted it or it was an outage.
func unexpected(trace *engine.Trace, mismatches string) *task.Report {
	var reports []task.Report
	if trace.Failure != nil {
		reports = append(reports, *trace.Failure)
	}
	if asked := trace.Question; asked != nil && asked.Failure != nil {
		reports = append(reports, task.Report{Step: asked.Step, Skill: asked.Skill, Failure: *asked.Failure})
	}
	for _, attempt := range slices.Backward(trace.Attempts) {
		if attempt.Failure != nil {
			reports = append(reports, task.Report{Step: attempt.Step, Skill: attempt.Skill, Failure: *attempt.Failure})
		}
	}
	for _, report := range reports {
		excused := slices.ContainsFunc(trace.Attempts, func(a engine.Attempt) bool {
			return a.Step == report.Step && (a.Backend == engine.ScriptBackend || a.Outage())
		})
		if !excused && report.Skill != "" && report.Kind != failure.Denied && strings.Contains(mismatches, report.Message) {
			return &report
		}
	}
	return nil
}

func causeOf(report *task.Report, workflow string) cause {
	if rule := brokenRule.FindStringSubmatch(report.Message); rule != nil {
		return cause{report.Skill, BusinessRule, "the rule " + rule[1], "Handle the inputs of these cases so that the rule holds. If their results are right, loosen the rule in validation_rules."}
	}
	field := ""
	if match := faultyPath.FindStringSubmatch(report.Message); match != nil {
		field = listIndex.ReplaceAllString(cmp.Or(match[1], "/"+match[2]), "/*")
	}
	switch {
	case report.Kind == failure.InvalidOutput && field != "":
		return cause{report.Skill, SchemaField, "the output field " + field, "Return " + field + " as output_schema declares it, or change the schema if the field has changed."}
	case report.Kind == failure.InvalidInput && field != "":
		return cause{report.Skill, SchemaField, "the input field " + field, "Give " + field + " a default or a wider type in input_schema, or correct what its callers send."}
	case report.Kind == failure.BadReference: // the step is written in the workflow
		return cause{cmp.Or(workflow, report.Skill), FailureKind, "bad_reference in step " + report.Step, "Correct the step's inputs, or have the step before it always return what they read."}
	}
	try := "Run one of the cases with --id and --verbose, and handle its input"
	if advice := report.Advice(); advice != "" && report.Kind != failure.Crashed {
		try = strings.ToUpper(advice[:1]) + advice[1:]
	}
	return cause{report.Skill, FailureKind, string(report.Kind), strings.TrimSuffix(try, ".") + "."}
}
