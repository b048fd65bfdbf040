package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// conflictsSuffix, after the id of a join's data, is the id of the fields that its members disagreed on.
const conflictsSuffix = ".conflicts"

// gapsOf names the members of a group, or the items of a loop, that should have given a result, and did not.
func (p *taskData) gapsOf(group int) []string {
	gaps, members := []string{}, p.state.Program.Nodes[group].Children
	if p.state.Program.Nodes[group].IsLoop() {
		members = p.state.Items(group)
	}
	for _, member := range members {
		if status := p.state.Steps[member].Status; status == task.StepMissed || status == task.StepFailed || status == task.StepCancelled {
			gaps = append(gaps, p.state.Program.Nodes[member].ID)
		}
	}
	return gaps
}

// join merges the fields of a group's results. A placeholder fills only what no result has.
func (p *taskData) join(event *task.Event) *failure.Failure {
	if p.state.Program.Nodes[event.Node].IsLoop() {
		p.joinItems(event)
		return nil
	}
	node, rule := &p.state.Program.Nodes[event.Node], p.workflow.Steps[event.Node].Join
	gaps := p.gapsOf(event.Node)
	merged, values, answered := map[string]any{}, map[string][]any{}, 0
	for _, member := range node.Children {
		data := p.dataOf(member)
		fields, isObject := data.(map[string]any)
		if !isObject && data != nil {
			fields = map[string]any{p.state.Program.Nodes[member].ID: data}
		}
		if p.state.Steps[member].Status != task.StepDone {
			for field, value := range fields {
				if merged[field] = value; rule.OnConflict == workflow.Collect && p.sharedField(node, field, nil) {
					merged[field] = []any{value}
				}
			}
			continue
		}
		answered++
		for field, value := range fields {
			values[field] = append(values[field], value)
		}
	}
	if required := *cmp.Or(rule.Require, new(1)); len(gaps) > 0 && answered < required {
		return failure.New(failure.JoinFailed, "%d of its steps answered and it needs %d; nothing came from %s", answered, required, strings.Join(gaps, ", "))
	}

	conflicts := []any{}
	for _, field := range slices.Sorted(maps.Keys(values)) {
		given := values[field]
		merged[field] = given[0]
		if rule.OnConflict == workflow.Collect && p.sharedField(node, field, given) {
			merged[field] = given
		}
		if !slices.ContainsFunc(given, func(other any) bool { return len(jsonvalue.Diff(given[0], other, false, 0)) > 0 }) {
			continue
		}
		conflicts = append(conflicts, field)
		switch rule.OnConflict {
		case workflow.FirstWins, workflow.Collect:
		case workflow.LastWins:
			merged[field] = given[len(given)-1]
		default:
			return failure.New(failure.JoinFailed, "its steps disagree on %q", field)
		}
	}
	event.Data = p.keep(event.Address, "output", merged)
	p.set(event.Data+conflictsSuffix, conflicts)
	if len(gaps) > 0 {
		event.Notices = []task.Notice{{Step: node.ID, Message: fmt.Sprintf("joined without %s", strings.Join(gaps, ", "))}}
	}
	return nil
}

// sharedField reports whether several members give or declare a field, so that a collected field
// is a list even when only one of them answered.
func (p *taskData) sharedField(group *task.Node, field string, given []any) bool {
	declared := 0
	for _, member := range group.Children {
		if slices.Contains(p.workflow.Steps[member].Skill.Output.Fields(), field) {
			declared++
		}
	}
	return max(declared, len(given)) > 1
}
