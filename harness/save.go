package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// SaveBaseline makes a result the baseline in a file, unless its run is unfit for one or needs accepting,
// which fails its verdict. Where the result was not judged against the baseline that it replaces,
// replaced is that judgement.
func SaveBaseline(ctx context.Context, result *Result, path string) (replaced *Result, err error) {
	run := *result.Run
	if run.Base != nil { // the ref would stand in for an accepted baseline
		return nil, errors.New("baseline not saved: the run was made with --base; save one that was made without it")
	}
	if err := compare.Unfit(&run, result.Models); err != nil {
		return nil, fmt.Errorf("baseline not saved: %w", err)
	}
	judged := []*Result{{Run: &run, Models: result.Models, Comparison: result.Comparison}}
	if replaced, err = againstFile(ctx, run, path); err != nil {
		return nil, err
	} else if replaced != nil && result.Comparison == nil {
		judged[0] = replaced
	} else if replaced != nil {
		judged = append(judged, replaced)
	}
	for _, one := range judged {
		if reasons := gate.Unaccepted(one.Run, one.Models, one.Comparison); len(reasons) > 0 && !run.Accepted {
			result.Verdict.FailUnaccepted(reasons[0])
			const mostNamed = 3
			return replaced, fmt.Errorf("baseline not saved: %s; if that is meant, save it with --accept", phrase.List(reasons, mostNamed))
		}
	}
	return replaced, compare.BaselineOf(&run, result.Models).Save(path)
}

// againstFile judges a run against the baseline at a path.
// It is nil if there is none with any of the run's models, or if that is the run's own.
func againstFile(ctx context.Context, run record.Run, path string) (*Result, error) {
	own := run.Baseline
	file, err := record.ReadBaseline(path)
	if err != nil {
		return nil, nil //nolint:nilerr // there is no earlier baseline, or saving is the way to mend it
	}
	run.Baseline, run.Base, run.Confirms = file.NamedAs(&run), nil, false
	if err := rerankBaseline(ctx, &run); err != nil {
		return nil, err
	}
	if hash.Of([]any{own}) == hash.Of([]any{run.Baseline}) {
		return nil, nil
	}
	// Even where no case pairs, its figures show whether the run is below it.
	if replaced := Assess(&run); len(replaced.Comparison.Models) > 0 {
		return replaced, nil
	}
	return nil, nil
}
