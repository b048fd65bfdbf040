package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/harness/tasks"
)

const (
	lookForStore = 500 * time.Millisecond
	afterTrouble = 5 * time.Second
)

// ErrReadOnly refuses every change.
var ErrReadOnly = errors.New("this server is read-only")

// Host is safe for concurrent use. Close must follow.
type Host struct {
	// NewService is called until it succeeds, so a project file can be mended meanwhile.
	NewService func() (*tasks.Service, error)
	// Admit may turn a new task away.
	Admit    func(context.Context, *tasks.Prepared) error
	ReadOnly bool
	Stubbed  bool // of the tasks that are submitted here

	retrying sync.Mutex // makes one step of looking at a task and reopening it

	mu      sync.Mutex
	service *tasks.Service
	open    bool
}

// reach returns the service, and whether its store is open. Until it is, only Prepare may be used.
func (h *Host) reach(ctx context.Context, create bool) (_ *tasks.Service, open bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.service == nil {
		if h.service, err = h.NewService(); err != nil {
			return nil, false, err
		}
	}
	if h.open {
		return h.service, true, nil
	}
	if open = create; create {
		err = h.service.OpenStore(ctx)
	} else {
		open, err = h.service.OpenExisting(ctx)
	}
	h.open = open && err == nil
	return h.service, h.open, err
}

func (h *Host) serviceOf(ctx context.Context, id string) (*tasks.Service, error) {
	service, open, err := h.reach(ctx, false)
	if err == nil && !open {
		err = fmt.Errorf("task %s: %w", id, durable.ErrUnknown)
	}
	return service, err
}

// Work runs the store's tasks, once there is a store, until the context ends and the calls under way have
// finished. warn hears of trouble with the project or the store, each kind once in a row.
func (h *Host) Work(ctx context.Context, limit int, report func(durable.Summary, error), warn func(error)) {
	for said := ""; ctx.Err() == nil && !h.ReadOnly; {
		service, open, err := h.reach(ctx, false)
		if open {
			err = service.Work(ctx, limit, report)
		}
		pause := lookForStore
		if err != nil && ctx.Err() == nil {
			if pause = afterTrouble; err.Error() != said {
				warn(fmt.Errorf("no task can run until this is fixed: %w", err))
			}
			said = err.Error()
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// Close must come after Work has returned.
func (h *Host) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.service == nil {
		return nil
	}
	return h.service.Close()
}
