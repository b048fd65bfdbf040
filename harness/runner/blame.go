package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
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
	return r.eachLane(ctx, func(ctx context.Context, l *lane) error {
		compared := comparison.Find(l.model.Name)
		edits := slices.DeleteFunc(slices.Clone(comparison.Edits), func(e compare.Edit) bool { return !e.SeenBy(l.model) })
		if compared == nil || len(edits) == 0 {
			return nil
		}
		ids := compared.CasesToBlame()
		if len(ids) == 0 {
			return nil
		}
		if err := r.execute(ctx, l, l.asker, r.blameJobs(l, ids, compare.Control)); err != nil {
			return err
		}
		for _, edit := range edits {
			ask, err := l.over(edit.Undo(r.run.Listings()))
			if err != nil {
				return err
			}
			jobs := r.blameJobs(l, ids, edit.Skill)
			for i := range jobs {
				jobs[i].Case = jobs[i].Over(edit.Undo(r.run.Listings()))
			}
			if err := errors.Join(r.execute(ctx, l, ask, jobs), ask.close()); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *Runner) blameJobs(l *lane, sortedIDs []string, undone string) []job {
	repeats := blameRepeats
	if l.model.Ranks() {
		repeats = 1
	}
	var jobs []job
	for i := range r.run.Cases {
		_, blamed := slices.BinarySearch(sortedIDs, r.run.Cases[i].ID)
		for repeat := 0; blamed && repeat < repeats; repeat++ {
			jobs = append(jobs, job{Case: &r.run.Cases[i], repeat: firstBlameRepeat + repeat, purpose: record.ForBlame, undone: undone})
		}
	}
	return jobs
}
