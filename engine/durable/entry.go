package durable

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// FormatVersion is the version of the journal's entries that this build writes. Version 2 added loops, undos and
// expiry, which an older build would pass over. It reads version 1 as it is.
const FormatVersion = 2

// Entry is one atomic write to a task's journal.
type Entry struct {
	Order   *Order          `json:"order,omitempty"` // in the first
	Act     *Act            `json:"act,omitempty"`
	Records []engine.Record `json:"records,omitempty"`
	// Sealed is the whole entry of a private task, encrypted. The other fields then hold no data and no messages.
	Sealed []byte `json:"sealed,omitempty"`
}

// Order is all that was settled when a task was accepted.
type Order struct {
	FormatVersion int             `json:"format_version"`
	ID            string          `json:"id"`
	Caller        string          `json:"caller,omitempty"`
	Name          string          `json:"name,omitempty"`
	Planner       engine.Planner  `json:"planner,omitempty"`
	Input         json.RawMessage `json:"input,omitempty"`
	Text          string          `json:"text,omitempty"`
	History       []model.Turn    `json:"history,omitempty"`
	Profile       map[string]any  `json:"profile,omitempty"`
	Seed          uint64          `json:"seed,string"`
	Now           time.Time       `json:"now"`
	Setting
}

// Setting is where and with what a task runs. Its meaning is that of whoever supplies the engines.
type Setting struct {
	Environment string `json:"environment,omitempty"`
	Model       string `json:"model,omitempty"`
	BaseURL     string `json:"base_url,omitempty"` // of the model, if a flag gave it
	Stubbed     bool   `json:"stubbed,omitempty"`
	Private     bool   `json:"private,omitempty"` // it may meet sensitive fields, so its journal is encrypted
	// Versions are those that the task started with; of one name, the preferred comes first.
	Versions []Version `json:"versions,omitempty"`
}

// Version names the exact content of a skill or workflow.
type Version struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Content string `json:"content"`
}

// Act is something that a person did to a task.
type Act struct {
	At     time.Time `json:"at"`
	By     string    `json:"by"`
	Action string    `json:"action"` // what ActionOf makes of an answer, or cancel, expire or reopen
	Step   string    `json:"step,omitempty"`
	Note   string    `json:"note,omitempty"`
}

// ActionOf names an answer for the audit trail. After a failure "approve" approves nothing, so it says what was done.
func ActionOf(answer task.Answer, asked task.Ticket, withData bool) string {
	switch {
	case answer == task.Deny && asked.Undoing:
		return "leave_not_undone"
	case answer != task.Approve || asked.Reason == task.ApprovalDue:
		return string(answer)
	case withData:
		return "give_result"
	default:
		return "go_on_without"
	}
}

// lastAct tells someone whose answer comes too late who came first.
func (t *Task) lastAct() string {
	if len(t.Acts) == 0 {
		return ""
	}
	last := t.Acts[len(t.Acts)-1]
	return fmt.Sprintf(" (the last act was %s, by %s)", last.Action, last.By)
}

// Request returns the order as the engine takes it.
func (o *Order) Request() engine.Request {
	decoded, _ := jsonvalue.Decode(o.Input) // none is no input
	input, _ := decoded.(map[string]any)
	return engine.Request{
		ID: o.ID, Caller: o.Caller, Name: o.Name, Planner: o.Planner, Input: input,
		Text: o.Text, History: o.History, Profile: o.Profile, Seed: o.Seed, Now: o.Now,
	}
}

// asksTheSame ignores who asked and when, which differ when a submission is repeated.
func (o *Order) asksTheSame(other *Order) bool {
	mine, theirs := jsonvalue.Encode(o.Request().Input), jsonvalue.Encode(other.Request().Input)
	return o.Name == other.Name && o.Planner == other.Planner && o.Text == other.Text && bytes.Equal(mine, theirs) &&
		o.Environment == other.Environment && o.Stubbed == other.Stubbed && slices.Equal(o.History, other.History)
}

