package history

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// Digest is what lists and trends need of a run.
type Digest struct {
	Ref
	Err error // why the record cannot be read; then nothing below is set

	Started time.Time
	Status  gate.Status
	Reason  string
	Cases   int
	Drills  bool
	// Whole is set for a finished run of all its cases, with no faults in front of a model.
	Whole    bool
	Readings []Reading

	files map[string]bool // the names of its case files
	tasks []Task
}

// Reading is one measure of one model, and always has data. Drills have no model.
type Reading struct {
	Measure string // its title
	Model   string
	stats.Rate
}

func digestOf(ref Ref, result *harness.Result) *Digest {
	run := result.Run
	d := &Digest{
		Ref: ref, Started: run.Started, Status: result.Verdict.Status, Reason: result.Verdict.Reason(), Cases: len(run.Cases),
		Drills: run.Drills != nil, Whole: !run.Selection.Partial() && run.Unfinished() == "" && len(run.ModelFaults) == 0,
		tasks: tasksOf(ref, run), files: map[string]bool{},
	}
	for _, m := range result.Models {
		for _, column := range m.Columns() {
			if column.Rate != nil && column.Rate.Value != nil {
				d.Readings = append(d.Readings, Reading{column.Title, m.Name, *column.Rate})
			}
		}
	}
	for i := range run.Cases {
		d.files[filepath.Base(cmp.Or(run.Cases[i].Source.Path, "."))] = true
	}
	return d
}

// comparable keeps a run of some other suite, given by --cases, out of a trend.
func (d *Digest) comparable(other *Digest) bool {
	for name := range d.files {
		if other.files[name] {
			return other.Whole && d.Drills == other.Drills
		}
	}
	return false
}
