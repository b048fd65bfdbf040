package task

import (
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// Verb is what a command asks for. The event that reports on it has the same verb.
type Verb string

// Commands that are answered by an event.
const (
	Plan     Verb = "plan"     // find the workflow
	Prepare  Verb = "prepare"  // evaluate a step's condition, then resolve and check its inputs
	Call     Verb = "call"     // one attempt of a skill
	Check    Verb = "check"    // check a reply, and commit its declared fields
	Wait     Verb = "wait"     // let time pass
	Join     Verb = "join"     // merge a group's results
	Conclude Verb = "conclude" // evaluate the workflow's output
)

// Abort is a command with no answer: stop whatever is under way for a step.
const Abort Verb = "abort"

// Events that come from outside.
const (
	Start  Verb = "start"
	Decide Verb = "decide"
	Cancel Verb = "cancel"
	Reopen Verb = "reopen" // a task that has ended, from the event's node
	Expire Verb = "expire" // an approval has not been answered in time
	Undo   Verb = "undo"   // the task of a composite step, ended or not, must take its writes back
)

// Address ties an event to the command that it answers, so that a late or repeated one is refused.
type Address struct {
	Plan    int `json:"plan"`
	Node    int `json:"node"`
	Attempt int `json:"attempt"`
	// Round counts a person's answers, after which a command may be given again within one attempt.
	Round int `json:"round,omitempty"`
}

// Command is something for a driver to do.
type Command struct {
	Verb Verb `json:"verb"`
	Address
	Data string `json:"data,omitempty"` // the id of the input to call with, or of the reply to check

	// Duration is a call's timeout (zero for none), or the length of a wait.
	Duration time.Duration `json:"duration,omitempty"`
	// Within bounds a call together with its wait for locks and rate limits. Zero is no bound.
	Within time.Duration `json:"within,omitempty"`
	// RetryAfter is the part of a wait that the backend asked for.
	RetryAfter     time.Duration `json:"retry_after,omitempty"`
	IdempotencyKey string        `json:"idempotency_key,omitempty"`
	// Decision makes a call go on with the composite skill that is waiting for it.
	Decision *Decision `json:"decision,omitempty"`
	// Cause is why a second plan is wanted.
	Cause *Report `json:"cause,omitempty"`
}

// Decision is a person's answer to a ticket.
type Decision struct {
	Answer Answer `json:"answer"`
	By     string `json:"by,omitempty"`
	Data   string `json:"data,omitempty"` // the id of a result given in place of a failed step's
}

// Event is something that happened.
type Event struct {
	Verb Verb      `json:"verb"`
	At   time.Time `json:"at"`
	Address
	Data    string           `json:"data,omitempty"` // the id of what the command made
	Failure *failure.Failure `json:"failure,omitempty"`

	Program  *Program  `json:"program,omitempty"`  // Plan
	Skip     bool      `json:"skip,omitempty"`     // Prepare: the condition is false, or no arm applies
	Arm      int       `json:"arm,omitempty"`      // Prepare
	Inner    *Inner    `json:"inner,omitempty"`    // Call and Reopen: from the tasks of composite skills
	Notices  []Notice  `json:"notices,omitempty"`  // Join
	Decision *Decision `json:"decision,omitempty"` // Decide
	Items    int       `json:"items,omitempty"`    // Prepare: the length of a loop's list
	// Hold makes a Cancel undo nothing yet. The task around this one sends Undo when its turn has come.
	Hold bool `json:"hold,omitempty"`
}

// Transition is one change of a step's status, or of the task's state when Step is empty.
type Transition struct {
	Trace   string    `json:"trace_id"`
	Caller  string    `json:"caller,omitempty"`
	At      time.Time `json:"at"`
	Step    string    `json:"step,omitempty"`
	Skill   string    `json:"skill,omitempty"`
	Version string    `json:"version,omitempty"`
	Attempt int       `json:"attempt,omitempty"`
	From    string    `json:"from"`
	To      string    `json:"to"`
	// Took is the time spent in From.
	Took     time.Duration    `json:"took"`
	Data     string           `json:"data,omitempty"`
	Failure  *failure.Failure `json:"failure,omitempty"`
	Decision *Decision        `json:"decision,omitempty"`
}

// Effects are what follows from an event.
type Effects struct {
	Commands    []Command
	Transitions []Transition
}
