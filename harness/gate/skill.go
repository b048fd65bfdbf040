package gate

import (
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
)

const (
	// skillLevel bounds the chance that any skill of a model fails while all are at their thresholds.
	skillLevel = 0.05
	// A skill that is wrong on every one of so many cases is broken, whatever the test says.
	fewestForCollapse = 3
)

type skillCheck struct {
	skill, rule string
	limit       limit
	group       summary.Group
	exact       bool
}

// skillGates fail only a skill that is clearly broken, unless the user set a floor for each:
// an exact floor on each of many noisy skills would fail about half of all unchanged runs.
func skillGates(run *record.Run, model *summary.Model, compared *compare.Model) []Gate {
	accuracy, triggers := accuracyLimit(run.Gates.MinAccuracy), falseTriggerLimit(run.Gates.MaxFalseTrigger)
	floor := run.Gates.MinSkillAccuracy
	if floor != nil {
		accuracy = accuracyLimit(floor)
	}
	var checks []skillCheck
	for _, skill := range model.Skills {
		for _, check := range []skillCheck{
			{skill.Name, "skill_accuracy", accuracy, skill.Positives, floor != nil},
			{skill.Name, "skill_false_triggers", triggers, skill.Forbidden, false},
			{skill.Name, "skill_false_triggers_on_no_skill", triggers, skill.Unasked, false},
			{skill.Name, "skill_arguments", argumentLimit(run.Gates.MinArguments), skill.Arguments, false},
		} {
			if check.group.Cases > 0 {
				checks = append(checks, check)
			}
		}
	}
	// Where the baseline has something to say about a skill, the regression gate decides instead.
	type testKey struct {
		skill   string
		measure compare.Measure
	}
	paired := map[testKey]int{}
	for i := 0; compared != nil && i < len(compared.Tests); i++ {
		paired[testKey{compared.Tests[i].Skill, compared.Tests[i].Measure}] += compared.Tests[i].Cases
	}
	gates := make([]Gate, len(checks))
	for i, check := range checks {
		status := check.limit.judge(check.group.Tally)
		if !check.exact {
			status = Pass
			if !speaksFor(paired[testKey{check.skill, check.limit.measure}], check.group) {
				status = decide(func(errorsAreGood bool) bool {
					return !check.broken(errorsAreGood, skillLevel/float64(len(checks)))
				})
			}
			if status == Pass && check.limit.missed(check.group.Tally) {
				status = Warn
			}
		}
		gates[i] = Gate{Rule: check.rule, Skill: check.skill, Status: status, Detail: check.limit.describe(check.group.Tally)}
	}
	return gates
}

func (c skillCheck) broken(errorsAreGood bool, level float64) bool {
	tally, badCases := c.group.Resolve(errorsAreGood), c.group.MaybeBad
	if errorsAreGood {
		badCases = c.group.SurelyBad
	}
	if c.limit.met(tally) {
		return false
	}
	if c.group.Cases >= fewestForCollapse && badCases == c.group.Cases {
		return true
	}
	required := c.limit.Float()
	if c.limit.measure == compare.FalseTriggers {
		required = 1 - required
	}
	// Repeats count as fractions of their case, rounded in the skill's favour.
	goodCases := (tally.Good*c.group.Cases + tally.Planned() - 1) / tally.Planned()
	return stats.AtMost(goodCases, c.group.Cases, required) <= level
}
