// Package grade turns a case and its transcript into named scores. A grader knows nothing of the
// target that made the transcript. Statistics, baselines, gates and reports read only the scores.
package grade

import (
	"context"
	"errors"
	"slices"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// Grader gives one named score.
type Grader struct {
	Measure
	// Applies reports whether a case gets this score.
	Applies func(c *golden.Case) bool
	// Grade scores one trial. It leaves Name empty, and returns the zero Score if there is nothing to judge.
	Grade func(ctx context.Context, c *golden.Case, t *transcript.Transcript) Score
}

// Graders is the table of graders, in the order that reports show their scores.
// The neutral skills may fire on any case that does not name them.
func Graders(neutral []string) []Grader {
	return []Grader{
		accuracy(neutral),
		falseTriggers(neutral),
		taskSuccess(nil),
		arguments(neutral),
		weakLabels(neutral),
		optionalSkill(neutral),
		taskWithoutModel(),
		drill(),
		spending(Tokens, tokensOf),
		spending(Turns, turnsOf),
		spending(Seconds, secondsOf),
		spending(Cost, costOf),
	}
}

// Assign notes in each case which scores it gets, and returns the measures of all the graders.
func Assign(graders []Grader, cases []golden.Case) []Measure {
	var names, previous []string
	for i := range cases {
		names = names[:0]
		for j := range graders {
			if graders[j].Applies(&cases[i]) {
				names = append(names, graders[j].Name)
			}
		}
		if !slices.Equal(names, previous) { // neighbours share one list, which matters in a large suite
			previous = slices.Clone(names)
		}
		cases[i].Measures = previous
	}
	measures := make([]Measure, len(graders))
	for i := range graders {
		measures[i] = graders[i].Measure
	}
	return measures
}

// Trial gives a transcript every score of its case. An error means that a grader could not judge it,
// so the trial is no evidence either way.
func Trial(ctx context.Context, graders []Grader, c *golden.Case, t *transcript.Transcript) (Scores, error) {
	scores := make(Scores, 0, len(c.Measures))
	for i := range graders {
		if !slices.Contains(c.Measures, graders[i].Name) {
			continue
		}
		score := graders[i].Grade(ctx, c, t)
		if score.Result == Error {
			return nil, errors.New(score.Why)
		}
		if score.Result != "" {
			score.Name = graders[i].Name
			scores = append(scores, score)
		}
	}
	return scores, nil
}
