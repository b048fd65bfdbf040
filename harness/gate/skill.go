package gate

import (
	"github.com/skilldrill/skilldrill/golden/grade"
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
	skill, rule, measure string
	limit                limit
	group                summary.Group
	exact                bool
}

// skillGates fail only a skill that is clearly broken, unless the user set a floor for each:
// an exact floor on each of many noisy skills would fail about half of all unchanged runs.
func skillGates(run *record.Run, model *summary.Model, compared *compare.Model) []Gate {
	checks := skillChecks(run, model)
	// Where the baseline has something to say about a skill, the regression gate decides instead.
	type testKey struct {
		skill, measure string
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
			if !speaksFor(paired[testKey{check.skill, check.measure}], check.group) {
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

func skillChecks(run *record.Run, model *summary.Model) (checks []skillCheck) {
	add := func(check skillCheck) {
		if check.group.Cases > 0 {
			checks = append(checks, check)
		}
	}
	for _, skill := range model.Skills {
		for _, f := range model.Figures {
			if f.Threshold == nil || f.Cases == 0 {
				continue
			}
			check := skillCheck{skill: skill.Name, rule: "skill_" + f.Name, measure: f.Name, limit: limitOn(run, f.Measure), group: skill.Groups[f.Name]}
			if floor := run.Gates.MinSkillAccuracy; floor != nil && f.Name == grade.Accuracy {
				check.limit.Threshold, check.exact = *floor, true
			}
			add(check)
			// The cases that all skills share are judged apart, so that many easy ones cannot hide a skill's own.
			if f.Scope == grade.ForbiddenSkills {
				check.rule, check.group = check.rule+"_on_no_skill", skill.Unasked
				add(check)
			}
		}
	}
	return checks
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
	if c.limit.ceiling {
		required = 1 - required
	}
	// Repeats count as fractions of their case, rounded in the skill's favour.
	goodCases := (tally.Good*c.group.Cases + tally.Planned() - 1) / tally.Planned()
	return stats.AtMost(goodCases, c.group.Cases, required) <= level
}
