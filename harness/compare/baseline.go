package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// mostBaselineErrors is the share of a model's trials that may be errors in a saved baseline.
// Each one leaves every later comparison a little less able to decide.
const mostBaselineErrors = 0.02

// BaselineOf reduces a run to what later comparisons need.
func BaselineOf(run *record.Run, models []summary.Model) *record.Baseline {
	baseline := &record.Baseline{FormatVersion: record.BaselineVersion, Neutral: run.Neutral, Skills: run.ListingsInUse(), Cases: make([]record.BaselineCase, len(run.Cases))}
	for i, c := range run.Cases {
		baseline.Cases[i] = record.BaselineCaseOf(&c)
		if baseline.Cases[i].Terms != "" || c.Weak { // an older build would pair and score it as a plain case
			baseline.FormatVersion = record.RouterFormatVersion
		}
		if c.Task != nil { // what it depends on stays out, or every edit would rewrite these lines
			baseline.Cases[i].Task = &golden.Task{Kind: c.Task.Kind, Target: c.Task.Target, Hash: c.Task.Hash, UsesModel: c.Task.UsesModel}
			baseline.Cases[i].Pass = c.Pass
		}
	}
	for _, model := range models {
		baseline.Models = append(baseline.Models, record.BaselineModel{Name: model.Name, Served: model.Served, Endpoint: model.Definition.Endpoint, Tiers: model.Definition.Tiers, Ranker: model.Definition.Ranker, Router: model.Definition.Router, Threshold: model.Definition.Threshold})
		baseline.FormatVersion = max(baseline.FormatVersion, model.Definition.OldestFormat())
		for i := range model.Rows {
			answers := map[string]int{}
			for repeat := range model.Results[i].Trials {
				answers[record.AnswerTo(&run.Cases[i], model.Rows[i].Trial(repeat).Answer())]++
			}
			baseline.Cases[i].Answers[model.Name] = answers
		}
	}
	slices.SortFunc(baseline.Models, func(a, b record.BaselineModel) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(baseline.Cases, func(a, b record.BaselineCase) int { return strings.Compare(a.ID, b.ID) })
	return baseline
}

// Unfit says why a run may not be saved as a baseline, or is nil. Missing a threshold is no reason.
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
