package summary

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// noisyTrials is how often a skill or workflow case is tried on a noisy target, where it has a gate of its own.
const noisyTrials = 10

// Schedule says how often each case is tried on one target, and which cases have a threshold of their own.
type Schedule struct {
	run    *record.Run
	noisy  bool
	paired map[string]*record.BaselineCase
}

// ScheduleOf returns the schedule of one of the run's targets.
func ScheduleOf(run *record.Run, on target.Definition) Schedule {
	s := Schedule{run: run, noisy: on.Noisy}
	executes := func(c golden.Case) bool { return c.Executes() }
	if on.Noisy && run.Counterpart(on) != nil && slices.ContainsFunc(run.Cases, executes) {
		s.paired = run.PairedCases()
	}
	return s
}

func (s Schedule) isNoisyTask(c *golden.Case) bool { return s.noisy && c.Executes() && c.NeedsModel() }

// OwnThreshold is the share of its own trials that a case must pass, or nil. A skill or workflow case
// must pass all, or 8/10 if a noisy target takes part. But then, if the baseline has the case, the
// paired test decides instead: a case that is right nine times in ten would miss 8/10 in one run of fourteen.
func (s Schedule) OwnThreshold(c *golden.Case) *golden.Threshold {
	switch {
	case c.Kind() == golden.DrillCase:
		return nil
	case c.Pass != nil || c.Routes():
		return c.Pass
	case !s.isNoisyTask(c):
		return new(golden.OutOf(1, 1))
	case s.paired[c.ID] != nil && !c.Critical:
		return nil
	default:
		return new(golden.OutOf(8, noisyTrials))
	}
}

// Trials is how many trials a case gets in the first pass: `pass: 8/10` asks for ten.
func (s Schedule) Trials(c *golden.Case) int {
	switch own := s.OwnThreshold(c); {
	case own != nil && own.Denominator() > 0 && (s.noisy || !c.Routes()):
		return max(s.run.Repeat, min(own.Denominator(), record.MaxRepeat))
	case s.isNoisyTask(c) && (own != nil || s.run.Saving): // one trial cannot show 80%
		return max(s.run.Repeat, noisyTrials)
	default:
		return s.run.Repeat
	}
}

// Rated is how many trials of a case count in the rates. For a skill or workflow case that is all
// of the first pass, so that a failed gate never stands beside a rate of 100%.
func (s Schedule) Rated(row *Row) int {
	if row.Case.Routes() {
		return s.run.Repeat
	}
	rated := s.Trials(row.Case)
	for row.Trial(rated) != nil && row.Trial(rated).Purpose == "" { // it was run with no baseline, or with another
		rated++
	}
	return rated
}
