package workflow

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/schema"
)

const (
	// MostItems bounds max_items.
	MostItems       = 1000
	defaultMaxItems = 100
	defaultAtOnce   = 4
)

func listShape() *schema.Shape { return schema.ShapeOf([]byte(`{"type":"array"}`)) }

// openLoop compiles for_each, and brings the item into scope.
func (c *compiler) openLoop(i int, written *writtenStep, before past, inGroup bool) {
	node, at := c.node(i), written.ForEach.At
	node.Limit = *cmp.Or(written.Limit, new(defaultAtOnce))
	node.MostItems = *cmp.Or(written.MaxItems, new(defaultMaxItems))
	if node.Limit < 1 || node.MostItems < 1 || node.MostItems > MostItems {
		c.problems.Addf(at, "step %s needs a limit of 1 or more, and a max_items from 1 to %d", written.ID, MostItems)
	}
	if inGroup {
		c.problems.Addf(at, "step %s: a parallel group cannot hold a for_each; move the loop out of it", written.ID)
	}
	if slices.Contains(c.ids(), ItemName) || slices.Contains(c.ids(), IndexName) {
		c.problems.Addf(at, "step %s: for_each needs the names item and index; give the step of that name another id",
			written.ID)
	}
	if list := c.template(written.ForEach, written.ID, before); list != nil {
		c.checkType(list, at, listShape(), subject(written.ID), "for_each")
		c.Steps[i].ForEach = list
	}
	c.loop = i
}

// inScope lists the names that a template may mention.
func (c *compiler) inScope() []string {
	if c.loop == task.None {
		return c.names
	}
	return append(slices.Clip(c.names), ItemName, IndexName)
}

// itemShapes returns what a path within ${item} may hold, where the list has a schema.
func (c *compiler) itemShapes(path []string) ([]*schema.Shape, error) {
	list := c.Steps[c.loop].ForEach
	if list == nil || list.Path() == nil || list.Path()[0] == ItemName {
		return nil, nil
	}
	return c.shapesAt(slices.Concat(list.Path(), []string{"0"}, path))
}
