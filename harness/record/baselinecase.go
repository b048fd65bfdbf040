package record

import (
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// BaselineCaseOf keeps what it takes to pair a case, and to score its answers again. It has no answers yet.
func BaselineCaseOf(c *golden.Case) BaselineCase {
	stored := BaselineCase{
		ID: c.ID, Input: c.Input, Expect: c.Expect, Not: c.Not, Weak: c.Weak, Answers: map[string]map[string]int{},
		Terms: c.Terms(), All: c.All, Neutral: c.Neutral, Arguments: c.Arguments != nil,
	}
	for _, listing := range c.Request().Skills {
		stored.OwnSkills = append(stored.OwnSkills, listing.Name)
	}
	return stored
}

func (c *BaselineCase) asCase(at problem.Position) golden.Case {
	restored := golden.Case{
		ID: c.ID, Input: c.Input, Expect: c.Expect, Not: c.Not, Weak: c.Weak, Task: c.Task, Pass: c.Pass, Source: at,
		StoredTerms: c.Terms, All: c.All, Neutral: c.Neutral,
	}
	if c.Arguments {
		restored.Arguments = &golden.Arguments{}
	}
	if len(c.OwnSkills) > 0 {
		restored.Context = &route.Context{}
	}
	for _, name := range c.OwnSkills {
		restored.Context.Skills = append(restored.Context.Skills, skills.Listing{Name: name})
	}
	return restored
}

func storedCheck(outcome golden.Outcome) *golden.ArgumentCheck {
	switch outcome {
	case golden.Correct:
		return &golden.ArgumentCheck{}
	case golden.Wrong:
		return &golden.ArgumentCheck{Problems: []string{"wrong in this baseline"}}
	default:
		return nil
	}
}
