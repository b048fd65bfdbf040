package tasks

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// OpenExisting is OpenStore for a verb that adds no task. Where there is no store it creates nothing, and returns false.
func (s *Service) OpenExisting(ctx context.Context) (bool, error) {
	if _, err := os.Stat(s.storePath()); errors.Is(err, fs.ErrNotExist) && s.Project.Tasks.Temporal.Address == "" {
		return false, nil
	}
	return true, s.OpenStore(ctx)
}

// Summaries lists tasks, the newest first. With no store there are none.
func (s *Service) Summaries(ctx context.Context, query durable.Query) ([]durable.Summary, error) {
	if s.Store == nil {
		return nil, nil
	}
	return s.Store.List(ctx, query)
}

// LocalIDs lists tasks for a shell's completion: none where that would reach a server, or if anything fails.
func (s *Service) LocalIDs(ctx context.Context, query durable.Query) (ids []string) {
	if s.Project.Tasks.Temporal.Address != "" {
		return nil
	}
	_, _ = s.OpenExisting(ctx)
	found, _ := s.Summaries(ctx, query)
	for _, summary := range found {
		ids = append(ids, summary.ID)
	}
	return ids
}
