package engine

import (
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// lookUp is the scope of the workflow's expressions.
func (p *taskData) lookUp(name string) (any, bool) {
	switch name {
	case workflow.InputName:
		return p.request.Input, true
	case workflow.TextName:
		return p.request.Text, true
	case workflow.VarsName:
		return jsonvalue.Copy(p.engine.vars), true
	case workflow.TaskName:
		now := p.request.Now
		return map[string]any{"id": p.state.Task, "caller": p.state.Caller, "now": now.Format(time.RFC3339), "today": now.Format(time.DateOnly)}, true
	}
	i, ok := p.workflow.ByID[name]
	if !ok {
		return nil, false
	}
	view := p.viewOf(i)
	p.recorded.noteRead(i, view)
	return view, true
}

func (p *taskData) viewOf(i int) any {
	if p.state.Steps[i].Status != task.StepDone {
		return map[string]any{"output": p.resultOf(i)}
	}
	if p.views == nil {
		p.views = make([]any, len(p.state.Steps))
	}
	if p.views[i] == nil {
		p.views[i] = map[string]any{"output": p.resultOf(i)}
	}
	return p.views[i]
}

// resultOf is a step's {status, data, error}, as later steps see it.
func (p *taskData) resultOf(i int) map[string]any {
	step, node := &p.state.Steps[i], &p.state.Program.Nodes[i]
	result := map[string]any{"status": "skipped", "data": p.dataOf(i), "error": nil, "id": nil}
	why := step.Failure
	if step.Status == task.StepDone {
		if result["status"], why = "success", p.missedItemOf(i); step.Result != "" {
			result["id"] = p.state.Task + "/" + step.Result
		}
	}
	if why != nil {
		result["status"] = "error"
		result["error"] = map[string]any{"kind": string(why.Kind), "class": string(why.Class), "message": why.Message}
	}
	if node.Kind == task.GroupNode || node.IsLoop() {
		result["gaps"], _ = jsonvalue.From(p.gapsOf(i))
	}
	if node.Kind == task.GroupNode {
		if result["conflicts"] = p.data[step.Result+conflictsSuffix]; result["conflicts"] == nil {
			result["conflicts"] = []any{}
		}
	}
	return result
}

func (p *taskData) dataOf(i int) any {
	step := &p.state.Steps[i]
	if step.Result != "" {
		return p.data[step.Result]
	}
	if step.Status == task.NotStarted {
		return nil
	}
	if p.state.Program.Nodes[i].IsLoop() { // its placeholder stands for one item
		return []any{}
	}
	return jsonvalue.Copy(p.stepOf(i).Placeholder)
}
