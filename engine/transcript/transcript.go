// Package transcript says what happened in one trial, in the same terms for every target.
// Wire formats end here: a grader reads a transcript, and never a model's reply.
package transcript

import (
	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/route"
)

// Transcript is what a target did with a case.
type Transcript struct {
	// Decision holds the skills that fired, the calls, the answer, and the tokens and time that they took.
	route.Decision
	// SkillModels holds the calls to models that prompt skills name, which Decision leaves out.
	SkillModels ModelUses `json:"skill_models,omitempty"`
	// Cached is set when every reply came from a recording.
	Cached bool `json:"cached,omitempty"`
	// Conversation is what an agent and its model said to each other.
	Conversation Conversation `json:"conversation,omitempty"`
	// Work is set for an agent case.
	Work *Work `json:"work,omitempty"`
	// Task is the trace of the skill or workflow that ran, with its sensitive fields masked.
	Task *engine.Trace `json:"task,omitempty"`
	// Execution is the same task with nothing masked. Only graders see it, and it is never stored.
	Execution *Execution `json:"-"`
	// Drill is set for a trial under a fault.
	Drill *Drill `json:"drill,omitempty"`
}

// Execution is a task that has just run.
type Execution struct {
	*engine.Task
	// Answered counts how many of the case's approvals were used, by the step that they name.
	Answered map[string]int
	// Refused is set when the task did not take one of those answers.
	Refused error
}

// Trim drops what nobody will look at in a trial that passed, since it may be large.
func (t *Transcript) Trim() {
	if t.Drill != nil {
		t.Task = nil
	} else if t.Task != nil {
		t.Task.Data = nil
	}
}
