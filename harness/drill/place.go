package drill

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
)

// place is a step of any kind, within the workflow that declares it.
type place struct {
	definition *workflow.Workflow
	index      int
	outer      *place // the step that runs that workflow; nil for the subject's own
	item       string // such as [2], for one item of a loop
}

func (s *subject) placeOf(path string) *place {
	var found *place
	definition := s.definition
	for id := range strings.SplitSeq(path, "/") {
		if found != nil {
			definition = found.step().Skill.Inner
		}
		found = &place{definition, definition.ByID[task.WrittenPath(id)], found, indexOf(id)}
	}
	return found
}

func (p *place) step() *workflow.Step    { return &p.definition.Steps[p.index] }
func (p *place) node() *task.Node        { return &p.definition.Program.Nodes[p.index] }
func (p *place) beside(index int) *place { return &place{p.definition, index, p.outer, p.item} }

func (p *place) path() string {
	id := p.node().ID
	if p.loop() != nil {
		id += p.item
	}
	if p.outer == nil {
		return id
	}
	return p.outer.path() + "/" + id
}

// loop returns the step itself if it has for_each, or the one that it is a fallback or undo of, or nil.
func (p *place) loop() *place {
	for i := p.index; i != task.None; i = p.beside(i).node().Parent {
		if p.beside(i).node().IsLoop() {
			return p.beside(i)
		}
	}
	return nil
}

// mayBeMissed reports whether the task can go on by itself after the step has failed.
func (p *place) mayBeMissed() bool {
	then := p.node().OnFailure
	return then == task.SkipAndNotify || then == task.Fallback || p.outer != nil && p.outer.mayBeMissed()
}

// condition is an expression of a step, with the value that it must have.
type condition struct {
	*expr.Expr
	at     *place
	wanted bool
}

// conditions lists what must hold for the step to run, in the order in which a task asks.
func (p *place) conditions() (all []condition) {
	switch parent := p.node().Parent; {
	case parent != task.None:
		holder := p.beside(parent)
		all = holder.conditions()
		own := slices.IndexFunc(holder.node().Children, p.follows)
		for i, arm := range holder.step().Arms {
			if arm != nil && i <= own {
				all = append(all, condition{arm, holder, i == own})
			}
		}
	case p.outer != nil:
		all = p.outer.conditions()
	}
	for i := range p.index { // a fail step must not end the task first
		if stop := p.beside(i); stop.node().Kind == task.FailNode && stop.step().When != nil && p.follows(i) {
			all = append(all, condition{stop.step().When, stop, false})
		}
	}
	if when := p.step().When; when != nil {
		all = append(all, condition{when, p, true})
	}
	return all
}

// follows reports whether the step is in the sequence that starts at a node.
func (p *place) follows(first int) bool {
	for i := first; i != task.None; i = p.beside(i).node().Next {
		if i == p.index {
			return true
		}
	}
	return false
}

// parts splits a condition at each && if it must hold, or at each || if it must not. With no such place it has none.
func (c condition) parts() (parts []condition) {
	operator := map[bool]string{true: "&&", false: "||"}[c.wanted]
	var names, pending []string
	for _, path := range c.Paths() {
		names = append(names, path[0])
	}
	for piece := range strings.SplitSeq(c.String(), operator) {
		// Within brackets or quotes, the text so far is no expression yet.
		pending = append(pending, piece)
		if part, err := expr.Compile(strings.Join(pending, operator), names); err == nil {
			parts, pending = append(parts, condition{part, c.at, c.wanted}), nil
		}
	}
	if len(parts) == 1 {
		return nil
	}
	return parts
}
