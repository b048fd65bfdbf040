package engine

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

var leadingField = lazy.Regexp(`^[^.\[: ]+`)

// Origin names the steps behind a field of the output, as " (from step x)", or is "" if none is.
// about is any text that starts with the field's path.
func (t *Task) Origin(about string) string {
	if t.workflow == nil {
		return ""
	}
	var steps []string
	template := t.workflow.Output
	if template == nil {
		if last := t.lastWithData(); last != task.None {
			steps = []string{t.state.Program.Nodes[last].ID}
		}
	} else {
		if field := template.Field(leadingField().FindString(about)); field != nil {
			template = field
		}
		steps = t.stepsIn(template)
	}
	if len(steps) == 0 {
		return ""
	}
	return " (from step " + strings.Join(steps, ", ") + ")"
}

func (t *Task) stepsIn(template *expr.Template) []string {
	var steps []string
	for _, reference := range template.References() {
		if _, isStep := t.workflow.ByID[reference.Path[0]]; isStep && !slices.Contains(steps, reference.Path[0]) {
			steps = append(steps, reference.Path[0])
		}
	}
	return steps
}

// Results returns each step's {status, data, error} with the input that it was given, and nothing masked.
func (t *Task) Results() map[string]any {
	results := map[string]any{}
	for i := range t.state.Steps {
		result := t.resultOf(i)
		result["input"] = t.data[t.state.Steps[i].Input]
		results[t.state.Program.Nodes[i].ID] = result
	}
	return results
}
