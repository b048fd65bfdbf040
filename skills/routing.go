package skills

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Routing is what a manifest tells the tiers that stand around a router.
type Routing struct {
	Tags       []string          `json:"tags,omitempty"`
	VisibleIf  []Condition       `json:"visible_if,omitempty"` // all must hold
	Weights    []Weight          `json:"weights,omitempty"`
	LookAlikes map[string]string `json:"look_alikes,omitempty"` // another skill, and how to tell the two apart
}

// Weight favours a skill, or below 1 holds it back, while a condition holds.
type Weight struct {
	At     problem.Position `json:"-"`
	When   Condition        `json:"when,omitempty"` // empty is always
	Weight float64          `json:"weight"`
}

// Check refuses a weight that would erase or invert a score.
func (w Weight) Check(problems *problem.List) {
	if w.Weight <= 0 {
		problems.Addf(w.At, "weight must be above 0, not %v; visible_if hides a skill", w.Weight)
	}
}

// Condition is CEL over a request's profile and history.
type Condition string

// Compile prepares the condition.
func (c Condition) Compile() (*expr.Expr, error) {
	if strings.TrimSpace(string(c)) == "" {
		return nil, errors.New("the condition is empty")
	}
	return expr.CompileCondition(string(c), []string{"history", "profile"})
}

// UnmarshalText accepts a condition that compiles.
func (c *Condition) UnmarshalText(text []byte) error {
	*c = Condition(text)
	_, err := c.Compile()
	return err
}

// Equal ignores where things were written.
func (r Routing) Equal(other Routing) bool { return reflect.DeepEqual(r.plain(), other.plain()) }

// IsZero reports whether nothing is declared.
func (r Routing) IsZero() bool {
	return len(r.Tags)+len(r.VisibleIf)+len(r.Weights)+len(r.LookAlikes) == 0
}

func (r Routing) plain() Routing { return Routing{}.with(r) }

// with keeps the conditions of both, so that joining two definitions never reveals a skill.
func (r Routing) with(other Routing) Routing {
	joined := Routing{Tags: union(r.Tags, other.Tags), VisibleIf: slices.Concat(r.VisibleIf, other.VisibleIf)}
	for _, weight := range slices.Concat(r.Weights, other.Weights) {
		if weight.At = (problem.Position{}); !slices.Contains(joined.Weights, weight) {
			joined.Weights = append(joined.Weights, weight)
		}
	}
	if len(r.LookAlikes)+len(other.LookAlikes) > 0 {
		joined.LookAlikes = map[string]string{}
		maps.Copy(joined.LookAlikes, other.LookAlikes)
		maps.Copy(joined.LookAlikes, r.LookAlikes)
	}
	return joined
}
