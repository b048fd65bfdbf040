package gate

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// caseGates judge the cases that are critical, have a threshold of their own, or run a skill or workflow.
func caseGates(model *summary.Model) []Gate {
	var gates []Gate
	for i := range model.Rows {
		row, result := &model.Rows[i], &model.Results[i]
		c := row.Case
		if c.Kind() == golden.DrillCase {
			gates = append(gates, drillGate(c, row.Trial(0)))
			continue
		}
		if c.Critical {
			status := decide(func(errorsAreGood bool) bool { return result.Tally.Resolve(errorsAreGood).Passes() })
			detail := fmt.Sprintf("%d of %d trials correct", result.Correct, result.Trials)
			if result.Got != "" {
				detail += ", got " + result.Got
			} else if result.Errors > 0 {
				detail += fmt.Sprintf(", %d with no answer", result.Errors)
			}
			if c.Routes() && explains(result.Miss) {
				detail += "; " + result.Detail
			}
			gates = append(gates, Gate{Rule: "critical_case", Case: c.ID, Source: c.Source, Status: status, Detail: detail})
		}
		if threshold := model.Schedule.OwnThreshold(c); threshold != nil {
			gates = append(gates, ownGate(model, row, limit{Threshold: *threshold}))
		}
	}
	return gates
}

func taskRule(kind golden.Kind) string { return string(kind) + "_case" }

// OfTask reports whether the gate is that of one skill or workflow case.
func (g Gate) OfTask() bool {
	return g.Rule == taskRule(golden.SkillCase) || g.Rule == taskRule(golden.WorkflowCase) || g.Rule == taskRule(golden.AgentCase)
}

// explains reports whether a trial missed for a reason that the skills which fired do not show.
func explains(trial *record.Trial) bool {
	return trial.Answered() && !trial.Passed() && !grade.OfChoice(trial.Scores.Missed().Name)
}

func ownGate(model *summary.Model, row *summary.Row, own limit) Gate {
	c := row.Case
	trials := row.First(model.Schedule.Trials(c))
	tally := summary.TallyOf(trials, nil, "")
	g := Gate{Rule: "case_threshold", Case: c.ID, Source: c.Source, Status: own.judge(tally), Detail: own.describe(tally)}
	// Once a baseline has a noisy case, the paired test takes the place of its default threshold.
	g.excusable = model.Definition.Noisy && c.NeedsModel() && c.Pass == nil && !c.Critical
	g.share = tally.Resolve(true).Share()
	// The first real miss says most, and failing that, an error.
	var why string
	if i := slices.IndexFunc(trials, explains); i >= 0 {
		why = trials[i].Scores.Missed().Why
	} else if i := slices.IndexFunc(trials, func(t *record.Trial) bool { return t != nil && !t.Answered() }); i >= 0 && !c.Routes() {
		why = trials[i].Error
	}
	if !c.Routes() {
		g.Rule = taskRule(c.Kind())
	}
	if why != "" && len(trials) == 1 && !c.Routes() {
		g.Detail = why
	} else if why != "" {
		g.Detail += "; " + why
	}
	return g
}

// CaseStatus is how one case went on one target. Every report takes it from here.
type CaseStatus struct {
	// Status is that of the case's own gate. Without one, a majority of its trials decides.
	Status Status
	Gate   *Gate // the worst of its own gates, or nil
}

// Case returns the status of a target's result.
func (v Verdict) Case(model string, result *summary.Result) CaseStatus {
	switch own, gated := v.caseGates[[2]string{model, result.ID}]; {
	case gated:
		return CaseStatus{Status: own.Status, Gate: own}
	case result.Tally.Passes():
		return CaseStatus{Status: Pass}
	case result.Tally.Fails():
		return CaseStatus{Status: Fail}
	default:
		return CaseStatus{Status: Inconclusive}
	}
}
