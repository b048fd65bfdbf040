package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
)

// Lock asks again and again, since a workflow may have only ten updates under way.
func (l *lease) Lock(ctx context.Context, claim engine.Claim) (unlock func(), err error) {
	mine := place{Claim: claim, Task: l.id, Lease: l.rank}
	lasting := context.WithoutCancel(ctx) // a claim that was given up halfway could land after its drop
	unlock = func() {
		if err := translate(l.store.updateLocks(lasting, dropUpdate, mine, nil)); err != nil {
			l.lose(err) // others may clear away the claim of a lease that has ended
		}
	}
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, longestPoll) {
		var ahead *place
		err := l.store.updateLocks(lasting, claimUpdate, mine, &ahead)
		if queued := refusalOf(err, kindQueued); queued != nil {
			err = queued.Details(&ahead)
		}
		if err == nil && ahead == nil {
			return unlock, nil
		}
		if err == nil && pause == longestPoll {
			err = l.store.clearIfStale(lasting, *ahead)
		}
		if err != nil {
			return nil, l.fail(translate(err))
		}
		select {
		case <-time.After(pause):
		case <-l.alive.Done():
			return nil, context.Cause(l.alive)
		case <-ctx.Done():
			unlock()
			return nil, ctx.Err()
		}
	}
}

// clearIfStale drops a claim whose task has come to rest since. One whose lease has ended goes at once if it
// only waited, and otherwise when its call must be over; with no such time it stays for its task.
func (s *Store) clearIfStale(ctx context.Context, p place) error {
	now, err := s.status(ctx, p.Task)
	if err != nil && !errors.Is(err, durable.ErrUnknown) {
		return err
	}
	rested := err != nil || now.Summary.State.Ended() || now.RestedAt > p.Lease.Entries
	over := !p.Held || !p.Until.IsZero() && time.Now().After(p.Until)
	if rested || over && now.Holder != p.Lease {
		return translate(s.updateLocks(ctx, dropUpdate, p, nil))
	}
	return nil
}

func (s *Store) updateLocks(ctx context.Context, name string, p place, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	id := s.config.Queue + "/locks"
	for {
		if err := s.update(ctx, id, "", name, p, result); !isGone(err) {
			return err
		}
		options := client.StartWorkflowOptions{ID: id, TaskQueue: s.config.Queue, WorkflowTaskTimeout: s.workflowTaskTime()}
		if _, err := s.client.ExecuteWorkflow(ctx, options, locksWorkflow, &lockQueue{FormatVersion: formatVersion}); err != nil {
			return s.explain(err)
		}
	}
}
