package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/skills"
)

// Outcome is how one trial went.
type Outcome string

// The outcomes. Malformed is the model's fault; an Error is no evidence either way.
const (
	Correct   Outcome = "correct"
	Wrong     Outcome = "wrong"
	Malformed Outcome = "malformed"
	Error     Outcome = "error"
)

// Answer is what a router did with a case, reduced to what scoring needs.
type Answer struct {
	Fired     []string
	Malformed bool
	Errored   bool
}

// Score is an answer held against a case.
type Score struct {
	Outcome Outcome
	// FalseTrigger is set when the case is negative and something forbidden fired, or the answer is malformed.
	FalseTrigger bool
	// Unwanted lists the skills that fired against the case's labels.
	Unwanted []string
	// Missing lists the skills that did not fire, of a case that needs all.
	Missing []string
}

// Score judges an answer. A neutral helper may always fire, unless the case names it.
func (c *Case) Score(answer Answer, neutral []string) Score {
	if answer.Errored {
		return Score{Outcome: Error}
	}
	score := Score{Outcome: Correct}
	satisfied := len(c.Expect) == 0 || slices.Contains(c.Expect, skills.NoSkill)
	for _, skill := range answer.Fired {
		switch {
		case slices.Contains(c.Expect, skill):
			satisfied = true
		case c.Forbids(skill, neutral):
			score.FalseTrigger = true
			score.Unwanted = append(score.Unwanted, skill)
		case len(c.Expect) > 0 && !c.tolerates(skill, neutral):
			score.Unwanted = append(score.Unwanted, skill)
		}
	}
	if c.All {
		score.Missing = slices.DeleteFunc(slices.Clone(c.Expect), func(skill string) bool { return slices.Contains(answer.Fired, skill) })
		satisfied = len(score.Missing) == 0
	}
	switch {
	case answer.Malformed:
		score.Outcome, score.FalseTrigger = Malformed, c.Negative()
	case !satisfied || len(score.Unwanted) > 0:
		score.Outcome = Wrong
	}
	return score
}

// Forbids reports whether it is a false trigger for the skill to fire on this case.
func (c *Case) Forbids(skill string, neutral []string) bool {
	return slices.Contains(c.Not, skill) || c.ExpectsNothing() && !c.tolerates(skill, neutral)
}
