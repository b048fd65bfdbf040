package summary

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Row is every trial of one case on one model, on the project as it is.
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

// Rows arranges a model's trials by case, in the run's order.
func Rows(run *record.Run, model string) []Row {
	rows := make([]Row, len(run.Cases))
	byID := make(map[string]*Row, len(rows))
	for i := range rows {
		rows[i].Case = &run.Cases[i]
		byID[run.Cases[i].ID] = &rows[i]
	}
	for i := range run.Trials {
		trial := &run.Trials[i]
		row := byID[trial.Case]
		if trial.Model != model || trial.Variant != "" || row == nil {
			continue
		}
		for len(row.Trials) <= trial.Repeat {
			row.Trials = append(row.Trials, nil)
		}
		row.Trials[trial.Repeat] = trial
	}
	return rows
}

// modelTrials is how often a skill or workflow case is tried on a language model.
const modelTrials = 10

// OwnThreshold is the share of its own trials that a case must pass, or nil. A skill or workflow
// case that a language model takes part in needs 8/10; any other of those, all.
func OwnThreshold(c *golden.Case, traits target.Traits) *golden.Threshold {
	switch {
	case c.Kind() == golden.DrillCase:
		return nil
	case c.Pass != nil || c.Routes():
		return c.Pass
	case c.NeedsModel() && traits.Noisy:
		return new(golden.OutOf(8, modelTrials))
	default:
		return new(golden.OutOf(1, 1))
	}
}

// OwnGateTrials is how many trials a case's own threshold is judged on: `pass: 8/10` asks for ten.
func OwnGateTrials(c *golden.Case, traits target.Traits, repeat int) int {
	own := OwnThreshold(c, traits)
	if own == nil || !traits.Noisy && c.Routes() {
		return repeat
	}
	if own.Denominator() == 0 && c.Executes() && c.NeedsModel() && traits.Noisy {
		return max(repeat, modelTrials) // one trial cannot show 80%
	}
	return max(repeat, min(own.Denominator(), record.MaxRepeat))
}

// RatedTrials is how many trials of a case count in the rates. For a skill or workflow case they
// are those that its gate judges, so that a failed gate never stands beside a rate of 100%.
func RatedTrials(c *golden.Case, traits target.Traits, repeat int) int {
	if c.Routes() {
		return repeat
	}
	return OwnGateTrials(c, traits, repeat)
}
