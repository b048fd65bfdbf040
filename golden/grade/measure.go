package grade

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
)

// Measure describes a score: what it is called, and how it is added up and gated.
// A record stores its measures, so any build can judge a run without the graders that scored it.
type Measure struct {
	Name string `json:"name"`
	// Title heads the score's column in reports. With none, it has no column.
	Title string `json:"title,omitempty"`
	// CaseOnly is set for a score that only decides whether its case passed, and is not compared with a baseline.
	CaseOnly bool  `json:"case_only,omitempty"`
	Scope    Scope `json:"scope,omitempty"`
	// Threshold is the default gate on the rate. Nil leaves the score to the comparison with a baseline.
	Threshold *golden.Threshold `json:"threshold,omitempty"`
	// CountsMisses is set when the rate is that of the misses, so that Threshold is a ceiling.
	CountsMisses bool `json:"counts_misses,omitempty"`
	// Unjudged tells the user why there is nothing to judge. If it is empty, the gate is then left out.
	Unjudged string `json:"unjudged,omitempty"`
	// Ungiven is set for a score of something that not every target gives, and says so to the user.
	Ungiven string `json:"ungiven,omitempty"`
	// Number is set for a score that is a number. It is nil for one that passes or misses.
	Number *Number `json:"number,omitempty"`
}

// Number says how a numeric score is gated. Lower is better, as it is for tokens, time and cost.
type Number struct {
	// AtMost is a ceiling on the mean. Nil is none.
	AtMost *float64 `json:"at_most,omitempty"`
	// Tolerance is how far the mean may rise above a baseline's: 0.5 allows half as much again.
	// Nil keeps the score out of baselines.
	Tolerance *float64 `json:"tolerance,omitempty"`
	// Warns is set when a rise beyond the tolerance is a warning, and never a failure.
	Warns bool `json:"warns,omitempty"`
}

// FailsOnRise reports whether a rise can fail a run. It is false for nil.
func (n *Number) FailsOnRise() bool { return n != nil && n.Tolerance != nil && !n.Warns }

// Gated reports whether the number can fail a run in any way. It is false for nil.
func (n *Number) Gated() bool { return n != nil && (n.AtMost != nil || n.FailsOnRise()) }

// Scope says which skills a case's score is about. The zero Scope has figures only for the whole suite.
type Scope string

// The scopes.
const (
	ExpectedSkills  Scope = "expected"  // each skill that the case expects
	ForbiddenSkills Scope = "forbidden" // each that it forbids; a case that expects no skill forbids all
	OwnSkill        Scope = "own"       // the one skill that it expects or runs
	NamedSkills     Scope = "named"     // each skill that it names in any way
)

// Skills lists the skills whose own figures include the case. A case that expects no skill is not
// among them, since it is the same for every skill.
func (m *Measure) Skills(c *golden.Case) []string {
	switch {
	case c.OwnCatalogue(): // it says nothing of how the project's skills fare among each other
		return nil
	case m.Scope == NamedSkills:
		return c.Named()
	case m.Scope == ForbiddenSkills:
		return c.Not
	case m.Scope == ExpectedSkills, m.Scope == OwnSkill && len(c.Expect) == 1:
		return c.Expect
	case m.Scope == OwnSkill && c.Subject() != "":
		return []string{c.Subject()}
	default:
		return nil
	}
}

// Favours reports whether a score is good for one skill or, with no name, for the suite.
func (m *Measure) Favours(score *Score, skill string) bool {
	switch {
	case score.Result != Miss:
		return true
	case skill == "", len(score.Against) == 0 && m.Scope != ForbiddenSkills:
		return false
	default:
		return !slices.Contains(score.Against, skill)
	}
}

// Words is the name as it stands in a sentence.
func (m *Measure) Words() string { return strings.ReplaceAll(m.Name, "_", " ") }

// Compared reports whether the score is tested against a baseline.
func (m *Measure) Compared() bool {
	return !m.CaseOnly && (m.Number == nil || m.Number.Tolerance != nil)
}
