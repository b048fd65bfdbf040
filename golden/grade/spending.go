package grade

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// The scores of what one trial of an agent case took.
const (
	Tokens  = "tokens"
	Turns   = "turns"
	Seconds = "seconds"
	Cost    = "cost"
)

// DefaultNumber is how one of those scores is gated when the project does not say.
// A large rise is a warning. Time depends on the machine and the hour, so it is only shown.
func DefaultNumber(name string) Number {
	if name == Seconds {
		return Number{}
	}
	return Number{Tolerance: new(0.5), Warns: true}
}

// spending makes a grader of a function that reads a number, and reports whether the trial has it.
func spending(name string, read func(*transcript.Transcript) (float64, bool)) Grader {
	return Grader{
		Measure: Measure{Name: name, Number: new(DefaultNumber(name))},
		Applies: func(c *golden.Case) bool { return c.Kind() == golden.AgentCase },
		Grade: func(_ context.Context, _ *golden.Case, t *transcript.Transcript) Score {
			if t.Work == nil {
				return Score{}
			}
			if value, known := read(t); known {
				return Score{Result: Measured, Value: value}
			}
			return Score{}
		},
	}
}

// tokensOf counts recorded replies too, which the transcript's own total leaves out.
func tokensOf(t *transcript.Transcript) (float64, bool) {
	inTurns := 0
	for _, turn := range t.Conversation {
		inTurns += turn.Tokens.Input + turn.Tokens.Output
	}
	all := max(inTurns, t.Tokens.Input+t.Tokens.Output)
	return float64(all), all > 0
}

func turnsOf(t *transcript.Transcript) (float64, bool) {
	return float64(t.Conversation.Replies()), true
}

// secondsOf has no value if any reply came from a recording, since that takes no time.
func secondsOf(t *transcript.Transcript) (float64, bool) {
	return t.Work.Seconds, !t.Cached && t.Attempts >= t.Conversation.Replies()
}

func costOf(t *transcript.Transcript) (float64, bool) {
	if _, counted := tokensOf(t); !counted || t.Work.Cost == nil {
		return 0, false
	}
	return *t.Work.Cost, true
}
