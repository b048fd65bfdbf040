package tasks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/journal"
	"github.com/skilldrill/skilldrill/engine/temporal"
)

// OpenStore must come before any verb on a task.
func (s *Service) OpenStore(ctx context.Context) error {
	if s.Project.Tasks.Temporal.Address != "" {
		return s.openTemporal(ctx)
	}
	if s.Project.Tasks.Store == "" {
		if err := s.Project.Store().Prepare(); err != nil {
			return fmt.Errorf("%w; --store names another place for the tasks", err)
		}
	}
	store, err := journal.Open(ctx, s.Project.TaskStore())
	if err == nil {
		s.Store = store
	}
	return err
}

func (s *Service) openTemporal(ctx context.Context) error {
	at := s.Project.Tasks.Temporal
	key, err := s.Project.TemporalKey()
	if err != nil {
		return err
	}
	store, err := temporal.Open(ctx, temporal.Config{
		Address: at.Address, Namespace: at.Namespace, Queue: at.Queue, TLS: at.UsesTLS(), APIKey: key, Takeover: time.Duration(at.Takeover),
	})
	if err == nil {
		s.Store = store
	}
	return err
}

// OpenExisting is OpenStore for a verb that adds no task. Where there is no store it creates nothing, and returns false.
func (s *Service) OpenExisting(ctx context.Context) (bool, error) {
	if _, err := os.Stat(s.Project.TaskStore()); errors.Is(err, fs.ErrNotExist) && s.Project.Tasks.Temporal.Address == "" {
		return false, nil
	}
	return true, s.OpenStore(ctx)
}

// List returns at most query.Limit tasks, the newest first, and whether there are older ones.
// With no store there are none.
func (s *Service) List(ctx context.Context, query durable.Query) (found []durable.Summary, more bool, err error) {
	limit := query.Limit
	if s.Store == nil {
		return nil, false, nil
	} else if limit > 0 {
		query.Limit++
	}
	found, err = s.Store.List(ctx, query)
	if more = limit > 0 && len(found) > limit; more {
		found = found[:limit]
	}
	return found, more, err
}

// LocalIDs lists tasks for a shell's completion: none where that would reach a server, or if anything fails.
func (s *Service) LocalIDs(ctx context.Context, query durable.Query) (ids []string) {
	if s.Project.Tasks.Temporal.Address != "" {
		return nil
	}
	_, _ = s.OpenExisting(ctx)
	found, _, _ := s.List(ctx, query)
	for _, summary := range found {
		ids = append(ids, summary.ID)
	}
	return ids
}
