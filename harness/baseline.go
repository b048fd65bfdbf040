package harness

import (
	"bytes"
	"fmt"
	"os"

	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// OpenRun reads the run or baseline file that a name locates; see record.Store.Locate.
// The path is that of its record, and empty for a baseline.
func OpenRun(store record.Store, name string) (run *record.Run, path string, err error) {
	if path, err = store.Locate(name); err != nil {
		return nil, "", err
	}
	if record.IsRecord(path) {
		run, err = record.Read(path)
		return run, path, err
	}
	baseline, err := record.ReadBaseline(path)
	if err != nil {
		return nil, "", err
	}
	return baseline.AsRun(path), "", nil
}

// OpenBaseline reads a baseline file, or makes a baseline of a run.
func OpenBaseline(store record.Store, name string) (*record.Baseline, error) {
	at := problem.Position{Path: name}
	path, err := store.Locate(name)
	if err != nil {
		return nil, problem.New(at, "no such baseline or run; --save-baseline writes a baseline")
	}
	if !record.IsRecord(path) {
		return record.ReadBaseline(path)
	}
	run, err := record.Read(path)
	if err != nil {
		return nil, err
	}
	if run.Faulted() {
		return nil, problem.New(at,
			"faults were injected into this run, so it cannot be a baseline; run again without --fault")
	}
	return compare.BaselineOf(run, summary.Of(run)), nil
}

// Rebase holds a stored run against another baseline. No model can be asked now, so the first pass alone decides.
func Rebase(run *record.Run, baseline *record.Baseline) error {
	if shard := run.Selection.Shard; shard.Count > 0 { // it would be held to no gate, and exit 0
		return fmt.Errorf("run %s is only shard %s; compare what `skilldrill merge` makes of all the shards", run.ID, shard)
	}
	if run.Drills != nil {
		return fmt.Errorf("run %s holds drills, which have no baseline", run.ID)
	}
	run.Baseline, run.Base, run.Confirms = baseline.NamedAs(run), nil, false
	run.Saving, run.Accepted = false, false
	kept := run.Trials[:0]
	for _, trial := range run.Trials {
		if trial.Variant == "" {
			kept = append(kept, trial)
		}
	}
	run.Trials = kept
	return compare.Check(run)
}

// CheckBaselineTarget refuses to save over a file that is something else.
func CheckBaselineTarget(path string) error {
	info, err := os.Stat(path)
	if err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose
	}
	// It is not parsed, since saving again is the way out of a merge conflict.
	text, _ := textfile.Read(path)
	if !bytes.Contains(text, []byte(`"format_version"`)) || !bytes.Contains(text, []byte(`"answers"`)) || record.IsRecord(path) {
		return fmt.Errorf("--save-baseline: %s exists and is not a baseline; choose another path, or delete it", path)
	}
	return nil
}
