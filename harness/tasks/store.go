package tasks

import (
	"context"
	"fmt"
	"time"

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
	store, err := journal.Open(ctx, s.storePath())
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
