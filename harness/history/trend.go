package history

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/record"
)

// A trend reads no more than this, so that a report costs the same however many runs are stored.
const (
	trendRuns  = 30
	trendBytes = 32 << 20
)

// Trend is some comparable runs, oldest first. One run alone makes none.
type Trend []*Digest

// TrendOf keeps, of digests that come newest first, the whole runs of the same suite as the newest whole one.
func TrendOf(digests []*Digest) (trend Trend) {
	newest := slices.IndexFunc(digests, func(d *Digest) bool { return d.Whole })
	for _, d := range slices.Backward(digests) {
		if newest >= 0 && digests[newest].comparable(d) {
			trend = append(trend, d)
		}
	}
	if len(trend) < 2 {
		return nil
	}
	return trend
}

// TrendUpTo ends with a result, as it is now judged. A partial run has none.
func (a *Archive) TrendUpTo(id string, result *harness.Result) Trend {
	last := digestOf(Ref{ID: id}, result)
	refs, err := a.List()
	if err != nil || !last.Whole {
		return nil
	}
	var earlier []Ref
	var bytes int64
	for _, ref := range refs {
		if ref.ID >= id || ref.Faulted != last.Drills {
			continue
		}
		if info, err := os.Stat(ref.Path); err == nil {
			bytes += info.Size()
		}
		if len(earlier) == trendRuns-1 || bytes > trendBytes {
			break
		}
		earlier = append(earlier, ref)
	}
	return TrendOf(append([]*Digest{last}, a.Digests(earlier)...))
}

// TrendBeside follows the runs that are stored with a record. One that lies in no store, such as a
// copy from another machine, has no trend.
func TrendBeside(result *harness.Result) Trend {
	store := record.Store{Dir: filepath.Dir(filepath.Dir(result.Record))}
	if store.Path(result.Run.ID) != filepath.Clean(result.Record) {
		return nil
	}
	if result.Run.Faulted() {
		store.Dir = filepath.Dir(store.Dir)
	}
	return Open(store).TrendUpTo(result.Run.ID, result)
}
