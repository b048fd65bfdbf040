package grade

import (
	"context"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// The scores of the choice of skill.
const (
	Accuracy      = "accuracy"
	FalseTriggers = "false_triggers"
	// WeakLabels stands apart from the other two, so that a guessed label neither hides a loss nor decides a gate.
	WeakLabels = "weak_labels"
	// OptionalSkill is for a case that accepts both a skill and no skill, which is in neither rate.
	OptionalSkill = "optional_skill"
)

func accuracy(neutral []string) Grader {
	return Grader{
		Measure: Measure{
			Name: Accuracy, Title: "Accuracy", Scope: ExpectedSkills,
			Threshold: new(golden.OutOf(8, 10)), Unjudged: "no case expects a skill",
		},
		Applies: func(c *golden.Case) bool { return c.Positive() && !c.Weak },
		Grade:   choice(neutral),
	}
}

func weakLabels(neutral []string) Grader {
	return Grader{
		Measure: Measure{Name: WeakLabels, Title: "Weak labels", Scope: NamedSkills},
		Applies: func(c *golden.Case) bool { return c.Weak },
		Grade:   choice(neutral),
	}
}

func optionalSkill(neutral []string) Grader {
	return Grader{
		Measure: Measure{Name: OptionalSkill, CaseOnly: true},
		Applies: func(c *golden.Case) bool { return len(c.Expect) > 1 && !c.Positive() && !c.Weak },
		Grade:   choice(neutral),
	}
}

func falseTriggers(neutral []string) Grader {
	return Grader{
		Measure: Measure{
			Name: FalseTriggers, Title: "False triggers", Scope: ForbiddenSkills, CountsMisses: true,
			Threshold: new(golden.OutOf(1, 10)), Unjudged: "no case forbids a skill",
		},
		Applies: func(c *golden.Case) bool { return c.Negative() && !c.Weak },
		Grade: func(_ context.Context, c *golden.Case, t *transcript.Transcript) Score {
			chosen := Choice(c, t, neutral)
			if !chosen.FalseTrigger {
				return Score{Result: Pass}
			}
			miss := missOf(c, t, chosen)
			miss.Against = chosen.Unwanted
			if chosen.Outcome == golden.Malformed { // nothing shows that it was not a call of a forbidden skill
				miss.Against = slices.Concat(chosen.Unwanted, c.Not)
			}
			return miss
		},
	}
}

// Choice holds the skills that fired against the case's labels.
func Choice(c *golden.Case, t *transcript.Transcript, neutral []string) golden.Score {
	return c.Score(golden.Answer{Fired: t.Fired, Malformed: t.Malformed != ""}, neutral)
}

func choice(neutral []string) func(context.Context, *golden.Case, *transcript.Transcript) Score {
	return func(_ context.Context, c *golden.Case, t *transcript.Transcript) Score {
		chosen := Choice(c, t, neutral)
		if chosen.Outcome == golden.Correct {
			return Score{Result: Pass}
		}
		miss := missOf(c, t, chosen)
		if chosen.Outcome == golden.Wrong && len(chosen.Unwanted) == 0 {
			miss.Against = chosen.Missing // the skills that did fire have done their part
		}
		return miss
	}
}

func missOf(c *golden.Case, t *transcript.Transcript, chosen golden.Score) Score {
	miss := Score{Result: Miss}
	hidden := t.Overrun.Explain(c.Expect)
	switch {
	case hidden != "" && !chosen.FalseTrigger:
		miss.Kind, miss.Why = OverBudget, hidden
	case chosen.Outcome == golden.Malformed && t.Text != "":
		miss.Kind, miss.Why = Malformed, t.Malformed+": "+t.Text
	case chosen.Outcome == golden.Malformed:
		miss.Kind, miss.Why = Malformed, t.Malformed
	case chosen.FalseTrigger:
		miss.Kind = FalseTrigger
	case len(chosen.Unwanted) > 0:
		miss.Kind = WrongSkill
	case len(chosen.Missing) > 0 && len(t.Fired) > 0:
		miss.Kind, miss.Why = MissingSkill, strings.Join(chosen.Missing, " and ")+" did not fire"
	default:
		miss.Kind, miss.Why = CalledNothing, t.Text
	}
	return miss
}

// OfChoice reports whether a score of this name is about which skills fired.
func OfChoice(name string) bool {
	return name == Accuracy || name == FalseTriggers || name == WeakLabels || name == OptionalSkill
}

// Rescore scores a stored choice of skills afresh, and keeps the trial's other scores.
// A baseline needs that, since the neutral skills may have changed since it was saved.
type Rescore func(c *golden.Case, t *transcript.Transcript, stored Scores) Scores

// Rescorer returns the Rescore for some neutral skills.
func Rescorer(neutral []string) Rescore {
	graders := []Grader{accuracy(neutral), falseTriggers(neutral), weakLabels(neutral), optionalSkill(neutral)}
	return func(c *golden.Case, t *transcript.Transcript, stored Scores) Scores {
		scores, _ := Trial(context.Background(), graders, c, t) // these graders give no errors
		rightChoice := scores.Missed() == nil
		for _, score := range stored {
			if !OfChoice(score.Name) && (rightChoice || score.Name != Arguments) {
				scores = append(scores, score)
			}
		}
		return scores
	}
}
