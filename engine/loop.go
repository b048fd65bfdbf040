package engine

import (
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// prepareList evaluates a loop's list, and refuses a bad one before any item is sent.
func (p *taskData) prepareList(step *workflow.Step, event *task.Event) *failure.Failure {
	value, err := step.ForEach.Eval(p.lookUp)
	if err != nil {
		return failure.New(failure.BadReference, "for_each: %v", err)
	}
	list, isList := value.([]any)
	if !isList {
		return failure.New(failure.InvalidInput, "for_each needs a list, and got %s", jsonvalue.TypeOf(value))
	}
	if most := p.state.Program.Nodes[event.Node].MostItems; len(list) > most {
		return failure.New(failure.InvalidInput, "for_each got %d items, and max_items allows %d", len(list), most)
	}
	// An item's idempotency key goes by its place, so a retry cannot put another where one may have been sent.
	earlier, _ := p.data[p.state.Steps[event.Node].List].([]any)
	for i, node := range p.state.Program.Nodes {
		if node.Item == nil || node.Item.Loop != event.Node || !p.state.Steps[i].Repeats {
			continue
		}
		at := node.Item.Index
		if at >= min(len(list), len(earlier)) || len(jsonvalue.Diff(earlier[at], list[at], false, 0)) > 0 {
			return failure.New(failure.InvalidInput, "the list has changed since %s was sent; start a new task", node.ID)
		}
	}
	for index, item := range list { // the trace shows the list, even if the loop never comes to this item
		p.private.note(step.Skill.Input, knownOf(step.Inputs, withItem(p.lookUp, item, index)))
	}
	event.Data, event.Items = p.keep(event.Address, "items", list), len(list)
	return nil
}

func withItem(scope expr.Scope, item any, index int) expr.Scope {
	return func(name string) (any, bool) {
		switch name {
		case workflow.ItemName:
			return item, true
		case workflow.IndexName:
			number, _ := jsonvalue.From(index) // a whole number is JSON
			return number, true
		default:
			return scope(name)
		}
	}
}

// scopeOf is the scope of a node's inputs. To the fallback or undo of an item, the loop's id stands for that item.
func (p *taskData) scopeOf(node int) expr.Scope {
	nodes := p.state.Program.Nodes
	item := nodes[node].Item
	if item == nil {
		return p.lookUp
	}
	scope := func(name string) (any, bool) {
		for above := nodes[node].Parent; above != item.Loop; above = nodes[above].Parent {
			if nodes[nodes[above].Item.Of].ID == name {
				return map[string]any{"output": p.resultOf(above)}, true
			}
		}
		return p.lookUp(name)
	}
	list, _ := p.data[p.state.Steps[item.Loop].List].([]any)
	if item.Index >= len(list) { // an undo, after a retry whose list was shorter
		return scope
	}
	return withItem(scope, list[item.Index], item.Index)
}

func (p *taskData) joinItems(event *task.Event) {
	results := []any{}
	for _, item := range p.state.Items(event.Node) {
		results = append(results, p.dataOf(item))
	}
	event.Data = p.keep(event.Address, "output", results)
}

// missedItemOf returns the failure of the first item that a loop went on without, or nil.
func (p *taskData) missedItemOf(loop int) *failure.Failure {
	for _, item := range p.state.Items(loop) {
		if step := &p.state.Steps[item]; step.Status == task.StepMissed {
			return step.Failure
		}
	}
	return nil
}
