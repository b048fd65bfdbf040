package advice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

var (
	brokenRule = lazy.Regexp("(?s)the rule `(.+)` (?:does not hold|cannot be evaluated)")
	faultyPath = lazy.Regexp(`(?:^|: )(/[^\s:]+): |missing properties: '([^']+)'`)
	listIndex  = lazy.Regexp(`/\d+\b`)
)

func ofTasks(model *summary.Model) []Request {
	counts := newTally()
	for i := range model.Results {
		result := &model.Results[i]
		if !result.Executes() || !result.Tally.Passes() && !result.Tally.Fails() {
			continue
		}
		why, quote := cause{}, Quote{Case: result.ID, Source: result.Source, Input: result.Input}
		if trial := result.Miss; result.Tally.Fails() && trial.Task != nil {
			if report := unexpected(trial.Task, result.Detail); report != nil {
				why, quote.Detail = causeOf(report, trial.Task.Workflow), report.Message
			}
		}
		counts.add(result.Task.Uses, why, quote)
	}
	return counts.requests("%d of the %d cases that use it failed on %s")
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
	if rule := brokenRule().FindStringSubmatch(report.Message); rule != nil {
		return cause{
			skill: report.Skill, pattern: BusinessRule, what: "the rule " + rule[1],
			try: "Handle the inputs of these cases so that the rule holds. " +
				"If their results are right, loosen the rule in validation_rules.",
		}
	}
	field := ""
	if match := faultyPath().FindStringSubmatch(report.Message); match != nil {
		field = listIndex().ReplaceAllString(cmp.Or(match[1], "/"+match[2]), "/*")
	}
	switch {
	case report.Kind == failure.InvalidOutput && field != "":
		return cause{
			skill: report.Skill, pattern: SchemaField, what: "the output field " + field,
			try: "Return " + field + " as output_schema declares it, or change the schema if the field has changed.",
		}
	case report.Kind == failure.InvalidInput && field != "":
		return cause{
			skill: report.Skill, pattern: SchemaField, what: "the input field " + field,
			try: "Give " + field + " a default or a wider type in input_schema, or correct what its callers send.",
		}
	case report.Kind == failure.BadReference: // the step is written in the workflow
		return cause{
			skill: cmp.Or(workflow, report.Skill), pattern: FailureKind, what: "bad_reference in step " + report.Step,
			try: "Correct the step's inputs, or have the step before it always return what they read.",
		}
	}
	try := "Run one of the cases with --id and --verbose, and handle its input"
	if advice := report.Advice(); advice != "" && report.Kind != failure.Crashed {
		try = strings.ToUpper(advice[:1]) + advice[1:]
	}
	return cause{
		skill: report.Skill, pattern: FailureKind, what: string(report.Kind),
		try: strings.TrimSuffix(try, ".") + ".",
	}
}
