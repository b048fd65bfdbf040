package breaking

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// hurts reports whether a step's inputs meet a breaking change of its skill's input.
func hurts(step workflow.Step, d schema.Difference) bool {
	return reaches(step.Inputs, d, 0) && (d.WhenAbsent || !stillValid(step, d))
}

// reaches follows a difference's path into a template. An expression may give anything.
func reaches(template *expr.Template, d schema.Difference, depth int) bool {
	computed := template.Type() == ""
	if depth == len(d.Path) {
		if !d.WhenAbsent {
			return true
		}
		return template.Type() == "null" // which stands for absent
	}
	if computed {
		return true
	}
	if d.WhenAbsent && depth == len(d.Path)-1 && template.Type() == "object" && template.Field(d.Path[depth]) == nil {
		return true
	}
	for key, part := range template.Parts() {
		if matches(key, d, depth) && reaches(part, d, depth+1) {
			return true
		}
	}
	return false
}

// stillValid reports whether the step gives the field as a constant that the new schema takes.
func stillValid(step workflow.Step, d schema.Difference) bool {
	skill := step.Skill
	if skill.Manifest.Input == nil || !mayHold(skill.Input, d) || slices.Contains(d.Path, schema.OtherField) {
		return false
	}
	if value, ok := constant(step.Inputs); ok {
		_, breach := skill.CheckInput(value)
		if breach == nil || len(d.Path) == 0 {
			return breach == nil
		}
	}
	if len(d.Path) == 0 || strings.ContainsAny(d.Path[0], "/~% ") {
		return false
	}
	value, ok := constant(step.Inputs.Field(d.Path[0]))
	faults := skill.Manifest.Input.Validate(skill.Input.Fill(map[string]any{d.Path[0]: value}))
	return ok && !slices.ContainsFunc(faults, func(fault string) bool { return strings.HasPrefix(fault, "/") })
}

func constant(template *expr.Template) (any, bool) {
	if template == nil || len(template.References()) > 0 {
		return nil, false
	}
	value, err := template.Eval(func(string) (any, bool) { return nil, false })
	return value, err == nil
}

func matches(key string, d schema.Difference, depth int) bool {
	if named, isOther := d.Named[depth]; isOther {
		return !slices.Contains(named, key)
	}
	_, isIndex := jsonvalue.Index(key)
	return key == d.Path[depth] || isIndex && d.Path[depth] == schema.AnyItem
}

// overlaps reports whether a path leads to the difference, into it, or to something that holds it.
func overlaps(path []string, d schema.Difference) bool {
	for depth := range min(len(path), len(d.Path)) {
		if !matches(path[depth], d, depth) {
			return false
		}
	}
	return true
}

// mayHold reports whether a value of the shape can have the part that differs.
func mayHold(shape *schema.Shape, d schema.Difference) bool {
	var path []string
	for depth, step := range d.Path {
		if named, isOther := d.Named[depth]; isOther {
			inner, err := shape.At(path)
			if err == nil && slices.ContainsFunc(inner.Fields(), func(name string) bool { return !slices.Contains(named, name) }) {
				return true
			}
		} else if step == schema.AnyItem {
			step = "0"
		}
		path = append(path, step)
	}
	_, err := shape.At(path)
	return err == nil
}

func hasField(value any, name string) bool {
	object, _ := value.(map[string]any)
	_, has := object[name]
	return has
}

func pathsRead(step workflow.Step) (paths [][]string) {
	for _, reference := range slices.Concat(step.Inputs.References(), step.Question.References(), step.ForEach.References()) {
		paths = append(paths, reference.Path)
	}
	for _, condition := range append(slices.Clip(step.Arms), step.When) {
		if condition != nil {
			paths = append(paths, condition.Paths()...)
		}
	}
	return paths
}

// suppliers returns the skills whose output may be a step's data: its own, its members' and its fallbacks'.
func (s *search) suppliers(flow *workflow.Workflow, i int) (found []*workflow.Skill) {
	for ; i != task.None; i = flow.Program.Nodes[i].Fallback {
		if node := flow.Program.Nodes[i]; node.Kind == task.GroupNode {
			for _, member := range node.Children {
				found = append(found, s.suppliers(flow, member)...)
			}
		} else if skill := s.affected(flow.Steps[i]); skill != nil {
			found = append(found, skill)
		}
	}
	return found
}

// lastToGive returns the steps of a sequence that may be the last to give data, and whether one surely does.
func lastToGive(flow *workflow.Workflow, first int) (last []int, sure bool) {
	for i := first; i != task.None; i = flow.Program.Nodes[i].Next {
		node, step := flow.Program.Nodes[i], flow.Steps[i]
		givers, always := []int{i}, node.OnFailure != task.SkipAndNotify && node.OnFailure != task.Escalate
		if node.Kind == task.ApprovalNode || node.Kind == task.FailNode {
			continue
		}
		if node.Kind == task.BranchNode {
			givers, always = nil, len(step.Arms) > 0 && step.Arms[len(step.Arms)-1] == nil
			for _, arm := range node.Children {
				within, armSure := lastToGive(flow, arm)
				givers, always = append(givers, within...), always && armSure
			}
		}
		if always && step.When == nil {
			last, sure = nil, true
		}
		last = append(last, givers...)
	}
	return last, sure
}
