package conformance

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// deafened is a store whose leases hear of no interruption until an entry is refused for it, which is the worst timing.
type deafened struct{ durable.Store }

func (d deafened) Work(ctx context.Context, limit int, run func(durable.Lease) error) error {
	return d.Store.Work(ctx, limit, func(lease durable.Lease) error { return run(&deafLease{Lease: lease}) })
}

type deafLease struct {
	durable.Lease
	refused atomic.Bool
}

func (l *deafLease) Append(ctx context.Context, commit durable.Commit) error {
	err := l.Lease.Append(ctx, commit)
	l.refused.Store(errors.Is(err, durable.ErrInterrupted))
	return err
}

func (l *deafLease) Interrupted() <-chan durable.Act {
	if !l.refused.Load() {
		return nil
	}
	return l.Lease.Interrupted()
}

// failingAtRest is a store whose leases cannot store the entry that brings a task to rest.
type failingAtRest struct{ durable.Store }

func (f failingAtRest) Work(ctx context.Context, limit int, run func(durable.Lease) error) error {
	return f.Store.Work(ctx, limit, func(lease durable.Lease) error { return run(failingLease{lease}) })
}

type failingLease struct{ durable.Lease }

func (l failingLease) Append(ctx context.Context, commit durable.Commit) error {
	if !commit.Summary.Runnable() {
		return errors.New("the disk is full")
	}
	return l.Lease.Append(ctx, commit)
}
