package changed

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Narrow sets aside the run's cases that nothing since the ref is likely to have affected, and notes that in its selection.
func (r *Ref) Narrow(run *record.Run, p *project.Project) {
	before := &record.Run{Header: r.Run.Header, Cases: slices.Clone(r.Run.Cases)}
	if before.Skills = slices.Clone(before.Skills); r.Contents != nil {
		forgetLive(before, r.Contents.Library)
	}
	found := &record.Changed{Ref: r.Name, Everything: cmp.Or(r.unreadable, reachesEverything(run, before))}
	if found.Everything == "" && r.baselineChanged(p) {
		found.Everything = "the baseline"
	}
	run.Selection.Changed = found
	noteSkills(found, run, before)
	if found.Everything != "" {
		return
	}
	known := make(map[string]*golden.Case, len(before.Cases))
	for i := range before.Cases {
		known[before.Cases[i].ID] = &before.Cases[i]
	}
	reached := reachedBy(found.Skills, run, before)
	run.Cases, run.Unasked = nil, run.Cases
	run.Ask(func(c *golden.Case) bool {
		if c.Routes() {
			return edited(known[c.ID], c) || reached(c)
		}
		return edited(known[c.ID], c) || stale(known[c.ID], c) || run.TaskSettings != before.TaskSettings
	})
	if len(found.Skills) > 0 {
		found.Sampled = sample(run)
		run.Ask(func(c *golden.Case) bool {
			_, drawn := slices.BinarySearch(found.Sampled, c.ID)
			return drawn
		})
	}
	record.SortCases(run.Cases)
}

func noteSkills(found *record.Changed, run, before *record.Run) {
	for _, edit := range compare.EditsSince(before.Listings(), before.HasTiers(), run) {
		if !slices.ContainsFunc(run.Models, edit.SeenBy) {
			continue
		}
		found.Skills = append(found.Skills, edit.Skill)
		if found.Everything == "" && edit.ReachesAnyRequest(run) {
			found.Everything = "the tiers' rules or conditions for " + edit.Skill
		}
		if edit.Kind != compare.Removed && !slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Names(edit.Skill) }) {
			found.Untested = append(found.Untested, edit.Skill)
		}
	}
	earlier := make([]record.BaselineSkill, len(before.Skills))
	for i := range before.Skills {
		earlier[i] = before.Skills[i].AsBaseline()
	}
	rewritten, untested := compare.Rewritten(earlier, run)
	found.Redefined = slices.DeleteFunc(rewritten, func(name string) bool { return slices.Contains(found.Skills, name) })
	found.Untested = slices.Compact(slices.Sorted(slices.Values(append(found.Untested, untested...))))
}

// stale reports whether anything that a skill or workflow case runs has changed, however far upstream.
func stale(old, now *golden.Case) bool {
	return old == nil || old.Task.Written() != now.Task.Written() || old.Task.Depends != now.Task.Depends
}

// edited reports whether a case is new, or asks or demands something else than it did.
func edited(old, now *golden.Case) bool {
	return old == nil || old.Input != now.Input || !slices.Equal(old.Expect, now.Expect) || !slices.Equal(old.Not, now.Not) ||
		old.Terms() != now.Terms() || old.Request().Hash() != now.Request().Hash() || old.Critical != now.Critical || old.Weak != now.Weak || !reflect.DeepEqual(old.Pass, now.Pass)
}

func reachesEverything(run, before *record.Run) string {
	for _, now := range run.Models {
		i := slices.IndexFunc(before.Models, func(m target.Definition) bool { return m.Name == now.Name && m.Kind == now.Kind })
		if i < 0 {
			return "model " + now.Name + " is new"
		}
		if now.Agent != nil && now.RunsUserCode() { // it builds its own prompt, from any file that it likes
			return "perhaps the code of the agent " + now.Name
		}
		if changes := target.Changes(before.Models[i], now); len(changes) > 0 {
			return strings.Join(changes, "; ")
		}
		if crowdsOthers(run, before, now) {
			return "what the listing budget cuts or hides"
		}
		// A model that a flag names is the same at the ref, so only the baseline shows an upgrade.
		same := func(m record.BaselineModel) bool { return m.ModelID() == now.ModelID() }
		if run.Baseline != nil && now.ModelID() != "" && !slices.ContainsFunc(run.Baseline.Models, same) {
			return "model " + now.ModelID() + " is not in the baseline"
		}
	}
	if len(target.JudgeChanges(before.Judge, run.Judge)) > 0 {
		return "the judge"
	}
	if !slices.Equal(run.Neutral, before.Neutral) {
		return "the neutral skills"
	}
	if !reflect.DeepEqual(run.Gates, before.Gates) && run.Selection.Filter == "" || run.Repeat != before.Repeat {
		return "the gates or the repeats"
	}
	return ""
}
