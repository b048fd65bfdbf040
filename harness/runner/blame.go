package runner

import (
	"context"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

const (
	blameRepeats = 3
	// Blame trials are numbered past any others, so that a cache never answers the control
	// with the very replies that made its cases look bad.
	firstBlameRepeat = record.MaxRepeat
)

// blame runs the regressed cases again with each skill's edit undone in turn.
func (r *Runner) blame(ctx context.Context) error {
	comparison := r.comparison()
	return r.onEach(func(s session) error {
		ids := comparison.Find(s.Name).CasesToBlame()
		undoings := r.undoings(s, comparison, ids)
		if len(undoings) == 0 {
			return nil
		}
		control := undoing{variant: r.options.Project.With(compare.Control, r.options.Listings), ids: ids}
		for _, u := range append([]undoing{control}, undoings...) {
			if err := r.execute(ctx, s, u.variant, r.blameJobs(s, u.ids, u.variant)); err != nil {
				return err
			}
		}
		return nil
	})
}

// undoing is the project without one skill's edit, and the sorted ids of the cases that this could restore.
type undoing struct {
	variant *target.Variant
	ids     []string
}

// undoings puts back a skill's listing. Under --base it puts back the body and files too, which only agent cases see.
func (r *Runner) undoings(s session, comparison *compare.Comparison, ids []string) (undoings []undoing) {
	var ofAgents []string
	for i := range r.run.Cases {
		if c := &r.run.Cases[i]; c.Kind() == golden.AgentCase && slices.Contains(ids, c.ID) {
			ofAgents = append(ofAgents, c.ID)
		}
	}
	slices.Sort(ofAgents)
	bySkill, project := map[string]undoing{}, r.options.Project
	for _, name := range comparison.Rewritten {
		if r.options.Base != nil && len(ofAgents) > 0 {
			bySkill[name] = undoing{project.With(name, r.options.Listings), ofAgents}
		}
	}
	for _, edit := range comparison.Edits {
		if len(ids) > 0 && edit.SeenBy(s.Definition) {
			bySkill[edit.Skill] = undoing{project.With(edit.Skill, edit.Undo(r.options.Listings)), ids}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bySkill)) {
		if r.options.Base != nil && len(ofAgents) > 0 {
			bySkill[name].variant.TakeSkill(name, r.options.Base.Variant)
		}
		undoings = append(undoings, bySkill[name])
	}
	return undoings
}

func (r *Runner) blameJobs(s session, sortedIDs []string, variant *target.Variant) (jobs []job) {
	repeats := 1
	if s.Noisy {
		repeats = blameRepeats
	}
	for i := range r.run.Cases {
		c := &r.run.Cases[i]
		_, blamed := slices.BinarySearch(sortedIDs, c.ID)
		for repeat := 0; blamed && repeat < repeats; repeat++ {
			asked := target.Job{Case: c.Over(variant.Listings), Repeat: firstBlameRepeat + repeat}
			jobs = append(jobs, job{Job: asked, purpose: record.ForBlame})
		}
	}
	return jobs
}
