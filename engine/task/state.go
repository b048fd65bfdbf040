package task

import (
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// StateName is where a task stands. It follows from the statuses of its steps.
type StateName string

// The states.
const (
	Pending       StateName = "PENDING"
	Planning      StateName = "PLANNING"
	WaitingSkill  StateName = "WAITING_SKILL"
	Validating    StateName = "VALIDATING"
	Retrying      StateName = "RETRYING"
	HumanApproval StateName = "HUMAN_APPROVAL"
	Done          StateName = "DONE"
	Failed        StateName = "FAILED"
	Rejected      StateName = "REJECTED"
	Cancelled     StateName = "CANCELLED"
)

// Ended reports whether nothing more can happen.
func (n StateName) Ended() bool { return n == Done || n == Failed || n == Rejected || n == Cancelled }

// Status is where a step stands.
type Status string

// The statuses of a step that has not ended.
const (
	NotStarted Status = ""
	Preparing  Status = "preparing"
	Calling    Status = "calling"
	Checking   Status = "checking"
	BackingOff Status = "backing_off"
	Awaiting   Status = "awaiting" // a person
	Open       Status = "open"     // its members, arm or fallback are running
	Joining    Status = "joining"
)

// The statuses of a step that has ended.
const (
	StepDone      Status = "done"
	StepSkipped   Status = "skipped" // its condition was false
	StepMissed    Status = "missed"  // it failed, and the task went on without it
	StepFailed    Status = "failed"
	StepCancelled Status = "cancelled"
	StepUndone    Status = "undone"
	// StepPartlyUndone is a composite step in which a person left a write that has an undo.
	StepPartlyUndone Status = "partly_undone"
)

func (s Status) undone() bool { return s == StepUndone || s == StepPartlyUndone }

func (s Status) active() bool {
	return slices.Contains([]Status{Preparing, Calling, Checking, BackingOff, Awaiting, Open, Joining}, s)
}

// State is all that the reducer knows of a task. It survives a round trip through JSON.
type State struct {
	Task   string    `json:"task"` // also the trace id
	Caller string    `json:"caller,omitempty"`
	Seed   uint64    `json:"seed"`
	Name   StateName `json:"state"`
	Since  time.Time `json:"since"`
	Outer  Outer     `json:"outer,omitzero"`

	Plan    int      `json:"plan"` // 1, or 2 after a re-plan
	Program *Program `json:"program,omitempty"`
	// Replanned is set once the program is that of the second plan.
	Replanned bool   `json:"replanned,omitempty"`
	Steps     []Step `json:"steps,omitempty"` // one for each node
	// Sent names the skills with side effects that an earlier plan, or a composite step, has called.
	Sent       []string `json:"sent,omitempty"`
	Streak     int      `json:"streak,omitempty"` // steps that failed in a row
	Concluding bool     `json:"concluding,omitempty"`

	Ending *Ending `json:"ending,omitempty"` // set while writes are being undone
	// Undone names a step each time that it is undone, as "outer/inner" within a composite.
	Undone []string `json:"undone,omitempty"`

	Notices []Notice `json:"notices,omitempty"` // a task that has any is degraded
	Result  string   `json:"result,omitempty"`  // the id of the output of a task that is done
	Report  *Report  `json:"report,omitempty"`  // why a task failed or was rejected
}

// New returns a pending task. The seed decides its jitter.
func New(id, caller string, seed uint64) State {
	return State{Task: id, Caller: caller, Seed: seed, Name: Pending}
}

// Step is the progress of one node.
type Step struct {
	Status   Status           `json:"status,omitempty"`
	Since    time.Time        `json:"since,omitzero"`
	Attempt  int              `json:"attempt,omitempty"`
	Round    int              `json:"round,omitempty"`
	Retried  int              `json:"retried,omitempty"` // since a person last said to go ahead
	Deadline time.Time        `json:"deadline,omitzero"` // of a group
	Input    string           `json:"input,omitempty"`   // ids of data
	Result   string           `json:"result,omitempty"`
	Failure  *failure.Failure `json:"failure,omitempty"` // the latest
	InDoubt  bool             `json:"in_doubt,omitempty"`
	ByPerson bool             `json:"by_person,omitempty"` // its result was given by one
	Ticket   *Ticket          `json:"ticket,omitempty"`
	// Repeats is set when this step's write may have landed, and the task then ended. Reopening asks before it is sent again.
	Repeats bool `json:"repeats,omitempty"`

	Items int    `json:"items,omitempty"` // of a loop
	List  string `json:"list,omitempty"`  // the id of the list that a loop last ran on

	// Landed is the step's place, from 1, among the writes that can be undone. Zero is nothing to undo.
	Landed int  `json:"landed,omitempty"`
	Clean  bool `json:"clean,omitempty"` // it has been undone, and not sent since
	Left   bool `json:"left,omitempty"`  // a person chose to go on without undoing it
	// Of a composite step: how many writes its earlier tasks undid, and whether its latest left an undo in doubt.
	UndoneBefore int  `json:"undone_before,omitempty"`
	UndoInDoubt  bool `json:"undo_in_doubt,omitempty"`
	// Superseded is set while a composite step runs again, though the writes of its earlier task still stand.
	Superseded bool `json:"superseded,omitempty"`
}

// Notice says how a result falls short of what the workflow sets out to do.
type Notice struct {
	Step    string `json:"step"`
	Message string `json:"message"`
}

// Report is why a task ended badly.
type Report struct {
	Step     string `json:"step,omitempty"`
	Skill    string `json:"skill,omitempty"`
	Attempts int    `json:"attempts,omitempty"`
	failure.Failure
	Data string `json:"data,omitempty"` // the id of what was refused, such as a model's raw plan
}

// Reason is why a person is needed.
type Reason string

// The reasons.
const (
	ApprovalDue Reason = "approval"
	Doubt       Reason = "in_doubt"
	Escalation  Reason = "escalated"
)

// Answer is what a person says to a ticket.
type Answer string

// The answers.
const (
	Approve  Answer = "approve"  // go ahead; after a failure, go on without the step or with the data given
	Deny     Answer = "deny"     // end the task
	Retry    Answer = "retry"    // send it again
	Happened Answer = "happened" // the write did land
)

// Ticket is a question for a person.
type Ticket struct {
	Step    string           `json:"step"` // within a composite skill, "outer/inner"
	Skill   string           `json:"skill,omitempty"`
	Reason  Reason           `json:"reason"`
	Answers []Answer         `json:"answers"`
	Input   string           `json:"input,omitempty"` // the id of the exact inputs
	Failure *failure.Failure `json:"failure,omitempty"`
	Nested  bool             `json:"nested,omitempty"`
	Expires time.Time        `json:"expires,omitzero"`
	// Undoing is set when the question comes up while writes are being undone. A denial then only leaves this one.
	Undoing bool `json:"undoing,omitempty"`
}

// Waiting returns the node whose question the task waits on, or None. The items of a loop take turns.
func (s *State) Waiting() int {
	if s.Name != HumanApproval {
		return None
	}
	return slices.IndexFunc(s.Steps, func(step Step) bool { return step.Status == Awaiting })
}

// follow derives the state of an unfinished task that has a plan. It waits for a person only once nothing else moves.
func (s *State) follow() StateName {
	name := WaitingSkill
	for i := range s.Steps {
		switch step := &s.Steps[i]; {
		case step.Status == Awaiting && name == WaitingSkill:
			name = HumanApproval
		case step.Status == Preparing, step.Status == Calling, step.Status == Joining, step.Status == Checking && step.ByPerson:
			return WaitingSkill
		case step.Status == Checking:
			name = Validating
		case step.Status == BackingOff && name != Validating:
			name = Retrying
		}
	}
	return name
}
