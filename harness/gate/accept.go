package gate

import (
	"slices"

	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const strippedRule = "skill_cases_lost"

// baselineGates fail what the baseline covered and the run no longer does. Under --base, that includes
// every way in which the change made its own test easier.
func baselineGates(run *record.Run, comparison *compare.Comparison) (gates []Gate) {
	if comparison == nil {
		return nil
	}
	remedy, accept := "save the baseline again", "save the baseline with --accept"
	if run.Base != nil {
		remedy, accept = "a person must accept it with --accept", "a person must accept it with --accept"
	}
	add := func(g Gate, detail, remedy string, accepted bool) {
		g.Status, g.Detail = Fail, detail+"; if that is meant, "+remedy
		if accepted {
			g.Status, g.Detail = Warn, detail+"; accepted"
		}
		gates = append(gates, g)
	}
	for i := 0; run.Base != nil && i < len(run.Base.Loosened); i++ {
		add(Gate{Rule: run.Base.Loosened[i].Rule}, run.Base.Loosened[i].Detail, accept, run.Accepted)
	}
	const gone = "in the baseline but not in this run"
	for _, model := range comparison.GoneModels {
		add(Gate{Rule: "model_gone", Model: model}, gone, remedy, run.Accepted || run.Saving)
	}
	for _, skill := range comparison.GoneSkills {
		add(Gate{Rule: "skill_gone", Skill: skill}, gone, remedy, run.Accepted || run.Saving)
	}
	for _, skill := range comparison.Stripped {
		add(Gate{Rule: strippedRule, Skill: skill}, "it was edited, and most of its cases are gone or relabelled", accept, run.Accepted)
	}
	return gates
}

// excuseAccepted turns into warnings the failures that the new baseline will excuse, once a person has accepted it.
func excuseAccepted(run *record.Run, gates []Gate) {
	for i := 0; run.Accepted && run.Base == nil && i < len(gates); i++ {
		if g := &gates[i]; g.isRegression() || g.excusable && g.Status == Fail {
			g.Status, g.Detail = Warn, g.Detail+"; accepted"
		}
	}
}

func (g Gate) isRegression() bool {
	return g.Status == Fail && (g.Test != nil || g.Rule == strippedRule) || g.Status == Inconclusive && g.Test != nil && g.Test.Dead
}

// Unaccepted says why saving a run as the baseline needs a person's acceptance: it regressed, or it fails a
// threshold and is below the earlier baseline, or it fails one in a noisy target's first baseline.
func Unaccepted(run *record.Run, models []summary.Model, comparison *compare.Comparison) (reasons []string) {
	for _, g := range Judge(run, models, comparison).Gates {
		if g.isRegression() {
			reasons = append(reasons, g.Title()+" ("+g.Detail+")")
		}
	}
	for i := range models {
		compared, before := comparison.Find(models[i].Name), map[string]Gate{}
		if compared != nil {
			for _, g := range plainGates(compared.Before(run)) {
				before[g.Title()] = g
			}
		}
		for _, g := range plainGates(run, models[i]) {
			was, had := before[g.Title()]
			switch {
			case g.Status != Fail || !g.excusable:
			case compared == nil && models[i].Definition.Noisy:
				reasons = append(reasons, g.Title()+" fails in a first baseline ("+g.Detail+")")
			case compared != nil && (!had || g.share < was.share || was.Status != Fail):
				reasons = append(reasons, g.Title()+" fails, and is below the earlier baseline ("+g.Detail+")")
			}
		}
	}
	return reasons
}

// FailUnaccepted fails a run that was to become the baseline and was refused, whatever its own gates say.
func (v *Verdict) FailUnaccepted(reason string) {
	if v.Status != Fail {
		v.Status, v.Gates = Fail, append([]Gate{{Rule: "acceptance", Status: Fail, Detail: reason}}, v.Gates...)
	}
}

// plainGates are a target's thresholds as a run with no baseline would judge them.
func plainGates(run *record.Run, model summary.Model) (gates []Gate) {
	plain := *run
	plain.Baseline, plain.Base = nil, nil
	model.Schedule = summary.ScheduleOf(&plain, model.Definition)
	for _, c := range checksOf(&plain, &model) {
		gates = append(gates, c.gate(c.plain()))
	}
	return append(gates, caseGates(&model)...)
}

// Recorded returns, by title, how a baseline stood on one of its targets: the suite's thresholds, and every shortfall.
func Recorded(baseline *record.Baseline, on target.Definition) map[string]record.RecordedGate {
	run, recorded := baseline.AsRun(""), map[string]record.RecordedGate{}
	run.Gates = baseline.Gates
	for _, g := range plainGates(run, summary.OfTarget(run, on)) {
		if g.excusable && (g.Status == Fail || g.Skill+g.Case == "") {
			recorded[g.Title()] = record.RecordedGate{Share: g.share, Shortfall: g.Status == Fail}
		}
	}
	return recorded
}

// knownTasks returns a warning for each skill or workflow case that has no gate of its own under the
// baseline, that failed that gate when the baseline was accepted, and that still misses.
func knownTasks(run *record.Run, model *summary.Model, compared *compare.Model) (gates []Gate) {
	ungated := func(r summary.Result) bool { return r.Executes() && model.Schedule.OwnThreshold(r.Case) == nil }
	if compared == nil || !slices.ContainsFunc(model.Misses, ungated) {
		return nil
	}
	for _, g := range plainGates(compared.Before(run)) {
		i := slices.IndexFunc(model.Misses, func(r summary.Result) bool { return r.ID == g.Case })
		if g.Status == Fail && i >= 0 && ungated(model.Misses[i]) {
			g.Status, g.Source, g.shortfall = Warn, model.Misses[i].Source, true
			g.Detail = phrase.Share(model.Misses[i].Correct, model.Misses[i].Trials) + "; a known shortfall"
			gates = append(gates, g)
		}
	}
	return gates
}

// shortfallGaps has the verdict's line name what passed only because the baseline excuses it.
func shortfallGaps(gates []Gate) []string {
	const mostNamed = 4
	var titles []string
	for _, g := range gates {
		if g.shortfall && !slices.Contains(titles, g.Title()) {
			titles = append(titles, g.Title())
		}
	}
	if len(titles) == 0 {
		return nil
	}
	return []string{"known shortfalls: " + phrase.List(titles, mostNamed)}
}
