package gate

import (
	"fmt"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// caseGates judge the cases that are critical, or have a threshold of their own.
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
			gates = append(gates, Gate{Rule: "critical_case", Case: c.ID, Source: c.Source, Status: status, Detail: detail})
		}
		if c.Pass != nil {
			var tally summary.Tally
			for repeat := range summary.OwnGateTrials(c, model.Definition, run.Repeat) {
				outcome := c.Score(row.Trial(repeat).Answer(), run.Neutral).Outcome
				tally.Count(outcome != golden.Error, outcome == golden.Correct)
			}
			own := accuracyLimit(c.Pass)
			gates = append(gates, Gate{Rule: "case_threshold", Case: c.ID, Source: c.Source, Status: own.judge(tally), Detail: own.describe(tally)})
		}
	}
	return gates
}
