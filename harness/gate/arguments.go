package gate

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

func argumentLimit(set *golden.Threshold) limit {
	return newLimit(compare.Arguments, set, golden.OutOf(8, 10))
}

// argumentGates is empty for a run in which no case expects arguments.
func argumentGates(run *record.Run, model *summary.Model, models []summary.Model, compared *compare.Model) []Gate {
	if model.ArgumentRate == nil {
		return nil
	}
	why := "no case that expects arguments got the right skill"
	if model.OnlyChooses {
		why = "this router chooses skills, and gives no arguments"
	}
	floor := argumentLimit(run.Gates.MinArguments)
	g := suiteGate(floor, model.Arguments, why, compared)
	// A floor that the user set is never met unmeasured, though a router that only chooses may run beside one that is held to it.
	heldElsewhere := model.OnlyChooses && slices.ContainsFunc(models, func(other summary.Model) bool { return !other.OnlyChooses })
	if g.Status == NotJudged && floor.chosen && !heldElsewhere {
		g.Status = Inconclusive
	}
	return []Gate{g}
}

func argumentGaps(models []summary.Model) (gaps []string) {
	for i := range models {
		model, where := &models[i], ""
		if len(models) > 1 {
			where = " on " + model.Name
		}
		if model.ArgumentRate != nil && model.Arguments.Cases == 0 {
			gaps = append(gaps, "arguments not judged"+where)
		} else if model.ArgumentsUngiven > 0 {
			gaps = append(gaps, phrase.Plural(model.ArgumentsUngiven, "trial")+where+" gave no arguments to judge")
		}
	}
	return gaps
}
