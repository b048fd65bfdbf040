package compare

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// noteSkills lists the skills that are rewritten, gone, untested or stripped of their cases.
func (c *Comparison) noteSkills(run *record.Run, paired map[string]*record.BaselineCase) {
	c.Rewritten, c.Untested = Rewritten(run.Baseline.Skills, run)
	edited := slices.Clone(c.Rewritten)
	for _, edit := range c.Edits {
		switch edit.Kind {
		case Removed:
			c.GoneSkills = append(c.GoneSkills, edit.Skill)
		case Edited:
			edited = append(edited, edit.Skill)
		}
	}
	if len(edited) == 0 || !run.Selection.KnowsAllCases() {
		return
	}
	kept := map[string]int{} // a skill's cases that still pair, less those that do not
	for _, before := range run.Baseline.Cases {
		names := before.Expect
		if before.Task != nil {
			names = []string{before.Task.Target}
		}
		for _, name := range names {
			if paired[before.ID] != nil {
				kept[name]++
			} else if !before.Weak {
				kept[name]--
			}
		}
	}
	slices.Sort(edited)
	c.Stripped = slices.DeleteFunc(slices.Compact(edited), func(name string) bool { return kept[name] >= 0 })
}

// Rewritten lists the run's skills that changed beyond their listings, and those of them that none of its cases runs.
func Rewritten(before []record.BaselineSkill, run *record.Run) (all, untested []string) {
	earlier := make(map[string]*record.BaselineSkill, len(before))
	for i := range before {
		earlier[before[i].Name] = &before[i]
	}
	exercised := run.LoadedSkills()
	for i := range run.Cases {
		if c := &run.Cases[i]; !c.Routes() {
			for _, name := range c.Named() {
				exercised[name] = true
			}
		}
	}
	for i := range run.Skills {
		now := &run.Skills[i]
		if was := earlier[now.Name]; was == nil || !was.EditedBeyondListing(now) {
			continue
		}
		if all = append(all, now.Name); !exercised[now.Name] {
			untested = append(untested, now.Name)
		}
	}
	return all, untested
}

// editedFor returns a way to tell whether a test's skill was edited in a way that could move its score on a target.
func (c *Comparison) editedFor(on target.Definition) func(*Test) bool {
	seen := map[string]bool{}
	for _, edit := range c.Edits {
		seen[edit.Skill] = edit.SeenBy(on)
	}
	return func(t *Test) bool {
		return seen[t.Skill] || !grade.OfChoice(t.Measure) && slices.Contains(c.Rewritten, t.Skill)
	}
}
