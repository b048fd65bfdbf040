// Package route picks the skill for a request. A router sees listings and the request, never a label.
package route

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

// Router decides which skills a request needs. An error means that there is no decision,
// though what is known of the attempt is still returned.
type Router interface {
	Route(ctx context.Context, request Request) (Decision, error)
}

// Ranker is a router that can order a catalogue, and so can draw up a shortlist for another.
type Ranker interface {
	// Rank returns at most depth candidates, best first, whether or not any fits well enough to fire.
	Rank(ctx context.Context, request Request, depth int) ([]Candidate, error)
}

// Decision is a router's answer.
type Decision struct {
	Fired      []string    `json:"fired,omitempty"`      // in the order called; none means no skill
	Calls      []Call      `json:"-"`                    // each of them, repeats included; Raw has them too
	Malformed  string      `json:"malformed,omitempty"`  // why the answer cannot be used
	Text       string      `json:"text,omitempty"`       // what the model said
	Candidates []Candidate `json:"candidates,omitempty"` // best first, from routers that rank
	Overrun    Overrun     `json:"over_budget,omitzero"`
	Tiers      *Trail      `json:"tiers,omitempty"` // nil where there are none

	Served    string      `json:"served,omitempty"`
	Tokens    model.Usage `json:"tokens,omitzero"`
	LatencyMS float64     `json:"latency_ms,omitempty"`
	Attempts  int         `json:"attempts,omitempty"`
	Raw       string      `json:"raw,omitempty"`
	// Steady holds thresholds at which a router that has one would decide the same.
	Steady lexical.Span `json:"-"`
}

// Call is one use of a skill.
type Call struct {
	Skill     string
	Arguments string // as the router wrote them: a JSON object, or nothing
}

// Candidate is a skill with a router's score for it.
type Candidate struct {
	Skill string  `json:"skill"`
	Score float64 `json:"score"`
}

// Offered returns the listings that a router may choose from.
func Offered(listings []skills.Listing) []skills.Listing {
	return slices.DeleteFunc(slices.Clone(listings), func(l skills.Listing) bool { return l.Hidden })
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Choice words the decision: the skills that fired, "no_skill" or "(malformed)".
func (d *Decision) Choice() string {
	parts := slices.Sorted(slices.Values(d.Fired))
	if d.Malformed != "" {
		parts = append(parts, "(malformed)")
	}
	return cmp.Or(strings.Join(parts, " + "), skills.NoSkill)
}
