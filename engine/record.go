package engine

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Record is what one task, or the task of one of its composite steps, has done since its last.
// A task is its request and its records: the reducer derives all else from their events.
type Record struct {
	Inner    string          `json:"inner,omitempty"` // the id of a composite step's task
	Events   []task.Event    `json:"events,omitempty"`
	Data     json.RawMessage `json:"data,omitempty"` // by id, with nothing masked
	Attempts []Attempt       `json:"attempts,omitempty"`
	Plan     *PlanRecord     `json:"plan,omitempty"`
	// Sensitive values and the names of sensitive flags, all so far.
	Sensitive      []string `json:"sensitive,omitempty"`
	SensitiveFlags []string `json:"sensitive_flags,omitempty"`
	OnlyVariables  bool     `json:"only_variables,omitempty"` // none of Sensitive came from a sensitive field
	SideEffects    []string `json:"side_effects,omitempty"`   // of the step that waits for a person
	// Sent is a write that is about to be dispatched, or a decision that is being passed inwards.
	Sent *task.Address `json:"sent,omitempty"`
}

// PlanRecord is what planning settled, beside the program in its event.
type PlanRecord struct {
	Input   json.RawMessage `json:"input"`
	Text    string          `json:"text,omitempty"` // of a plan that a model wrote
	ByModel bool            `json:"by_model,omitempty"`
}

// unsaved is what a task has done since its last record.
type unsaved struct {
	events   []task.Event
	data     []string
	planned  bool
	attempts int // that are saved
	secrets  int
}

func (t *Task) noteEvent(event *task.Event) {
	u := t.unsaved
	if u == nil {
		return
	}
	u.events, u.planned = append(u.events, *event), u.planned || event.Program != nil
	if event.Verb == task.Check && event.Failure == nil { // the output stands for it, less what the skill did not declare
		reply := t.dataID(event.Address, "reply")
		u.data = slices.DeleteFunc(u.data, func(id string) bool { return id == reply })
	}
}

// checkpoint hands what is unsaved to the journalWriter. Only the task's own goroutine may call it.
func (t *Task) checkpoint() {
	u := t.unsaved
	if u == nil || len(u.events)+len(u.data) == 0 && u.attempts == len(t.attempts) {
		return
	}
	record := Record{Inner: t.innerID(), Events: u.events, Attempts: slices.Clone(t.attempts[u.attempts:])}
	if len(u.data) > 0 {
		data := make(map[string]any, len(u.data))
		for _, id := range u.data {
			data[id] = t.data[id]
		}
		record.Data = jsonvalue.Encode(data)
	}
	if u.planned {
		record.Plan = &PlanRecord{Input: jsonvalue.Encode(t.request.Input), Text: t.planText, ByModel: t.byModel}
	}
	secrets := len(t.private.values) + len(t.private.flags)
	if secrets != u.secrets {
		record.Sensitive, record.SensitiveFlags = slices.Sorted(maps.Keys(t.private.values)), slices.Sorted(maps.Keys(t.private.flags))
		record.OnlyVariables = !t.private.ofFields
	}
	if node := t.state.Waiting(); node != task.None {
		record.SideEffects = t.sideEffectsOf(node)
	}
	*u = unsaved{attempts: len(t.attempts), secrets: secrets, data: u.data[:0]}
	t.writer.add(record, t.standing())
}

func (t *Task) innerID() string {
	if t.path == "" {
		return ""
	}
	return t.state.Task
}

// Standing is where a task stands, in brief.
type Standing struct {
	State    task.StateName
	Workflow string
	EndsAs   task.StateName // while its writes are being undone
	Expires  time.Time      // when an approval that it waits for does
}

// standing is nil for the task of a composite step.
func (t *Task) standing() *Standing {
	if t.path != "" {
		return nil
	}
	standing := &Standing{State: t.state.Name, Workflow: t.request.Name, EndsAs: t.EndsAs()}
	if t.state.Name == task.HumanApproval {
		_, standing.Expires = t.state.Expiry()
	}
	if t.state.Program != nil && standing.Workflow == "" {
		standing.Workflow = t.state.Program.Workflow
	}
	return standing
}

// Unsaved takes the records that no journal has been given: all that follows from the last call to
// Continue, Answer, Stop or Reopen. They are what makes the task's present state.
func (t *Task) Unsaved() ([]Record, Standing) {
	t.checkpoint()
	records := t.writer.records
	t.writer.records = nil
	return records, *t.standing()
}
