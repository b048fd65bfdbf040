package dashboard

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Stored is the real tasks: those that need someone, the canaries, the figures and a page of the list.
type Stored struct {
	Sources  []Link
	URL      string // of this page; a task's lies below it
	Trouble  string
	ReadOnly bool

	Waiting    []StoredRow // those that have waited longest
	AllWaiting Count
	Unattended Count
	UnderWay   string // the address of their list
	InDoubt    Count  // tasks that ended with a write in doubt
	Doubts     string // the address of their list

	Read     int  // how many of the newest were read for the figures and canaries
	Older    bool // there are more than that
	Figures  history.Figures
	Canaries []history.Canary

	Filters []Link
	Tasks   []StoredRow
	Pager   Pager
	Cut     bool // older tasks match the filter too
}

// Count is N, or with More, at least N.
type Count struct {
	N    int
	More bool
}

func (c Count) String() string {
	if c.More {
		return "at least " + strconv.Itoa(c.N)
	}
	return strconv.Itoa(c.N)
}

// StoredRow is a task in a list.
type StoredRow struct {
	durable.Summary
	URL, Note string
}

// StoredTask is one real task, with what a person can do to it.
type StoredTask struct {
	*taskview.View
	URL                string
	Back               Link
	Runnable, ReadOnly bool
	Refused            Refused
	Needs              string // the fields of a result that is given for the step that waits
}

// Refused is a form that changed nothing. Form is the last part of the address that it was posted to.
type Refused struct{ Why, Form, By, Note, Data string }

func (Stored) template() string     { return "stored" }
func (StoredTask) template() string { return "storedTask" }

// Past is the trace without its question, which has a card of its own.
func (t StoredTask) Past() *engine.Trace {
	past := *t.Trace
	past.Question = nil
	return &past
}

// TakesData reports whether any answer to the question may bring a result.
func (t StoredTask) TakesData() bool {
	return slices.ContainsFunc(t.Question.Answers, t.Question.TakesData)
}

// Whole writes a value out uncut: a person must see all that they approve.
func (StoredTask) Whole(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	var out bytes.Buffer
	_ = json.Indent(&out, jsonvalue.Encode(value), "", "  ") // it was just encoded
	return out.String()
}

// Label says what an answer does to this question.
func (t StoredTask) Label(answer task.Answer) string {
	switch {
	case answer == task.Approve && t.Question.Reason != task.ApprovalDue:
		return "Go on without it"
	case answer == task.Approve:
		return "Approve"
	case answer == task.Deny && t.Question.Undoing:
		return "Leave the write as it is"
	case answer == task.Happened && t.Question.Undoing && !slices.Contains(t.Question.Answers, task.Retry):
		return "It happened, so undo it"
	case answer == task.Deny:
		return "Deny"
	case answer == task.Happened:
		return "It happened"
	case answer == task.Retry:
		return "Send it again"
	default:
		return words(answer)
	}
}
