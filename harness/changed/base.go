package changed

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// Compare makes the ref the run's baseline. It has no answers yet: the runner asks for those that it needs.
// The run must still have all of the project's cases.
func (r *Ref) Compare(run *record.Run, p *project.Project) {
	before := r.Run
	run.Base = &record.Base{Ref: r.Name, Tree: r.files.tree, Loosened: r.loosened(run, p)}
	baseline := compare.BaselineOf(before, nil)
	for _, model := range before.Models {
		baseline.Models = append(baseline.Models, record.BaselineModel{Definition: model})
	}
	run.Baseline, run.Confirms = baseline.NamedAs(run), true
}

// Unchanged reports whether a run has the skills, cases, models and settings that the ref had.
func (r *Ref) Unchanged(run *record.Run) bool {
	return r.unreadable == "" && record.HashInputs(r.Run) == record.HashInputs(run) && reflect.DeepEqual(r.Run.Gates, run.Gates)
}

// Affects returns a test for the cases that could go another way on a target than they did at the ref.
func (r *Ref) Affects(run *record.Run, now, was target.Definition) func(before, c *golden.Case) bool {
	edits := compare.EditsSince(r.Run.Listings(), r.Run.HasTiers(), run)
	asked := len(target.Changes(was, now)) > 0 || r.unreadable != "" || now.RunsUserCode()
	listed := slices.ContainsFunc(edits, func(e compare.Edit) bool { return e.SeenBy(now) })
	return func(before, c *golden.Case) bool {
		if c.Routes() {
			return asked || listed
		}
		return c.NeedsModel() && (asked || stale(before, c) || run.TaskSettings != r.Run.TaskSettings)
	}
}

// loosened lists the ways in which a change has made its own test easier.
func (r *Ref) loosened(run *record.Run, p *project.Project) (found []record.Loosening) {
	const mostNamed = 5
	note := func(rule, what string, names []string) {
		if len(names) > 0 {
			found = append(found, record.Loosening{Rule: rule, Detail: what + " since " + r.Name + ": " + phrase.List(names, mostNamed)})
		}
	}
	now := make(map[string]*golden.Case, len(run.Cases))
	for i := range run.Cases {
		now[run.Cases[i].ID] = &run.Cases[i]
	}
	var dropped, relabelled, ungated []string
	stored := compare.BaselineOf(r.Run, nil).NamedAs(run).Cases // sorted by id
	for i := range r.Run.Cases {
		before := &r.Run.Cases[i]
		at, _ := slices.BinarySearchFunc(stored, before.ID, func(c record.BaselineCase, id string) int { return cmp.Compare(c.ID, id) })
		switch c := now[before.ID]; {
		case c == nil:
			dropped = append(dropped, nameOf(before))
		case !stored[at].Pairs(c):
			relabelled = append(relabelled, nameOf(before))
		case before.Critical && !c.Critical, !before.Weak && c.Weak, lowered(before.Pass, c.Pass, before.Executes()),
			before.NeedsModel() && !c.NeedsModel(): // a stub may now answer for the model
			ungated = append(ungated, nameOf(before))
		}
	}
	note("cases_dropped", phrase.Plural(len(dropped), "case")+" dropped or reworded", dropped)
	note("cases_relabelled", phrase.Plural(len(relabelled), "case")+" relabelled", relabelled)
	note("cases_loosened", phrase.Plural(len(ungated), "case")+" given an easier gate", ungated)
	note("base_unreadable", "had errors or lay outside the project, and was edited or moved", r.unreadFiles())
	if r.Project == nil {
		return found
	}
	settings := loosenedSettings(r.Run, run)
	if r.Project.Cache == "" && p.Cache != "" { // recordings would answer for the model
		settings = append(settings, "cache")
	}
	note("gates_loosened", "loosened", settings)
	note("model_switched", "skills were edited, and a model was replaced", switchedModels(r.Run, run))
	// A more lenient judge would overlook a loss on both sides.
	note("judge_switched", "the judge was changed", target.JudgeChanges(r.Run.Judge, run.Judge))
	if r.baselineChanged(p) {
		note("baseline_rewritten", "rewritten or removed", []string{cmp.Or(p.Baseline, "the project's baseline")})
	}
	return found
}

// switchedModels lists the models that were replaced in a change that also edits skills.
// A stronger model would make up for what the edit lost.
func switchedModels(before, now *record.Run) (switches []string) {
	if slices.EqualFunc(before.Skills, now.Skills, func(a, b record.Skill) bool { return a.Content == b.Content }) {
		return nil
	}
	for _, model := range now.Models {
		i := model.Counterpart(now.Models, before.Models)
		if i < 0 || model.Endpoint == nil {
			continue
		}
		if was := before.Models[i]; was.ModelID() != model.ModelID() || was.Endpoint.BaseURL != model.Endpoint.BaseURL {
			switches = append(switches, model.Name)
		}
	}
	return switches
}

func nameOf(c *golden.Case) string {
	if c.Routes() {
		return fmt.Sprintf("%.50q", c.Input)
	}
	return c.ID
}

// lowered compares a case's own threshold. A skill or workflow case has one even where none is written.
func lowered(was, now *golden.Threshold, hasDefault bool) bool {
	if was == nil {
		return hasDefault && now != nil && now.Float() < 1
	}
	return now == nil || now.Float() < was.Float()
}

func loosenedSettings(before, now *record.Run) (names []string) {
	defaults := map[string]*golden.Threshold{}
	for _, grader := range grade.Graders(nil) {
		defaults[grader.Name] = grader.Threshold
	}
	none := new(golden.OutOf(0, 1))
	was, is := before.Gates, now.Gates
	for _, setting := range []struct {
		name             string
		was, is, unset   *golden.Threshold
		higherIsStricter bool
	}{
		{"min_accuracy", was.MinAccuracy, is.MinAccuracy, defaults[grade.Accuracy], true},
		{"min_skill_accuracy", was.MinSkillAccuracy, is.MinSkillAccuracy, none, true},
		{"min_arguments", was.MinArguments, is.MinArguments, defaults[grade.Arguments], true},
		{"max_false_trigger", was.MaxFalseTrigger, is.MaxFalseTrigger, defaults[grade.FalseTriggers], false},
		// A tolerance that is set also turns off the rules on large losses, so only zero is surely no looser than none.
		{"tolerance", was.Tolerance, is.Tolerance, nil, false},
		{"skill_tolerance", was.SkillTolerance, is.SkillTolerance, nil, false},
	} {
		from, to := cmp.Or(setting.was, setting.unset, none), cmp.Or(setting.is, setting.unset)
		switch {
		case to == nil && setting.was == nil:
		case to == nil, setting.higherIsStricter && to.Float() < from.Float(), !setting.higherIsStricter && to.Float() > from.Float():
			names = append(names, setting.name)
		}
	}
	raised := func(from, to *float64) bool { return from != nil && (to == nil || *to > *from) }
	for _, name := range []string{grade.Tokens, grade.Turns, grade.Seconds, grade.Cost} {
		from, to := was.Number(name), is.Number(name)
		if raised(from.AtMost, to.AtMost) {
			names = append(names, name+".at_most")
		}
		if from.FailsOnRise() && (to.Warns || raised(from.Tolerance, to.Tolerance)) {
			names = append(names, name+".max_rise")
		}
	}
	if now.Repeat < before.Repeat {
		names = append(names, "repeat")
	}
	for _, name := range now.Neutral {
		if !slices.Contains(before.Neutral, name) {
			names = append(names, "neutral_skills")
			break
		}
	}
	return names
}
