package faults

import (
	"context"
	"time"
)

// Container is a backend that can be stopped from outside, such as a *container.Container.
// Faults that act on it hit every proxy in front of it, so such a drill needs one of its own.
type Container interface {
	Kill(ctx context.Context) error
	Pause(ctx context.Context) error
	Unpause(ctx context.Context) error
	// Restart kills the backend if it is running, and returns once it serves again.
	Restart(ctx context.Context) error
}

// command reports whether the container obeyed. It is not cut short when the client leaves or the
// proxy closes, which would leave the container in an unknown state.
func command(act func(context.Context) error) bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return act(ctx) == nil
}
