// Package taskview is what may be shown of a real task. It can start or change none, so reports may import it.
package taskview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const withheld = "***"

// View is all that may be shown of a stored task: sensitive values are masked throughout.
type View struct {
	*engine.Trace
	Input       any               `json:"input,omitempty"`
	Text        string            `json:"text,omitempty"`
	CanRetry    bool              `json:"can_retry,omitempty"` // it ended badly, and can go on from there
	Created     time.Time         `json:"created"`
	Caller      string            `json:"caller,omitempty"`
	Environment string            `json:"environment,omitempty"`
	Stubbed     bool              `json:"stubbed,omitempty"`
	Versions    []durable.Version `json:"versions,omitempty"`
	Acts        []durable.Act     `json:"acts,omitempty"`
	Unattended  bool              `json:"unattended,omitempty"` // it has work to do, and nobody is running it
	Trouble     string            `json:"trouble,omitempty"`
}

// Of returns a task as it stands.
func Of(t *durable.Task) *View {
	view := &View{
		Trace: t.Trace(), Created: t.Order.Now.UTC(), Caller: t.Order.Caller, Environment: t.Order.Environment, Stubbed: t.Order.Stubbed,
		Versions: t.Order.Versions, Unattended: t.Summary.Runnable() && !t.Summary.Running, Trouble: t.Mask(t.Summary.Trouble),
	}
	view.Workflow = cmp.Or(view.Workflow, t.Order.Name)
	view.CanRetry = view.State != task.Done && t.CanReopen()
	var planned bool
	if view.Input, view.Text, planned = t.Input(); t.Order.Private && !planned { // any of it may prove sensitive
		if view.Input != nil {
			view.Input = withheld
		}
		if view.Text != "" {
			view.Text = withheld
		}
	}
	for _, act := range t.Acts {
		act.Note = t.Mask(act.Note)
		view.Acts = append(view.Acts, act)
	}
	return view
}

// DataOf returns the datum of an id, or else all of a step's data by their ids.
func (v *View) DataOf(name string) (any, error) {
	var steps []string
	for _, step := range v.Steps {
		steps = append(steps, step.ID)
	}
	if !slices.Contains(steps, name) {
		if datum, found := v.Data[strings.TrimPrefix(name, v.ID+"/")]; found {
			return datum, nil
		}
		known := slices.Concat(steps, slices.Sorted(maps.Keys(v.Data)))
		return nil, fmt.Errorf("task %s has started no step, and has no data, named %q%s", v.ID, name, problem.Suggest(name, known))
	}
	data := map[string]any{}
	for _, event := range v.Events {
		if datum, found := v.Data[event.Data]; found && event.Step == name {
			data[event.Data] = datum
		}
	}
	return data, nil
}

// Replay is how a task went when its journal was played back.
type Replay struct {
	ID          string         `json:"id"`
	Current     bool           `json:"current"` // on the project's present files, not the task's own versions
	Recorded    task.StateName `json:"recorded_state"`
	State       task.StateName `json:"state"`
	Same        bool           `json:"same"`
	Differences []Difference   `json:"differences"`
}

// Difference is one way in which a replay left its journal. Sensitive values are masked.
type Difference struct {
	Step string `json:"step,omitempty"` // empty for the task as a whole
	What string `json:"what"`
}
