package grade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// Result is how a trial did on one score.
type Result string

// The results. An Error makes the whole trial an error, so it is never stored as a score.
const (
	Pass     Result = "pass"
	Miss     Result = "miss"
	Error    Result = "error"
	Measured Result = "number"
)

// Score is one grader's answer for one trial.
type Score struct {
	Name   string  `json:"name"`
	Result Result  `json:"result"`
	Value  float64 `json:"value,omitempty"`
	// Against names the skills at fault, where a miss is not the fault of all those in the measure's scope.
	Against []string `json:"against,omitempty"`
	Kind    Kind     `json:"kind,omitempty"` // of a miss
	Why     string   `json:"why,omitempty"`
	// Findings are those of an agent case, one for each expectation that was checked.
	Findings []Finding `json:"findings,omitempty"`
}

// Kind says in two or three words how a trial missed.
type Kind string

// The kinds of miss that the graders of this package give.
const (
	WrongSkill     Kind = "wrong skill"
	CalledNothing  Kind = "called nothing"
	MissingSkill   Kind = "missing skill" // of several that must all fire
	WrongArguments Kind = "wrong arguments"
	FalseTrigger   Kind = "false trigger"
	Malformed      Kind = "malformed"
	Mismatch       Kind = "mismatch" // of a skill or workflow case
	OverBudget     Kind = "hidden by the budget"
	Errored        Kind = "error"
)

// Scores are those of one trial.
type Scores []Score

// Find returns the score of that name, or nil.
func (s Scores) Find(name string) *Score {
	for i := range s {
		if s[i].Name == name {
			return &s[i]
		}
	}
	return nil
}

// Missed returns the first score that missed, or nil if the trial passed.
func (s Scores) Missed() *Score {
	for i := range s {
		if s[i].Result == Miss {
			return &s[i]
		}
	}
	return nil
}

// Outcome sums up a graded trial in one word. Wrong arguments leave a right choice correct.
func (s Scores) Outcome(t *transcript.Transcript) golden.Outcome {
	switch {
	case t.Malformed != "":
		return golden.Malformed
	case slices.ContainsFunc(s, func(score Score) bool { return score.Result == Miss && score.Name != Arguments }):
		return golden.Wrong
	default:
		return golden.Correct
	}
}

// Answer words a graded trial for a reader, such as "refund + (wrong arguments)" or "(passed)".
func (s Scores) Answer(c *golden.Case, t *transcript.Transcript) string {
	if !c.Routes() {
		if s.Missed() != nil {
			return "(missed)"
		}
		return "(passed)"
	}
	parts := []string{t.Choice()}
	for _, score := range s {
		switch {
		case score.Name == Arguments && score.Result == Pass:
			parts = append(parts, "(right arguments)")
		case score.Result == Miss && !OfChoice(score.Name):
			parts = append(parts, "("+cmp.Or(string(score.Kind), "missed "+score.Name)+")")
		}
	}
	return strings.Join(parts, " + ")
}
