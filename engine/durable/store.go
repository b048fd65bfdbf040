// Package durable runs tasks that outlive their process. It holds what every store shares: the
// journal's entries, the verbs on a task, and how a task is taken up again.
package durable

import (
	"context"
	"errors"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// What a store refuses.
var (
	ErrUnknown = errors.New("there is no such task")
	ErrExists  = errors.New("a task of that id exists")
	ErrRunning = errors.New("the task is running")
	ErrChanged = errors.New("the task has changed meanwhile")
	// ErrInterrupted may refuse an Append that would leave a task waiting for a person, when it has been
	// asked to stop. The lease's Interrupted then has the act.
	ErrInterrupted = errors.New("the task has been asked to stop")
)

// Store holds the journals of tasks. A method returns only once what it wrote is durable.
type Store interface {
	// Create stores a new task for a worker, or returns ErrExists.
	Create(ctx context.Context, first Commit) error
	// Read returns a task with its journal, or ErrUnknown.
	Read(ctx context.Context, id string) (*Stored, error)
	// List returns tasks, the newest first.
	List(ctx context.Context, query Query) ([]Summary, error)
	// Amend appends to the journal of a task that nobody is running, even one that has ended.
	// It returns ErrRunning, or ErrChanged unless the journal has seen entries.
	Amend(ctx context.Context, seen int, commit Commit) error
	// Interrupt asks whoever is running a task, or runs it next, to cancel it.
	Interrupt(ctx context.Context, id string, act Act) error
	// Work hands each runnable task to run, at most limit at once, until the context ends; it then waits for
	// those that are running. A task is with one run at a time, across all processes. If run returns an
	// error, or its process dies, the task is handed out again later.
	Work(ctx context.Context, limit int, run func(Lease) error) error
	Close() error
}

// Local is a store whose tasks the caller may run itself.
type Local interface {
	Store
	// Take returns the lease of a task, or ErrRunning if another has it, or has brought it to rest.
	Take(ctx context.Context, id string) (HeldLease, error)
}

// Remote is a store whose tasks only workers run.
type Remote interface {
	Store
	// Stalled returns why waiting for a runnable task would be in vain, or nil.
	Stalled(ctx context.Context, id string) error
}

// Lease is the sole right to run a task. Append fails once the right is lost, so a write is never dispatched without it.
type Lease interface {
	// Entries are the bodies of the journal when the lease was given.
	Entries() [][]byte
	// Append frees all of the task's locks too, when the commit's summary is not Runnable.
	Append(ctx context.Context, commit Commit) error
	Lock(ctx context.Context, claim engine.Claim) (unlock func(), err error)
	// Interrupted delivers the act of an Interrupt.
	Interrupted() <-chan Act
}

// Unreadable is what Work hands out in place of the lease of a task that it could not take, so that the error is heard.
type Unreadable struct {
	Lease
	ID  string
	Err error
}

// HeldLease is one that its taker must release, with the error that ended its run or nil.
type HeldLease interface {
	Lease
	Release(trouble error)
}

// Commit is one entry of a journal, with the summary that holds after it.
type Commit struct {
	Body    []byte // an Entry, as JSON
	Summary Summary
}

// Stored is a task as a store has it.
type Stored struct {
	Summary
	Entries [][]byte
}

// Query selects tasks. An empty field takes in all.
type Query struct {
	States   []task.StateName
	Workflow string
	InDoubt  bool // only those with a write that may or may not have happened
	Limit    int
}

// Summary is what a list shows of a task. It holds none of the task's data.
type Summary struct {
	ID          string         `json:"id"`
	Workflow    string         `json:"workflow,omitempty"`
	State       task.StateName `json:"state"`
	Environment string         `json:"environment,omitempty"`
	Caller      string         `json:"caller,omitempty"`
	Stubbed     bool           `json:"stubbed,omitempty"`
	Created     time.Time      `json:"created"`
	Updated     time.Time      `json:"updated"` // when its state last changed
	// EndsAs is the state that the task will end in, while its writes are being undone.
	EndsAs  task.StateName `json:"ends_as,omitempty"`
	Expires time.Time      `json:"expires,omitzero"` // when an approval that it waits for does

	// These are set when the task ends or waits for a person.
	Degraded bool         `json:"degraded,omitempty"`
	Step     string       `json:"step,omitempty"` // that waits, or failed
	Reason   task.Reason  `json:"reason,omitempty"`
	Failure  failure.Kind `json:"failure,omitempty"`
	Culprit  string       `json:"culprit,omitempty"`  // the skill, or else the step, where the failure began
	InDoubt  []string     `json:"in_doubt,omitempty"` // steps whose writes may or may not have happened
	Calls    []Call       `json:"calls,omitempty"`

	// A store sets these when it is read. A runnable task that is not running waits for a worker, or for `task resume`.
	Running bool   `json:"running,omitempty"`
	Trouble string `json:"trouble,omitempty"` // why its last run stopped short
}

// Call is one attempt at a skill.
type Call struct {
	Step    string        `json:"step,omitempty"`
	Skill   string        `json:"skill"`
	Version string        `json:"version,omitempty"`
	Took    time.Duration `json:"took"`
	Failure failure.Kind  `json:"failure,omitempty"`
	Nested  bool          `json:"nested,omitempty"` // it ran a workflow, whose own calls are listed too
}

// Runnable reports whether the task has work to do: it has not ended, and waits for nobody.
func (s Summary) Runnable() bool { return !s.State.Ended() && s.State != task.HumanApproval }

// RunnableStates lists the states of a Runnable task.
func RunnableStates() []task.StateName {
	return []task.StateName{task.Pending, task.Planning, task.WaitingSkill, task.Validating, task.Retrying}
}
