package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
)

const (
	// longestWait is how long a step waits behind one claim before it asks the workflow again, in case the copy is stuck.
	longestWait = 15 * time.Second
	// mostAsking leaves room among the workflow's ten updates for those that hand a lock on.
	mostAsking = 2
)

// Lock joins the queue, and claims again when its turn has come.
func (l *lease) Lock(ctx context.Context, claim engine.Claim) (unlock func(), err error) {
	mine := place{Claim: claim, Task: l.id, Lease: l.rank}
	lasting := context.WithoutCancel(ctx) // a claim that was given up halfway could land after its drop
	unlock = func() {
		if err := translate(l.store.updateLocks(lasting, dropUpdate, mine, nil)); err != nil {
			l.lose(err) // others may clear away the claim of a lease that has ended
		}
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(l.alive, stop)()
	for turn, suspect := false, false; ; suspect = !turn {
		changed := l.store.locks.next()
		ahead, err := l.store.claim(lasting, mine, turn)
		if err == nil && ahead == nil {
			return unlock, nil
		}
		if err == nil && suspect && l.store.isStale(waiting, *ahead) {
			err = translate(l.store.updateLocks(lasting, dropUpdate, *ahead, nil))
		}
		if err != nil {
			return nil, l.fail(translate(err))
		}
		if turn = l.store.awaitTurn(waiting, mine, changed); l.alive.Err() != nil {
			return nil, context.Cause(l.alive)
		} else if ctx.Err() != nil {
			unlock()
			return nil, ctx.Err()
		}
	}
}

// claim returns whom to wait for, or nil with the locks.
func (s *Store) claim(ctx context.Context, p place, turn bool) (ahead *place, err error) {
	if !turn {
		s.asking <- struct{}{}
		defer func() { <-s.asking }()
	}
	err = s.updateLocks(ctx, claimUpdate, p, &ahead)
	if queued := refusalOf(err, kindQueued); queued != nil {
		err = queued.Details(&ahead)
	}
	return ahead, err
}

// awaitTurn returns true once a claim seems to head its queues, and false if the one ahead may never move.
func (s *Store) awaitTurn(ctx context.Context, mine place, changed <-chan struct{}) bool {
	s.followLocks()
	last, moved := "", time.Now()
	for looks := time.Tick(longestPoll); ; {
		select {
		case <-ctx.Done():
			return false
		case <-changed:
			if changed = s.locks.next(); s.locks.isTurnOf(mine) {
				return true
			}
		case <-looks:
			ahead, _ := s.locks.aheadOf(mine)
			if ahead != nil && ahead.Holder != last {
				last, moved = ahead.Holder, time.Now()
			} else if time.Since(moved) > longestWait || ahead != nil && s.locks.isDue(*ahead) && s.isStale(ctx, *ahead) {
				return false
			}
		}
	}
}

// isStale is true of a claim whose task has come to rest since. One whose lease has ended is stale at once if it
// only waited, and otherwise when its call must be over; with no such time it stays for its task.
func (s *Store) isStale(ctx context.Context, p place) bool {
	now, err := s.status(ctx, p.Task)
	if err != nil {
		return errors.Is(err, durable.ErrUnknown)
	}
	over := !p.Held || !p.Until.IsZero() && time.Now().After(p.Until)
	return now.Summary.State.Ended() || now.RestedAt > p.Lease.Entries || over && now.Holder != p.Lease
}

func (s *Store) updateLocks(ctx context.Context, name string, p place, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	id := s.locksID()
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
