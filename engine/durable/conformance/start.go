package conformance

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// Start does what `task start` does: it submits a task, and sees it to its end or to a question.
func Start(ctx context.Context, tasks *durable.Tasks, order *durable.Order) (*durable.Task, error) {
	if _, _, err := tasks.Submit(ctx, order); err != nil {
		return nil, err
	}
	return tasks.Resume(ctx, order.ID)
}
