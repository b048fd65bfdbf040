package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// mostBaselineErrors is the share of a model's trials that may be errors in a saved baseline.
// Each one leaves every later comparison a little less able to decide.
const mostBaselineErrors = 0.02

// BaselineOf reduces a run to what later comparisons need.
func BaselineOf(run *record.Run, models []summary.Model) *record.Baseline {
	baseline := &record.Baseline{FormatVersion: record.FormatVersion, Neutral: run.Neutral, Gates: run.Gates.Thresholds()}
	if run.Judge != nil {
		baseline.Judge = new(*run.Judge)
		baseline.Judge.Prices = nil
	}
	for _, measure := range run.Measures {
		if slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return slices.Contains(c.Measures, measure.Name) }) {
			baseline.Measures = append(baseline.Measures, measure)
		}
	}
	for i, listing := range run.ListingsInUse() {
		baseline.Skills = append(baseline.Skills, run.Skills[i].AsBaseline())
		baseline.Skills[i].Listing = listing
	}
	baseline.Cases = make([]record.BaselineCase, len(run.Cases))
	for i := range run.Cases {
		baseline.Cases[i] = record.BaselineCaseOf(&run.Cases[i])
	}
	for _, model := range models {
		model.Definition.Prices = nil
		baseline.Models = append(baseline.Models, record.BaselineModel{Definition: model.Definition, Served: model.Served})
		for i, trials := range savedTrials(run, &model) {
			baseline.Cases[i].Answers[model.Name] = record.AnswersOf(trials, run.Measures)
		}
	}
	slices.SortFunc(baseline.Models, func(a, b record.BaselineModel) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(baseline.Cases, func(a, b record.BaselineCase) int { return cmp.Compare(a.ID, b.ID) })
	return baseline
}

// Unfit says why a run may not be saved as a baseline, or is nil. gate.Unaccepted knows the reasons that a person can overrule.
func Unfit(run *record.Run, models []summary.Model) error {
	if run.Faulted() {
		return errors.New("faults were injected into the run")
	}
	if run.Unmeasured != nil {
		return errors.New("the run left its language models out")
	}
	if run.Selection.Partial() {
		return errors.New("the run is partial")
	}
	if reason := run.Unfinished(); reason != "" {
		return fmt.Errorf("the run is unfinished (%s); finish it with --resume", reason)
	}
	for _, model := range models {
		if unknown := model.Errors + model.Planned - model.Trials; float64(unknown) > mostBaselineErrors*float64(model.Planned) {
			return fmt.Errorf("%d of %d trials on %s are errors, and the limit is %.0f%%; --resume tries them again",
				unknown, model.Planned, model.Name, 100*mostBaselineErrors)
		}
	}
	return nil
}
