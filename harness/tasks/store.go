package tasks

import (
	"context"
	"fmt"

	"github.com/skilldrill/skilldrill/engine/journal"
)

// OpenStore must come before any verb on a task.
func (s *Service) OpenStore(ctx context.Context) error {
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
