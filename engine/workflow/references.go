package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// use is one step's need of another.
type use struct {
	by, of string
	at     problem.Position
}

// subject names a step in a message. The workflow's output is written where no step is.
func subject(step string) string {
	if step == "" {
		return "output"
	}
	return "step " + step
}

func (c *compiler) use(u use, before past) bool {
	c.uses[u.by] = append(c.uses[u.by], u.of)
	if !before.ended[u.of] {
		c.early = append(c.early, u)
	}
	return before.ended[u.of]
}

func (c *compiler) reportEarlyUses() {
	for _, u := range c.early {
		if way := c.wayBetween(u.of, u.by, map[string]bool{}); way != nil {
			c.problems.Addf(u.at, "step %s: cycle: %s -> %s", u.by, u.by, strings.Join(way, " -> "))
		} else {
			c.problems.Addf(u.at, "step %s needs %s, which has not ended by then; steps run in the order written", u.by, u.of)
		}
	}
}

func (c *compiler) wayBetween(from, to string, tried map[string]bool) []string {
	if from == to {
		return []string{to}
	}
	tried[from] = true
	for _, next := range c.uses[from] {
		if tried[next] {
			continue
		}
		if way := c.wayBetween(next, to, tried); way != nil {
			return append([]string{from}, way...)
		}
	}
	return nil
}

func (c *compiler) template(node *document.Node, step string, before past) *expr.Template {
	template, problems := expr.CompileTemplate(node, c.inScope(), c.declared)
	for _, p := range problems {
		c.problems.Addf(p.At, "%s: %s", subject(step), p.Message)
	}
	if len(problems) > 0 {
		return nil
	}
	for _, reference := range template.References() {
		c.reference(reference.Path, use{by: step, of: reference.Path[0], at: reference.At}, before)
	}
	c.checkStatuses(template.Comparisons(), step, node.At)
	return template
}

func (c *compiler) condition(node *document.Node, step string, before past) *expr.Expr {
	if node == nil {
		return nil
	}
	if node.IsCollection() {
		c.problems.Addf(node.At, "step %s: when must be a condition in quotes, not %s", step, node.Kind)
		return nil
	}
	condition, err := expr.CompileCondition(node.Text, c.names)
	if err != nil {
		c.problems.Addf(node.At, "step %s: when: %v", step, err)
		return nil
	}
	for _, path := range condition.Paths() {
		c.reference(path, use{by: step, of: path[0], at: node.At}, before)
	}
	c.checkStatuses(condition.Comparisons(), step, node.At)
	return condition
}

// checkStatuses refuses a test for a status that no step can have, which would always go the same way.
// What a stored task or a release started with is let be, since nobody can correct it.
func (c *compiler) checkStatuses(comparisons []expr.Comparison, step string, at problem.Position) {
	if c.library.stored || c.Contract != nil && c.Contract.Kept || c.Contract == nil && c.offered == nil {
		return
	}
	for _, compared := range comparisons {
		text, isText := compared.Constant.(string)
		ofStatus := isText && slices.Contains(c.ids(), compared.Path[0]) &&
			slices.Equal(compared.Path[1:], []string{"output", "status"})
		if ofStatus && !slices.Contains([]string{"success", "error", "skipped"}, text) {
			c.problems.Addf(at, "%s: %s.output.status is never %q; it is success, error or skipped",
				subject(step), compared.Path[0], text)
		}
	}
}

func (c *compiler) reference(path []string, u use, before past) {
	c.NeedsText = c.NeedsText || u.of == TextName
	if slices.Contains(c.ids(), u.of) && !c.use(u, before) {
		return
	}
	if _, err := c.shapesAt(path); err != nil {
		c.problems.Addf(u.at, "%s: ${%s}: %v", subject(u.by), strings.Join(path, "."), err)
	}
}

// declared reports whether a schema names the field, so that its absence means null and not a typo.
func (c *compiler) declared(path []string) bool {
	shapes, _ := c.shapesAt(path)
	return slices.ContainsFunc(shapes, func(s *schema.Shape) bool { return s != nil })
}

func oneOf(name string, valid ...string) error {
	if slices.Contains(valid, name) {
		return nil
	}
	return fmt.Errorf("there is no %q here%s", name, problem.Suggest(name, valid))
}

