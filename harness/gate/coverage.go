package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Check refuses, before any model is paid, a run in which a gate that the user set would have
// nothing to judge, or in which no gate would.
func Check(run *record.Run) error {
	if len(run.Cases) > 0 && onlyWeak(run) { // the run is inconclusive, and can still become a baseline
		return nil
	}
	has := func(test func(*golden.Case) bool) bool {
		return slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return !c.Weak && test(&c) })
	}
	positives, negatives := has((*golden.Case).Positive), has((*golden.Case).Negative)
	var problems problem.List
	if !positives && (run.Gates.MinAccuracy != nil || run.Gates.MinSkillAccuracy != nil) {
		problems.Addf(problem.Position{}, "an accuracy threshold is set, but no selected case expects a skill")
	}
	if !negatives && run.Gates.MaxFalseTrigger != nil {
		problems.Addf(problem.Position{}, "a false-trigger threshold is set, but no selected case has `expect: no_skill` or `not:`")
	}
	arguments := has(func(c *golden.Case) bool { return c.Arguments != nil })
	if !arguments && run.Gates.MinArguments != nil {
		problems.Addf(problem.Position{}, "an argument threshold is set, but no selected case has `arguments:`")
	}
	pricesNeeded := run.Gates.Number(grade.Cost).Gated() && has(func(c *golden.Case) bool { return c.Kind() == golden.AgentCase })
	for _, model := range run.Models {
		if pricesNeeded && model.Prices == nil && !model.Free {
			problems.Addf(problem.Position{}, "gates.cost needs prices, and model %s has none in the project file", model.Name)
		}
	}
	if !positives && !negatives && !arguments && !has(func(c *golden.Case) bool { return c.Critical || c.Pass != nil || !c.Routes() }) {
		problems.Addf(problem.Position{}, "no gate would be judged: every selected case accepts both a skill and "+
			"no_skill; add one that expects only one of them")
	}
	return problems.Err()
}

// gaps names what a verdict does not cover.
func gaps(run *record.Run, models []summary.Model) []string {
	var gaps []string
	selection := run.Selection
	if selection.Shard.Count > 0 {
		gaps = append(gaps, fmt.Sprintf("partial: shard %s, and `skilldrill merge` gives the verdict", selection.Shard))
	}
	if selection.Filter != "" {
		gaps = append(gaps, "partial: "+selection.Filter)
	}
	if changed := selection.Changed; changed != nil {
		gaps = append(gaps, "partial: only what changed since "+changed.Ref)
		loaded := run.LoadedSkills()
		untested := slices.DeleteFunc(slices.Clone(changed.Untested), func(name string) bool { return loaded[name] })
		if len(untested) > 0 {
			gaps = append(gaps, "changed but untested: "+strings.Join(untested, ", "))
		}
	}
	if run.Drills != nil && len(run.Drills.Undrilled) > 0 {
		gaps = append(gaps, phrase.Plural(len(run.Drills.Undrilled), "step")+" not drilled")
	}
	if run.Drills != nil || len(models) == 0 || len(run.Cases) == 0 || selection.Shard.Count > 0 {
		return gaps
	}
	model, uncovered, guessed := &models[0], 0, 0
	for _, skill := range model.Skills {
		if skill.Cases == 0 && skill.WeakCases > 0 {
			guessed++
		} else if skill.Cases == 0 {
			uncovered++
		}
	}
	if guessed > 0 {
		gaps = append(gaps, "only weak labels for "+phrase.Plural(guessed, "skill"))
	}
	if verb := "have"; uncovered > 0 && !selection.Partial() {
		if uncovered == 1 {
			verb = "has"
		}
		gaps = append(gaps, fmt.Sprintf("%d of %s %s no cases", uncovered, phrase.Plural(len(model.Skills), "skill"), verb))
	}
	if !hasRouting(run) {
		if !selection.Partial() {
			gaps = append(gaps, "routing not judged")
		}
		return gaps
	}
	for _, f := range model.Figures {
		if f.Applies == 0 && f.Unjudged != "" && f.Ungiven == "" {
			gaps = append(gaps, f.Words()+" not judged")
		}
	}
	return append(gaps, scoreGaps(models)...)
}

// scoreGaps names the scores for which a target gave nothing to judge, in all of its trials or in some.
func scoreGaps(models []summary.Model) (gaps []string) {
	for i := range models {
		where := ""
		if len(models) > 1 {
			where = " on " + models[i].Name
		}
		for _, f := range models[i].Figures {
			if f.Number != nil && !f.Number.Gated() {
				continue
			}
			if f.Applies > 0 && f.Cases == 0 {
				gaps = append(gaps, f.Words()+" not judged"+where)
			} else if f.Lacking > 0 {
				gaps = append(gaps, phrase.Plural(f.Lacking, "trial")+where+" gave no "+f.Words()+" to judge")
			}
		}
	}
	return gaps
}

// baselineGaps names the cases that the regression gate could not look at.
func baselineGaps(run *record.Run, comparison *compare.Comparison) []string {
	if comparison == nil {
		return nil
	}
	var gaps []string
	// A filter may have left out the cases that would run them, and --changed names them itself.
	if len(comparison.Untested) > 0 && !run.Selection.Partial() {
		gaps = append(gaps, "changed but untested: "+phrase.List(comparison.Untested, 10))
	}
	if unpaired := len(comparison.Added) + len(comparison.Relabelled); unpaired > 0 {
		gaps = append(gaps, fmt.Sprintf("%d of %s not in the baseline", unpaired, phrase.Plural(len(run.Cases)+len(run.Unasked), "case")))
	}
	if removed := len(comparison.Removed); removed > 0 {
		gaps = append(gaps, phrase.Plural(removed, "case")+" removed")
	}
	return gaps
}

// onlyWeak reports whether the run lacks a case that could decide a threshold.
func onlyWeak(run *record.Run) bool {
	return !slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return !c.Weak })
}

func hasRouting(run *record.Run) bool {
	return slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Routes() })
}
