package summary

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// Row is every trial of one case on one model and variant.
type Row struct {
	Case   *golden.Case
	Trials []*record.Trial // by repeat; nil where a trial never ran
}

// Trial returns a repeat, or nil if it never ran.
func (r *Row) Trial(repeat int) *record.Trial {
	if repeat >= len(r.Trials) {
		return nil
	}
	return r.Trials[repeat]
}

// First returns so many repeats, with nil for those that never ran.
func (r *Row) First(count int) []*record.Trial {
	if count <= len(r.Trials) {
		return r.Trials[:count]
	}
	return append(slices.Clip(r.Trials), make([]*record.Trial, count-len(r.Trials))...)
}

// Rows arranges a target's trials on one variant by case, in the run's order.
func Rows(run *record.Run, model, variant string) []Row {
	rows := make([]Row, len(run.Cases))
	byID := make(map[string]*Row, len(rows))
	for i := range rows {
		rows[i].Case = &run.Cases[i]
		byID[run.Cases[i].ID] = &rows[i]
	}
	for i := range run.Trials {
		trial := &run.Trials[i]
		row := byID[trial.Case]
		if trial.Model != model || trial.Variant != variant || row == nil {
			continue
		}
		for len(row.Trials) <= trial.Repeat {
			row.Trials = append(row.Trials, nil)
		}
		row.Trials[trial.Repeat] = trial
	}
	return rows
}
