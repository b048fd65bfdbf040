package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// savedTrials returns each case's trials as a baseline keeps them. On a noisy target a number differs in every
// trial, which would rewrite every line at every save, so each trial gets one steady value for its case.
func savedTrials(run *record.Run, model *summary.Model) [][]*record.Trial {
	byCase := make([][]*record.Trial, len(model.Rows))
	for i := range model.Rows {
		byCase[i] = model.Rows[i].First(model.Results[i].Trials)
	}
	for i := range run.Measures {
		measure := &run.Measures[i]
		if !model.Definition.Noisy || measure.Number == nil || !measure.Compared() || model.Of(measure.Name).Applies == 0 {
			continue
		}
		for j, value := range steadyValues(run, model, measure, byCase) {
			byCase[j] = slices.Clone(byCase[j])
			for k, trial := range byCase[j] {
				if trial.Answered() && trial.Scores.Find(measure.Name) != nil {
					byCase[j][k] = withValue(trial, measure.Name, value, isComparable(model.Rows[j].Case, trial))
				}
			}
		}
	}
	return byCase
}

// withValue returns a copy of a trial that has another value for a score or, unless it is kept, none.
func withValue(trial *record.Trial, name string, value float64, kept bool) *record.Trial {
	saved := *trial
	saved.Scores = slices.Clone(trial.Scores)
	if saved.Scores.Find(name).Value = value; !kept {
		saved.Scores = slices.DeleteFunc(saved.Scores, func(s grade.Score) bool { return s.Name == name })
	}
	return &saved
}

// steadyValues gives each case its mean to three digits. The values of the earlier baseline stay for as long as
// their sum is close to today's, so small rises still add up against them.
func steadyValues(run *record.Run, model *summary.Model, measure *grade.Measure, byCase [][]*record.Trial) []float64 {
	const mostDrift = 0.1
	values, earlier := make([]float64, len(byCase)), map[int]float64{}
	paired, counterpart := run.PairedCases(), run.Counterpart(model.Definition)
	var before, after float64
	for i := range byCase {
		c := model.Rows[i].Case
		values[i], _ = strconv.ParseFloat(fmt.Sprintf("%.3g", meanOf(c, byCase[i], measure.Name)), 64) // it was just written
		if counterpart == nil || paired[c.ID] == nil || math.IsNaN(values[i]) {
			continue
		}
		answers := paired[c.ID].Answers[counterpart.Name]
		if at := slices.IndexFunc(answers, func(a record.Answer) bool { return a.Scores.Find(measure.Name) != nil }); at >= 0 {
			earlier[i] = answers[at].Scores.Find(measure.Name).Value
			before, after = before+earlier[i], after+values[i]
		}
	}
	if math.Abs(after-before) <= before*min(mostDrift, *measure.Number.Tolerance/2) {
		for i, value := range earlier {
			values[i] = value
		}
	}
	return values
}
