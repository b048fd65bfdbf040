package workflow

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// recovery compiles on_failure and the placeholder.
func (c *compiler) recovery(i int, written *writtenStep, before past, inGroup bool) {
	choice := task.Fail
	switch {
	case inGroup: // a group exists to give what it can
		choice = task.SkipAndNotify
	case c.offered != nil && c.node(i).Kind != task.FailNode:
		choice = task.Replan
	}
	choices := []string{string(task.Fail), string(task.SkipAndNotify), string(task.Escalate), string(task.Replan)}
	if inGroup {
		choices = choices[:2]
	}
	switch given := written.OnFailure; {
	case given == nil:
	case len(given.Fields) == 1 && given.Get("fallback") != nil:
		choice = task.Fallback
		c.fallback(i, written, before, inGroup)
	case given.Kind == document.Map:
		c.problems.Addf(given.At, "step %s: as a map, on_failure has only the key fallback, "+
			"as in {fallback: SKILL} or {fallback: {skill: SKILL, inputs: {...}}}", written.ID)
	case slices.Contains(choices, given.Text):
		choice = task.OnFailure(given.Text)
	default:
		c.problems.Addf(given.At, "step %s: on_failure cannot be %s here%s", written.ID, given.Quoted(),
			problem.Suggest(given.Text, append(choices, "{fallback: SKILL}")))
	}
	c.node(i).OnFailure = choice
	if written.Placeholder != nil {
		var err error
		c.Steps[i].Placeholder, err = jsonvalue.Decode(written.Placeholder.JSON())
		c.problems.Add(written.Placeholder.At, err)
	}
}

// fallbackOf spells a step's fallback as a step. It inherits the step's inputs.
func fallbackOf(written *writtenStep) *document.Node {
	given := written.OnFailure.Get("fallback")
	if given == nil {
		return nil
	}
	step := &document.Node{Kind: document.Map, At: given.At, Fields: slices.Clone(given.Fields)}
	supply := func(key string, value *document.Node) {
		if step.Get(key) == nil && value != nil {
			step.Fields = append(step.Fields, document.Field{Key: key, At: given.At, Value: value})
		}
	}
	if given.Kind != document.Map {
		supply("skill", given)
	}
	supply("id", &document.Node{Kind: document.String, At: given.At, Text: written.ID + "_fallback"})
	supply("inputs", written.Inputs)
	return step
}

func (c *compiler) fallback(i int, written *writtenStep, before past, inGroup bool) {
	node := fallbackOf(written)
	if node.Get("skill") == nil || node.Get("when") != nil || node.Get("for_each") != nil {
		c.problems.Addf(node.At, "step %s: a fallback is a skill, and has no `when` or `for_each`", written.ID)
		return
	}
	// The fallback may read why its step failed. Nothing that it runs is sure to have run.
	within := before.clone()
	within.ended[written.ID] = true
	fallback := c.step(node, i, within, inGroup)
	c.node(i).Fallback, before.ended[c.node(fallback).ID] = fallback, true
	for next := fallback; next != task.None; next = c.node(next).Fallback {
		for _, write := range c.node(next).Writes {
			if slices.Contains(c.node(i).Writes, write) {
				c.problems.Addf(node.At, "step %s: its fallback would send %s again; mark that skill safe_retry, or escalate", written.ID, write)
			}
		}
	}
}

// withVersionMet puts a step's fallback in its place when no version of its skill meets the constraint, or is released.
func (c *compiler) withVersionMet(written *writtenStep) *writtenStep {
	fallback, constraint := fallbackOf(written), c.constraint(written)
	name, _ := c.library.Catalogue.ResolveNear(written.Skill.Text, written.Skill.At.Path) // the step reports a tie
	unmet := constraint != nil && c.library.Catalogue.Find(name) != nil && c.library.matching(name, constraint) == nil
	if fallback == nil || fallback.Get("skill") == nil || !unmet && !c.library.withdrawn[name] {
		return written
	}
	replacement := &writtenStep{}
	c.problems = append(c.problems, document.Decode(fallback, replacement)...)
	replacement.ID, replacement.When, replacement.DependsOn = written.ID, written.When, written.DependsOn
	replacement.ForEach, replacement.Limit, replacement.MaxItems = written.ForEach, written.Limit, written.MaxItems
	replacement.Requires = append(replacement.Requires, written.Requires...)
	replacement.Placeholder = cmp.Or(replacement.Placeholder, written.Placeholder)
	replacement = c.withVersionMet(replacement)
	lack := "is released"
	if unmet {
		lack = "meets " + constraint.String()
	}
	replacement.standsIn = "ran " + replacement.Skill.Text + ", because no version of " + name + " " + lack
	return replacement
}
