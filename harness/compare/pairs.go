package compare

import (
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
)

// pair is one case's trials on both sides. A trial that never ran is nil.
type pair struct {
	*golden.Case
	before, after []*record.Trial // after is by repeat, and includes confirmation trials
	rated         int             // how many of after count in the rates
	// base is set under --base, where the earlier side gets confirmation trials too. before is its first pass.
	base []*record.Trial
	// assumed is set under --base for a case that cannot have got worse, so that the ref was not asked.
	assumed bool
}

func pairTrials(run *record.Run, now *summary.Model, paired map[string]*record.BaselineCase, model string) (pairs []*pair) {
	rescore := grade.Rescorer(run.Neutral)
	var atBase []summary.Row
	if run.Base != nil {
		atBase = summary.Rows(run, now.Name, record.BaseVariant)
	}
	for i := range now.Rows {
		row, stored := &now.Rows[i], paired[now.Rows[i].Case.ID]
		if stored == nil {
			continue
		}
		p := &pair{Case: row.Case, rated: now.Results[i].Trials}
		p.after = row.First(max(p.rated, len(row.Trials)))
		switch {
		case atBase == nil:
			for _, answer := range stored.Answers[model] {
				p.before = append(p.before, slices.Repeat([]*record.Trial{new(answer.Trial(p.Case, rescore))}, answer.Trials)...)
			}
		case len(atBase[i].Trials) == 0:
			p.before, p.assumed = p.after[:p.rated], true
		default:
			p.base = atBase[i].First(max(p.rated, len(atBase[i].Trials)))
			p.before = p.base[:p.rated]
		}
		if len(p.before) > 0 {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// at returns both sides as a look of so many trials sees them. It reports false if an extra trial has not run.
func (p *pair) at(trials int) (before, after []*record.Trial, complete bool) {
	if trials <= p.rated || p.assumed {
		return p.before, p.after[:p.rated], true
	}
	has := func(side []*record.Trial) bool {
		return len(side) >= trials && !slices.Contains(side[p.rated:trials], nil)
	}
	switch {
	case !has(p.after) || p.base != nil && !has(p.base):
		return nil, nil, false
	case p.base != nil:
		return p.base[:trials], p.after[:trials], true
	default:
		return p.before, p.after[:trials], true
	}
}

// Before returns the earlier side as a run of its own, with the thresholds that it was accepted under.
func (m *Model) Before(run *record.Run) (*record.Run, summary.Model) {
	before := &record.Run{Header: record.Header{Repeat: run.Repeat, Measures: run.Measures, Neutral: run.Neutral, Skills: run.Skills}}
	if run.Base == nil && run.Selection.Filter == "" {
		before = run.Baseline.AsRun("")
	} else { // only the paired cases have answers, or are like for like
		for _, p := range m.pairs {
			before.Cases = append(before.Cases, *p.Case)
			if p.Routes() {
				before.Repeat = len(p.before)
			}
			for repeat, trial := range p.before {
				if trial != nil {
					earlier := *trial
					earlier.Model, earlier.Case, earlier.Repeat, earlier.Variant, earlier.Purpose = m.BaselineName, p.ID, repeat, "", ""
					before.Trials = append(before.Trials, earlier)
				}
			}
		}
	}
	before.Gates = run.Baseline.Gates
	i := slices.IndexFunc(run.Baseline.Models, func(b record.BaselineModel) bool { return b.Name == m.BaselineName })
	return before, summary.OfTarget(before, run.Baseline.Models[i].Definition)
}

// Unpaired returns the figures of the cases that the baseline says nothing about.
func (m *Model) Unpaired(run *record.Run, on target.Definition) summary.Model {
	paired := make(map[*golden.Case]bool, len(m.pairs))
	for _, p := range m.pairs {
		paired[p.Case] = true
	}
	rest := &record.Run{Header: run.Header, Trials: run.Trials}
	for i := range run.Cases {
		if !paired[&run.Cases[i]] {
			rest.Cases = append(rest.Cases, run.Cases[i])
		}
	}
	return summary.OfTarget(rest, on)
}

// MayHaveLost reports whether any case did worse on any score than it did before, or may have but for errors.
func (m *Model) MayHaveLost() bool {
	return slices.ContainsFunc(m.Tests, func(t Test) bool { return t.Worse > 0 && t.Means == nil }) ||
		slices.ContainsFunc(m.pairs, func(p *pair) bool {
			return !p.assumed && summary.TallyOf(slices.Concat(p.before, p.after), nil, "").Unknown > 0
		})
}
