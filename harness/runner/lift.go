package runner

import (
	"context"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// lift gives each case the run's repeats on the project as it is, and as many without each skill that it is about.
// It finishes one skill before the next, so that a cap on spending leaves whole pairs.
func (r *Runner) lift(ctx context.Context) error {
	return r.onEach(func(s session) error {
		for _, skill := range slices.Sorted(maps.Keys(r.options.Lift)) {
			others := slices.DeleteFunc(slices.Clone(r.options.Listings), func(l skills.Listing) bool { return l.Name == skill })
			if err := r.execute(ctx, s, r.options.Project, r.liftJobs(skill, "")); err != nil {
				return err
			}
			without := r.options.Project.With(record.WithoutVariant(skill), others)
			if err := r.execute(ctx, s, without, r.liftJobs(skill, record.ForLift)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *Runner) liftJobs(skill string, purpose record.Purpose) (jobs []job) {
	for i := range r.run.Cases {
		c := &r.run.Cases[i]
		for repeat := 0; repeat < r.run.Repeat && slices.Contains(r.options.Lift[skill], c.ID); repeat++ {
			jobs = append(jobs, job{target.Job{Case: c, Repeat: repeat}, purpose})
		}
	}
	return jobs
}
