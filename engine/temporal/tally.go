package temporal

import (
	"errors"
	"fmt"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
)

// tally is a journal as its workflow knows it: the reducer's state, and none of the data.
type tally struct {
	state    task.State
	summary  durable.Summary
	entries  int
	restedAt int // the entries when the task last came to rest
	bytes    int
	arriving assembly
}

// with returns the tally after a piece, or why the reducer refuses the entry that it completes.
func (t tally) with(p piece) (tally, error) {
	arriving, whole, err := t.arriving.with(p)
	if t.arriving, t.bytes = arriving, t.bytes+len(p.Data); err != nil || whole == nil {
		return t, err
	}
	for _, body := range whole.Entries {
		if err := t.fold(body); err != nil {
			return t, fmt.Errorf("entry %d: %w", t.entries+1, err)
		}
		if t.entries++; !t.runnable() {
			t.restedAt = t.entries
		}
	}
	if t.summary = whole.Summary; t.summary.State != t.state.Name {
		return t, fmt.Errorf("entry %d says that the task is %s, but its events make it %s", t.entries, t.summary.State, t.state.Name)
	}
	return t, nil
}

func (t *tally) fold(body []byte) error {
	entry, err := durable.Decode(body)
	switch {
	case err != nil:
		return err
	case (entry.Order != nil) != (t.entries == 0):
		return errors.New("a journal's first entry, and no other, must hold the task's request")
	case entry.Order != nil:
		t.state = task.New(entry.Order.ID, entry.Order.Caller, entry.Order.Seed)
	}
	for _, record := range entry.Records {
		if record.Inner != "" {
			continue // a composite step reaches the task's state by the event of its call
		}
		for _, event := range record.Events {
			if t.state, _, err = task.Apply(t.state, event, task.Effects{}); err != nil {
				return fmt.Errorf("event %s: %w", event.Verb, err)
			}
		}
	}
	return nil
}

func (t *tally) runnable() bool { return durable.Summary{State: t.state.Name}.Runnable() }
