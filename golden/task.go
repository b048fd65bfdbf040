package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// Kind is what a case tests.
type Kind string

// The kinds of case.
const (
	RoutingCase  Kind = "routing"
	SkillCase    Kind = "skill"
	WorkflowCase Kind = "workflow"
	AgentCase    Kind = "agent"
	DrillCase    Kind = "drill"
)

// Kind says what the case tests.
func (c *Case) Kind() Kind {
	if c.Task == nil {
		return RoutingCase
	}
	return c.Task.Kind
}

// Task is the part of a case that runs a skill or a workflow. Records store only its exported
// fields, since its input may hold sensitive ones.
type Task struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target,omitempty"` // empty when a planner chooses
	Hash   string `json:"hash"`             // of the case as written
	// Asked is a hash of an agent case but for its expectations.
	Asked string `json:"asked,omitempty"`

	// These are set by Suite.Bind.
	Uses      []string `json:"uses,omitempty"`    // the skills and workflows that it is meant to run
	Depends   string   `json:"depends,omitempty"` // a hash of their definitions and stubs
	UsesModel bool     `json:"uses_model,omitempty"`
	// Judged is set for an agent case that has statements for a judge.
	Judged bool `json:"judged,omitempty"`

	// Called names the skills that it may run, but for those that its own stubs stand in for.
	Called []string `json:"-"`
	// Private is set when a skill that it may run has sensitive fields, so that no prompt or reply is cached.
	Private bool `json:"-"`

	// Assignment is set for an agent case, unless it was read from a record.
	Assignment *Assignment `json:"-"`

	request   engine.Request
	library   *workflow.Library // if it runs in another than the project's
	stubs     []script[engine.Scripted]
	fileStubs []script[engine.Scripted]
	approvals []script[Approval]
	faults    []script[*document.Node]
	ledger    []script[LedgerCounts]
	expect    expectation
	outputs   []*schema.Shape // of the skills that it may run, which say what is sensitive
}

// Written identifies the case as it was written. It is empty for the nil Task of a routing case.
func (t *Task) Written() string {
	if t == nil {
		return ""
	}
	return t.Hash
}

// Judged reports whether the case has statements for a judge.
func (c *Case) Judged() bool { return c.Task != nil && c.Task.Judged }

// Runnable is false for a case that was read from a record, which does not hold enough to run it.
func (t *Task) Runnable() bool {
	return t.request.Name != "" || t.request.Planner != "" || t.Assignment != nil
}

// script is the answers given, in turn, for one step or skill.
type script[T any] struct {
	name    string
	at      problem.Position
	answers []T
}

// Approval is what a case has a person say.
type Approval struct {
	Answer task.Answer
	Data   any
}

// spellings are the names by which a case may mean a step, the most exact first: its full path, its own id, its skill.
// An item such as "restock[2]" also goes by the names of its loop.
func spellings(step, skill string) []string {
	own := step[strings.LastIndex(step, "/")+1:]
	return slices.Compact([]string{step, own, task.WrittenPath(step), task.WrittenPath(own), skill})
}

// Means reports whether a name in a case stands for a step, which is a path and runs a skill.
func Means(name, step, skill string) bool { return slices.Contains(spellings(step, skill), name) }

func find[T any](scripts []script[T], step, skill string) *script[T] {
	for _, name := range spellings(step, skill) {
		for i := range scripts {
			if scripts[i].name == name {
				return &scripts[i]
			}
		}
	}
	return nil
}

// stubFor prefers the case's own stubs to its file's, however each names the step.
func (t *Task) stubFor(step, skill string) *script[engine.Scripted] {
	return cmp.Or(find(t.stubs, step, skill), find(t.fileStubs, step, skill))
}

// Routes reports whether the case tests only the choice of skill.
func (c *Case) Routes() bool { return c.Task == nil }

// Executes reports whether it is a skill, workflow or agent case.
func (c *Case) Executes() bool { return c.Task != nil && c.Task.Kind != DrillCase }

// NeedsModel reports whether a router or a model has any say in how the case goes.
func (c *Case) NeedsModel() bool { return c.Task == nil || c.Task.UsesModel }

// Subject is the skill or workflow that the case runs. It is empty when a router or a planner chooses.
func (c *Case) Subject() string {
	if c.Task == nil {
		return ""
	}
	return c.Task.Target
}