// Decode reads the body of an entry.
func Decode(body []byte) (*Entry, error) {
	var entry Entry
	err := json.Unmarshal(body, &entry)
	if entry.Order != nil && entry.Order.FormatVersion > FormatVersion {
		return nil, fmt.Errorf("its journal has format version %d, from a newer skilldrill; upgrade it", entry.Order.FormatVersion)
	}
	return &entry, err
}

// Task is a stored task, rebuilt from its journal.
type Task struct {
	*engine.Task
	Order   *Order
	Acts    []Act
	Summary Summary

	entries int
	key     KeyFunc
	sealed  bool // an earlier entry is encrypted, so every later one is
}

func (s *Tasks) restore(bodies [][]byte) (*Task, error) {
	t := &Task{entries: len(bodies), key: s.Key}
	var records []engine.Record
	for i, body := range bodies {
		entry, err := Decode(body)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		if order := cmp.Or(t.Order, entry.Order); entry.Sealed != nil && order != nil {
			t.sealed = true
			if entry, err = s.Key.unseal(entry, order.ID); err != nil {
				return nil, err
			}
		}
		if records = append(records, entry.Records...); i == 0 {
			t.Order = entry.Order
		}
		if entry.Act != nil {
			t.Acts = append(t.Acts, *entry.Act)
		}
	}
	if t.Order == nil {
		return nil, errors.New("its journal has no first entry")
	}
	var err error
	t.Task, err = engine.Restore(t.Order.Request(), records)
	return t, err
}

// commit encodes an entry, and moves the task's summary on.
func (t *Task) commit(entry Entry, standing engine.Standing) (Commit, error) {
	body, err := t.encode(entry)
	order, updated := t.Order, t.Summary.Updated
	if standing.State != t.Summary.State {
		updated = time.Now().UTC()
	}
	t.Summary = Summary{
		ID: order.ID, Workflow: standing.Workflow, State: standing.State, Environment: order.Environment,
		Caller: order.Caller, Stubbed: order.Stubbed, Created: order.Now.UTC(), Updated: updated,
		EndsAs: standing.EndsAs, Expires: standing.Expires,
	}
	if !t.Summary.Runnable() {
		t.Summary.describe(t.Outcome())
	}
	if entry.Act != nil {
		t.Acts = append(t.Acts, *entry.Act)
	}
	return Commit{Body: body, Summary: t.Summary}, err
}

func (t *Task) encode(entry Entry) (body []byte, err error) {
	// Whether a skill echoes a secret variable is known only once it has.
	holdsSecret := slices.ContainsFunc(entry.Records, func(r engine.Record) bool { return len(r.Sensitive) > 0 })
	if t.sealed || t.Order.Private || holdsSecret {
		if entry, err = t.key.seal(entry, t.Order.ID, !t.sealed); err != nil {
			return nil, err
		}
		t.sealed = true
	}
	return json.Marshal(entry)
}

func (s *Summary) describe(outcome engine.Outcome) {
	if s.Degraded = outcome.Degraded; outcome.Ticket != nil {
		s.Step, s.Reason = outcome.Ticket.Step, outcome.Ticket.Reason
	} else if outcome.Report != nil && s.State != task.Done {
		s.Step, s.Failure = outcome.Report.Step, outcome.Report.Kind
	}
	s.Culprit, s.InDoubt = outcome.Culprit, outcome.InDoubt
	outer := map[string]bool{}
	for _, attempt := range outcome.Attempts {
		for step := path.Dir(attempt.Step); step != "." && step != "/"; step = path.Dir(step) {
			outer[step] = true
		}
	}
	for _, attempt := range outcome.Attempts {
		if call := (Call{Step: attempt.Step, Skill: attempt.Skill, Version: attempt.Version, Took: attempt.Took}); attempt.Skill != "" {
			if call.Nested = outer[attempt.Step]; attempt.Failure != nil {
				call.Failure = attempt.Failure.Kind
			}
			s.Calls = append(s.Calls, call)
		}
	}
}
