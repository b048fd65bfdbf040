// Package changed narrows a run to the cases that an edit since a git ref could have affected.
package changed

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// nearest is how many look-alikes count as a skill's neighbours.
const nearest = 3

// Narrow drops the run's cases that nothing since ref could have affected, and notes that in its selection.
func Narrow(ctx context.Context, run *record.Run, p *project.Project, ref string) error {
	tree, err := checkOut(ctx, p.Dir, ref)
	if err != nil {
		return fmt.Errorf("--changed: %w", err)
	}
	defer tree.remove()
	// What cannot be read at the ref counts as new, which only widens the run.
	before := &record.Run{}
	if old, _ := p.Moved(tree.move); old != nil {
		if old.OpenSharedBeside(ctx, p) != nil { // a skill that is gone since would go unnoticed
			run.Selection.Changed = &record.Changed{Ref: ref, Everything: "the shared skills, which cannot be read as they were"}
			return ctx.Err()
		}
		contents, _ := old.Load()
		before = contents.Run()
		forgetLive(before, contents.Library)
	}
	narrow(run, before, ref)
	return nil
}

func narrow(run, before *record.Run, ref string) {
	found := &record.Changed{Ref: ref, Everything: reachesEverything(run, before)}
	run.Selection.Changed = found
	for _, edit := range compare.EditsSince(before.Listings(), before.HasTiers(), run) {
		if !slices.ContainsFunc(run.Models, edit.SeenBy) {
			continue
		}
		found.Skills = append(found.Skills, edit.Skill)
		if found.Everything == "" && edit.ReachesAnyRequest(run) {
			found.Everything = "the tiers' rules or conditions for " + edit.Skill
		}
		tests := func(c golden.Case) bool { return c.Names(edit.Skill) && (!c.Weak || run.Baseline != nil) }
		if edit.Kind != compare.Removed && !slices.ContainsFunc(run.Cases, tests) {
			found.Untested = append(found.Untested, edit.Skill)
		}
	}
	noteRedefined(found, run, before)
	if found.Everything != "" {
		return
	}
	affected := withNeighbours(found.Skills, run, before)
	known := make(map[string]*golden.Case, len(before.Cases))
	for i := range before.Cases {
		known[before.Cases[i].ID] = &before.Cases[i]
	}
	run.Cases = slices.DeleteFunc(run.Cases, func(c golden.Case) bool {
		named := slices.ContainsFunc(slices.Concat(c.Expect, c.Not), func(skill string) bool { return affected[skill] })
		if c.Task != nil {
			return !stale(known[c.ID], &c) && !edited(known[c.ID], &c) && run.TaskSettings == before.TaskSettings
		}
		return !named && !edited(known[c.ID], &c)
	})
}

func noteRedefined(found *record.Changed, run, before *record.Run) {
	for _, skill := range run.Skills {
		same := slices.ContainsFunc(before.Skills, func(old record.Skill) bool { return old.Name == skill.Name && old.Definition == skill.Definition })
		if same || skill.Definition == "" || slices.Contains(found.Skills, skill.Name) {
			continue
		}
		found.Redefined = append(found.Redefined, skill.Name)
		if !slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Task != nil && c.Names(skill.Name) }) {
			found.Untested = append(found.Untested, skill.Name)
		}
	}
}

// stale reports whether anything that a skill or workflow case runs has changed, however far upstream.
func stale(old, now *golden.Case) bool {
	return old == nil || old.Task.Written() != now.Task.Written() || old.Task.Depends != now.Task.Depends
}

// edited reports whether a case is new, or asks or demands something else than it did.
func edited(old, now *golden.Case) bool {
	return old == nil || old.Input != now.Input || !slices.Equal(old.Expect, now.Expect) || !slices.Equal(old.Not, now.Not) ||
		old.Terms() != now.Terms() || old.Request().Hash() != now.Request().Hash() || old.Critical != now.Critical || !reflect.DeepEqual(old.Pass, now.Pass)
}

func reachesEverything(run, before *record.Run) string {
	for _, now := range run.Models {
		i := slices.IndexFunc(before.Models, func(m target.Definition) bool { return m.Name == now.Name && m.Kind == now.Kind })
		if i < 0 {
			return "model " + now.Name + " is new"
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
	if !slices.Equal(run.Neutral, before.Neutral) {
		return "the neutral skills"
	}
	return ""
}

// withNeighbours adds the skills that read like a changed one, before or after, and those whose
// requests it ranks first for or shares. It adds no_skill too, which any changed skill may take from.
func withNeighbours(changed []string, run, before *record.Run) map[string]bool {
	affected := map[string]bool{}
	if len(changed) == 0 {
		return affected
	}
	affected[skills.NoSkill] = true
	isChanged := func(match lexical.Match) bool { return slices.Contains(changed, match.Skill) }
	for _, side := range []*record.Run{run, before} {
		// A changed skill that is hidden may be one that a host offers all the same.
		listings := slices.DeleteFunc(side.Listings(), func(l skills.Listing) bool {
			return l.Hidden && !slices.Contains(changed, l.Name)
		})
		if len(listings) == 0 {
			continue
		}
		index := lexical.Train(listings)
		for _, listing := range listings {
			if slices.Contains(changed, listing.Name) {
				affected[listing.Name] = true
				for _, match := range closest(index, listing.Name+" "+listing.Description, nearest+1) {
					affected[match.Skill] = true
				}
			}
		}
		for _, c := range run.Cases {
			if slices.ContainsFunc(changed, c.Names) || slices.ContainsFunc(closest(index, c.Input, 1), isChanged) {
				for _, skill := range slices.Concat(c.Expect, c.Not) {
					affected[skill] = true
				}
			}
		}
	}
	return affected
}

// closest returns the best matches that share anything with the text.
func closest(index *lexical.Index, text string, limit int) []lexical.Match {
	matches, _ := index.Rank(text, limit)
	return slices.DeleteFunc(matches, func(m lexical.Match) bool { return m.Score <= 0 })
}
