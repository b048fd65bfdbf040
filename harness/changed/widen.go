package changed

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/skills"
)

// Widen adds to a selection the unasked cases that its answers so far call for, and returns them.
// It adds none once the verdict is a failure that the full run would give too.
func Widen(run *record.Run) []golden.Case {
	if len(run.Unasked) == 0 || run.Selection.Shard.Count > 0 {
		return nil
	}
	models := summary.Of(run)
	comparison := compare.Of(run, models)
	w := widening{run: run, groups: map[string]bool{}, skills: map[string]bool{}}
	for _, g := range gate.Judge(run, models, comparison).Gates {
		switch {
		case g.WantsAll:
			w.all = true
		case g.Status != gate.Fail:
		case g.Skill == "" || !slices.ContainsFunc(run.Unasked, func(c golden.Case) bool { return decides(&c, g) }):
			return nil
		default:
			w.skills[g.Skill] = true
			w.groups[skills.NoSkill] = w.groups[skills.NoSkill] || isOfFalseTriggers(g)
		}
	}
	for i := range models {
		w.followMisses(&models[i], comparison.Find(models[i].Name))
	}
	return run.Ask(func(c *golden.Case) bool {
		return c.Routes() && (w.all || w.groups[groupOf(c)] || anyIn(w.skills, c.Named()))
	})
}

func isOfFalseTriggers(g gate.Gate) bool { return strings.Contains(g.Rule, grade.FalseTriggers) }

// decides reports whether a case has a say in a skill's gate.
func decides(c *golden.Case, g gate.Gate) bool {
	return c.Routes() && (c.Names(g.Skill) || c.ExpectsNothing() && isOfFalseTriggers(g))
}

type widening struct {
	run            *record.Run
	all            bool
	groups, skills map[string]bool
}

// followMisses widens to the group of each case that was lost. Where the baseline cannot say, that is a case
// that a changed skill took, or one in a group with no case right.
func (w *widening) followMisses(model *summary.Model, compared *compare.Model) {
	changed := w.run.Selection.Changed
	isChanged, sampled, lost := setOf(changed.Skills), setOf(changed.Sampled), map[string]bool{}
	var paired map[string]*record.BaselineCase
	if compared != nil {
		paired = w.run.PairedCases()
		for _, flip := range compared.Flips {
			lost[flip.ID] = flip.Worse
		}
	}
	someRight, robbed := map[string]bool{}, map[string]bool{}
	for _, result := range model.Results {
		someRight[groupOf(result.Case)] = someRight[groupOf(result.Case)] || result.Correct > 0
	}
	for _, miss := range model.Misses {
		group, taken := groupOf(miss.Case), anyIn(isChanged, miss.Miss.Fired)
		if !miss.Routes() || !miss.Tally.Fails() || !lost[miss.ID] && (paired[miss.ID] != nil || !taken && someRight[group]) {
			continue
		}
		w.groups[group] = true
		if taken && sampled[miss.ID] {
			robbed[group] = true
		}
	}
	w.all = w.all || len(robbed) >= greedyFrom
}
