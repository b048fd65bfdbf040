package grade

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// Drill is the score of a trial under a fault. A warning passes, and so does a failure that is waived.
const Drill = "drill"

func drill() Grader {
	return Grader{
		Measure: Measure{Name: Drill, Title: "Drills passed"},
		Applies: func(c *golden.Case) bool { return c.Kind() == golden.DrillCase },
		Grade: func(_ context.Context, _ *golden.Case, t *transcript.Transcript) Score {
			if t.Drill == nil {
				return Score{Result: Error, Why: "not run"}
			}
			if len(t.Drill.Findings) == 0 {
				return Score{Result: Pass}
			}
			switch worst := t.Drill.Findings[0]; {
			case worst.Severity == transcript.Inconclusive:
				return Score{Result: Error, Why: worst.Detail}
			case worst.Severity == transcript.Fails && t.Drill.Waived == "":
				return Score{Result: Miss, Kind: Kind(worst.Verdict), Why: worst.Detail}
			default:
				return Score{Result: Pass, Why: worst.Detail}
			}
		},
	}
}