// shapesAt returns what a path may hold: one shape for each skill that can supply it, nil where unknown.
func (c *compiler) shapesAt(path []string) ([]*schema.Shape, error) {
	i, isStep := c.ByID[path[0]]
	switch {
	case path[0] == InputName && c.Contract != nil:
		shape, err := c.Contract.Input.At(path[1:])
		return []*schema.Shape{shape}, err
	case path[0] == ItemName && c.loop != task.None:
		return c.itemShapes(path[1:])
	case path[0] == IndexName && c.loop != task.None:
		shape, err := schema.ShapeOf([]byte(`{"type":"integer"}`)).At(path[1:])
		return []*schema.Shape{shape}, err
	case path[0] == TextName:
		shape, err := schema.ShapeOf([]byte(`{"type":"string"}`)).At(path[1:])
		return []*schema.Shape{shape}, err
	case path[0] == TaskName && len(path) > 1:
		return nil, oneOf(path[1], "id", "caller", "now", "today")
	case !isStep || len(path) == 1:
		return nil, nil
	case path[1] != "output":
		return nil, fmt.Errorf("a step's result is under %s.output.data", path[0])
	case len(path) == 2:
		return nil, nil
	case path[2] != "data":
		if err := oneOf(path[2], "data", "status", "error", "id", "gaps", "conflicts"); err != nil {
			return nil, fmt.Errorf("%w (a result's fields are under %s.output.data)", err, path[0])
		}
		return nil, nil
	}
	return c.dataShapes(i, path[3:])
}

func (c *compiler) dataShapes(i int, path []string) ([]*schema.Shape, error) {
	var shapes []*schema.Shape
	if node := c.node(i); node.Kind == task.GroupNode && len(path) > 0 {
		// A field of a join comes from whichever members have it.
		var missing error
		for _, member := range node.Children {
			if found, err := c.dataShapes(member, path); err == nil {
				shapes = append(shapes, found...)
			} else {
				missing = err
			}
		}
		if len(shapes) == 0 && c.Steps[i].Join.OnConflict != Collect {
			return nil, missing
		}
		if c.Steps[i].Join.OnConflict == Collect {
			return []*schema.Shape{schema.ShapeOf([]byte(`{}`))}, nil
		}
		return shapes, nil
	}
	if c.node(i).IsLoop() && i != c.loop { // within the loop, its id stands for one item
		if len(path) == 0 {
			return []*schema.Shape{listShape()}, nil
		} else if strings.Trim(path[0], "0123456789") != "" {
			return nil, fmt.Errorf("the data of %s is a list, with a result for each item", c.node(i).ID)
		}
		path = path[1:]
	}
	for ; i != task.None; i = c.node(i).Fallback {
		skill := c.Steps[i].Skill
		if skill == nil {
			return []*schema.Shape{nil}, nil
		}
		shape, err := skill.Output.At(path)
		if err != nil {
			return nil, fmt.Errorf("%w (the output of %s)", err, skill.Name)
		}
		shapes = append(shapes, shape)
	}
	return shapes, nil
}

// checkFields holds a template that makes an object against the schema that the object must meet.
func (c *compiler) checkFields(template *expr.Template, node *document.Node, wanted *schema.Shape, where, owner string) {
	if template == nil {
		return
	}
	c.checkType(template, node.At, wanted, where, owner)
	if node.Kind != document.Map {
		return
	}
	for _, field := range node.Fields {
		if shape, err := wanted.At([]string{field.Key}); err != nil {
			c.problems.Addf(field.At, "%s: %s has %v", where, owner, err)
		} else {
			c.checkType(template.Field(field.Key), field.At, shape, where+": "+field.Key, owner)
		}
	}
	for _, required := range wanted.Required() {
		if template.Field(required) == nil {
			c.problems.Addf(node.At, "%s: %s requires %q", where, owner, required)
		}
	}
}

func (c *compiler) checkType(template *expr.Template, at problem.Position, wanted *schema.Shape, where, owner string) {
	check := func(source string, types []string) {
		if len(types) > 0 && !wanted.Accepts(types) {
			c.problems.Addf(at, "%s: %s takes %s, but %s is %s", where, owner, strings.Join(wanted.Types(), " or "), source, strings.Join(types, " or "))
		}
	}
	if known := template.Type(); known != "" {
		check("this", []string{known})
	}
	if path := template.Path(); path != nil {
		shapes, _ := c.shapesAt(path)
		for _, shape := range shapes {
			check("${"+strings.Join(path, ".")+"}", shape.Types())
		}
	}
}
