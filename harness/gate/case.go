package gate

import (
	"fmt"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// caseGates judge the cases that are critical, have a threshold of their own, or run a skill or workflow.
func caseGates(run *record.Run, model *summary.Model) []Gate {
	var gates []Gate
	for i := range model.Rows {
		row, result := &model.Rows[i], &model.Results[i]
		c := row.Case
		if c.Critical {
			status := decide(func(errorsAreGood bool) bool { return result.Tally.Resolve(errorsAreGood).Passes() })
			detail := fmt.Sprintf("%d of %d trials correct", result.Correct, result.Trials)
			if result.Got != "" {
				detail += ", got " + result.Got
			}
			if result.Kind == summary.WrongArguments {
				detail += "; " + result.Detail
			}
			gates = append(gates, Gate{Rule: "critical_case", Case: c.ID, Source: c.Source, Status: status, Detail: detail})
		}
		if threshold := summary.OwnThreshold(c, model.Definition); threshold != nil {
			gates = append(gates, ownGate(run, model, row, accuracyLimit(threshold)))
		}
	}
	return gates
}

func taskRule(kind golden.Kind) string { return string(kind) + "_case" }

// OfTask reports whether the gate is that of one skill or workflow case.
func (g Gate) OfTask() bool {
	return g.Rule == taskRule(golden.SkillCase) || g.Rule == taskRule(golden.WorkflowCase)
}

func ownGate(run *record.Run, model *summary.Model, row *summary.Row, own limit) Gate {
	c := row.Case
	var tally summary.Tally
	var why string
	for repeat := range summary.OwnGateTrials(c, model.Definition, run.Repeat) {
		trial := row.Trial(repeat)
		score := c.Score(trial.Answer(), run.Neutral)
		tally.Count(score.Outcome != golden.Error, score.Passed())
		// The first real miss says most, and failing that, an error.
		if trial != nil && ((score.Outcome == golden.Wrong || score.Arguments == golden.Wrong) && tally.Bad == 1 || score.Outcome == golden.Error && why == "") {
			_, why = summary.Describe(trial, score)
		}
	}
	g := Gate{Rule: "case_threshold", Case: c.ID, Source: c.Source, Status: own.judge(tally), Detail: own.describe(tally)}
	if c.Task == nil {
		if c.Arguments != nil && why != "" {
			g.Detail += "; " + why
		}
		return g
	}
	if g.Rule = taskRule(c.Kind()); why != "" && tally.Planned() == 1 {
		g.Detail = why
	} else if why != "" {
		g.Detail += "; " + why
	}
	return g
}
