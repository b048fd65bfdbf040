package tiers

import (
	"fmt"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/skills"
)

// clause is a condition, and the skills that it hides or weighs.
type clause struct {
	condition *expr.Expr // nil always holds
	skills    []string
	weight    float64
}

// clauses gathers those of the project file and of the manifests. A condition is compiled once.
type clauses struct {
	visibility, weights []clause
	compiled            map[skills.Condition]*expr.Expr
	err                 error
}

func clausesOver(config *Config, listings []skills.Listing) *clauses {
	c := &clauses{compiled: map[skills.Condition]*expr.Expr{"": nil}}
	picked := func(s Selector) (names []string) {
		for _, listing := range listings {
			if s.picks(listing) {
				names = append(names, listing.Name)
			}
		}
		return names
	}
	if config != nil {
		for _, v := range config.Visibility {
			c.add(&c.visibility, v.VisibleIf, picked(v.Selector), 0)
		}
		for _, w := range config.Weights {
			c.add(&c.weights, w.When, picked(w.Selector), w.Weight)
		}
	}
	for _, listing := range listings {
		for _, condition := range listing.Routing.VisibleIf {
			c.add(&c.visibility, condition, []string{listing.Name}, 0)
		}
		for _, w := range listing.Routing.Weights {
			c.add(&c.weights, w.When, []string{listing.Name}, w.Weight)
		}
	}
	// A workflow would otherwise be a way round the condition on one of its steps.
	for i := range c.visibility {
		guarded := c.visibility[i].skills
		for _, listing := range listings {
			if slices.ContainsFunc(listing.Steps, func(step string) bool { return slices.Contains(guarded, step) }) {
				c.visibility[i].skills = append(c.visibility[i].skills, listing.Name)
			}
		}
	}
	if !config.on(route.Visibility) {
		c.visibility = nil
	}
	if !config.on(route.Weights) {
		c.weights = nil
	}
	return c
}

func (c *clauses) add(to *[]clause, condition skills.Condition, names []string, weight float64) {
	if _, known := c.compiled[condition]; !known {
		var err error
		if c.compiled[condition], err = condition.Compile(); err != nil {
			c.err = fmt.Errorf("the condition %q: %w", condition, err)
		}
	}
	if len(names) > 0 {
		*to = append(*to, clause{condition: c.compiled[condition], skills: names, weight: weight})
	}
}

// apply notes on the trail which skills are hidden, and the weights of the rest.
func (c *clauses) apply(context route.Context, trail *route.Trail) {
	if len(c.visibility)+len(c.weights) == 0 {
		return
	}
	scope := scopeOf(context)
	for _, v := range c.visibility {
		visible, err := v.holds(scope)
		if err != nil {
			trail.Unevaluated = append(trail.Unevaluated, fmt.Sprintf("%s: %v", v.condition, err))
		}
		if err != nil || !visible {
			trail.Hidden = append(trail.Hidden, v.skills...)
		}
	}
	slices.Sort(trail.Hidden)
	slices.Sort(trail.Unevaluated)
	trail.Hidden, trail.Unevaluated = slices.Compact(trail.Hidden), slices.Compact(trail.Unevaluated)
	weights := map[string]float64{}
	for _, w := range c.weights {
		if applies, err := w.holds(scope); err != nil || !applies {
			continue
		}
		for _, name := range w.skills {
			weights[name] = min(weightOf(weights, name)*w.weight, heaviest)
		}
	}
	maps.DeleteFunc(weights, func(name string, weight float64) bool { return weight == 1 || slices.Contains(trail.Hidden, name) })
	if len(weights) > 0 {
		trail.Weights = weights
	}
}

// heaviest keeps a product of weights finite, and so fit for JSON.
const heaviest = 1e9

func (c clause) holds(scope expr.Scope) (bool, error) {
	if c.condition == nil {
		return true, nil
	}
	return c.condition.Bool(scope)
}

// scopeOf gives no profile at all where there is none, so that even !has(profile.guest) has no value.
func scopeOf(context route.Context) expr.Scope {
	history := make([]any, len(context.History))
	for i, turn := range context.History {
		history[i] = map[string]any{"role": turn.Role, "content": turn.Content}
	}
	profile, err := jsonvalue.From(context.Profile)
	return func(name string) (any, bool) {
		if name == "history" {
			return history, true
		}
		return profile, err == nil && len(context.Profile) > 0
	}
}
