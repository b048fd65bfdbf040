package executor

import (
	"context"
	"errors"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// Interrupted returns the failure of an attempt whose context has ended.
func Interrupted(ctx context.Context) *failure.Failure {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return failure.New(failure.Timeout, "no answer before the deadline")
	}
	return failure.New(failure.Cancelled, "cancelled")
}
