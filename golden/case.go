// Package golden says what should happen: cases, their file formats and their expectations.
package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Case is a fixed input with what should happen.
type Case struct {
	ID       string           `json:"id"`
	Input    string           `json:"input"`
	Expect   []string         `json:"expect,omitempty"` // acceptable skills, sorted; may hold skills.NoSkill
	Not      []string         `json:"not,omitempty"`    // skills that must not fire, sorted
	Tags     []string         `json:"tags,omitempty"`
	Critical bool             `json:"critical,omitempty"`
	Pass     *Threshold       `json:"pass,omitempty"` // the case's own gate over its trials
	Source   problem.Position `json:"source"`
	// Weak is set when the label is a guess. Such a case is shown and compared with a baseline,
	// but it decides no threshold and supports no advice.
	Weak bool `json:"weak,omitempty"`
	// Origin is set until a person confirms a label that a model wrote or that was seen in production.
	Origin Origin `json:"origin,omitempty"`
	// Context is what a router is told beside the input.
	Context *route.Context `json:"context,omitempty"`
	// Borrowed names the skills of the context that are the project's own.
	Borrowed []string `json:"borrowed,omitempty"`
	// All is set when every skill of Expect must fire.
	All       bool       `json:"all,omitempty"`
	Neutral   []string   `json:"neutral,omitempty"` // helpers that may fire on this case, sorted
	Arguments *Arguments `json:"arguments,omitempty"`
	// StoredTerms are the Terms as the case was written. A baseline keeps no more of it, and a record may round a number.
	StoredTerms string `json:"terms,omitempty"`
	// Foreign is set for a case in another tool's format. If all that it expects is hidden from routing,
	// it is skipped, where one of skilldrill's own is an error.
	Foreign bool `json:"-"`
	// Measures names the scores that the case gets. A run fills it in from its graders.
	Measures []string `json:"-"`
	// Task is set for a case that runs a skill or a workflow; such a case has no Expect or Not.
	Task *Task `json:"task,omitempty"`
}

// Request is what a router gets of the case.
func (c *Case) Request() route.Request {
	if c.Context == nil {
		return route.Request{Input: c.Input}
	}
	return route.Request{Input: c.Input, Context: *c.Context}
}

func (c *Case) requestBytes() int {
	size := len(c.Input)
	for _, turn := range c.Request().History {
		size += len(turn.Content)
	}
	for _, listing := range c.Request().Skills {
		size += listing.TextBytes()
	}
	return size
}

// Positive reports whether a skill must fire. Only such cases count towards accuracy.
func (c *Case) Positive() bool {
	return len(c.Expect) > 0 && !slices.Contains(c.Expect, skills.NoSkill)
}

// ExpectsNothing reports whether no skill at all may fire.
func (c *Case) ExpectsNothing() bool {
	return len(c.Expect) == 1 && c.Expect[0] == skills.NoSkill
}

// Negative reports whether the case forbids something, and so counts towards false triggers.
// A case with both an expected and a forbidden skill is positive and negative at once.
func (c *Case) Negative() bool { return c.ExpectsNothing() || len(c.Not) > 0 }

// Names reports whether the case expects, forbids or runs the skill.
func (c *Case) Names(skill string) bool { return slices.Contains(c.Named(), skill) }

// Named lists the skills that the case expects, forbids or runs.
func (c *Case) Named() []string {
	if c.Task != nil {
		return c.Task.Uses
	}
	return slices.Concat(c.Expect, c.Not)
}
