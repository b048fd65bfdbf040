package grade

import (
	"context"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// Arguments is the score of the arguments of a right choice. A wrong choice does not get it.
const Arguments = "arguments"

func arguments(neutral []string) Grader {
	return Grader{
		Measure: Measure{
			Name: Arguments, Title: "Arguments", Scope: OwnSkill, Threshold: new(golden.OutOf(8, 10)),
			Unjudged: "no case that expects arguments got the right skill",
			Ungiven:  "this router chooses skills, and gives no arguments",
		},
		Applies: func(c *golden.Case) bool { return c.Arguments != nil },
		Grade: func(_ context.Context, c *golden.Case, t *transcript.Transcript) Score {
			if Choice(c, t, neutral).Outcome != golden.Correct {
				return Score{}
			}
			check := c.CheckArguments(t.Calls)
			if check == nil {
				return Score{}
			}
			return FromProblems(WrongArguments, check.Problems)
		},
	}
}

// FromProblems passes when there are none.
func FromProblems(kind Kind, problems []string) Score {
	if len(problems) == 0 {
		return Score{Result: Pass}
	}
	return Score{Result: Miss, Kind: kind, Why: strings.Join(problems, "; ")}
}
