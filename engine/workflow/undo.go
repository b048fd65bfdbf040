package workflow

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// undo compiles what takes a step's write back. It is a step of its own, which may read that step's result.
func (c *compiler) undo(i int, written *writtenStep, before past) {
	given := written.Undo
	switch {
	case given == nil:
		return
	case c.offered != nil:
		c.problems.Addf(given.At, "step %s: a plan cannot have an undo", written.ID)
		return
	case given.Get("skill") == nil:
		c.problems.Addf(given.At, "step %s: an undo is written {skill: NAME, inputs: {...}}", written.ID)
		return
	case c.Steps[i].Skill != nil && len(c.node(i).Writes) == 0:
		c.problems.Addf(given.At, "step %s: %s has no side effects, so there is nothing to undo; remove the undo",
			written.ID, c.node(i).Skill)
	}
	keys := []string{"skill", "version", "inputs", "timeout_seconds", "max_retries", "resource_lock", "goal"}
	id := &document.Node{Kind: document.String, At: given.At, Text: written.ID + task.UndoSuffix}
	step := &document.Node{Kind: document.Map, At: given.At}
	step.Fields = []document.Field{{Key: "id", At: given.At, Value: id}}
	for _, field := range given.Fields {
		if slices.Contains(keys, field.Key) {
			step.Fields = append(step.Fields, field)
		} else {
			c.problems.Addf(field.At, "step %s: an undo has no %q%s",
				written.ID, field.Key, problem.Suggest(field.Key, keys))
		}
	}
	after := before.clone()
	after.ended[written.ID], after.ran[c.node(i).Skill] = true, true
	undo := c.step(step, i, after, false)
	c.node(i).Undo, c.node(undo).OnFailure = undo, task.Escalate
}
