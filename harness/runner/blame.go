package runner

import (
	"context"
	"slices"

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

// blame runs the regressed cases again with each skill edit undone in turn.
func (r *Runner) blame(ctx context.Context) error {
	comparison := r.comparison()
	return r.onEach(func(s session) error {
		ids := comparison.Find(s.Name).CasesToBlame()
		edits := slices.DeleteFunc(slices.Clone(comparison.Edits), func(e compare.Edit) bool { return !e.SeenBy(s.Definition) })
		if len(ids) == 0 || len(edits) == 0 {
			return nil
		}
		for _, edit := range append([]compare.Edit{{Skill: compare.Control}}, edits...) {
			variant := r.options.Project.With(edit.Skill, edit.Undo(r.options.Listings))
			if err := r.execute(ctx, s, variant, r.blameJobs(s, ids, variant)); err != nil {
				return err
			}
		}
		return nil
	})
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
			jobs = append(jobs, job{target.Job{Case: c.Over(variant.Listings), Repeat: firstBlameRepeat + repeat}, record.ForBlame})
		}
	}
	return jobs
}
