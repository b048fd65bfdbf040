package server

import (
	"context"
	"time"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

const (
	longestPoll = 250 * time.Millisecond
	heartbeat   = 15 * time.Second
)

// List returns at most query.Limit tasks, the newest first, and whether there are older ones.
func (h *Host) List(ctx context.Context, query durable.Query) (found []durable.Summary, more bool, err error) {
	service, open, err := h.reach(ctx, false)
	if !open {
		return nil, false, err
	}
	return service.List(ctx, query)
}

// Get returns a task as it stands.
func (h *Host) Get(ctx context.Context, id string) (*durable.Task, error) {
	service, err := h.serviceOf(ctx, id)
	if err != nil {
		return nil, err
	}
	return service.Get(ctx, id)
}

// Watch shows a task now and after it changes, until it or the context ends. In a long quiet it shows nil.
func (h *Host) Watch(ctx context.Context, id string, show func(*durable.Task) error) error {
	service, err := h.serviceOf(ctx, id)
	if err != nil {
		return err
	}
	type mark struct {
		entries int
		running bool
		trouble string
	}
	var seen mark
	for pause, shown := time.Millisecond, time.Now(); ; pause = min(2*pause, longestPoll) {
		stored, err := service.Store.Read(ctx, id)
		if err != nil {
			return err
		}
		var t *durable.Task
		if now := (mark{len(stored.Entries), stored.Running, stored.Trouble}); now != seen {
			if t, err = service.Get(ctx, id); err != nil {
				return err
			}
			seen, pause = now, 5*time.Millisecond
		}
		if t != nil || time.Since(shown) > heartbeat {
			if err := show(t); err != nil || t != nil && t.State().Ended() {
				return err
			}
			shown = time.Now()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// Stages returns those of every environment.
func (h *Host) Stages(ctx context.Context) ([]*stage.File, error) {
	service, _, err := h.reach(ctx, false)
	if err != nil {
		return nil, err
	}
	return stage.Environments(service.Project.Dir)
}
