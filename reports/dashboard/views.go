package dashboard

import (
	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/harness/history"
)

// Pager is where a long list stands. Newer and Older are addresses, and empty at its ends.
type Pager struct {
	From, To, Of int
	Newer, Older string
}

// Runs is a page of stored runs.
type Runs struct {
	Kinds []Link
	Runs  []*history.Digest
	Trend history.Trend
	Pager Pager
}

// Tasks is the figures of one source's tasks, and a page of the tasks.
type Tasks struct {
	Sources []Link
	About   string
	URL     string // of this page; a task's lies below it
	Figures history.Figures
	State   string // to which the list is narrowed
	Tasks   []history.Task
	Pager   Pager
}

// Task is one task.
type Task struct {
	Trace *engine.Trace
	Back  Link
}

// Login asks for the token.
type Login struct {
	Action, Next string
	Wrong        bool
	Unsent       string // the fields of a form that was posted after the sign-in had ended
}

// Message says why there is nothing else to show.
type Message struct{ Title, Text string }

func (Runs) template() string    { return "runs" }
func (Tasks) template() string   { return "tasks" }
func (Task) template() string    { return "task" }
func (Login) template() string   { return "login" }
func (Message) template() string { return "message" }
