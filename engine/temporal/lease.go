package temporal

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/api/workflowservice/v1"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// lease is one run activity. What keeps a stale one from writing is the workflow's epoch, never a clock here.
type lease struct {
	store   *Store
	id, run string
	rank    rank
	entries [][]byte
	alive   context.Context
	lose    context.CancelCauseFunc

	interrupted chan durable.Act

	mu     sync.Mutex
	stored int
}

func (l *lease) take(epoch int) error {
	ctx, cancel := context.WithTimeout(l.alive, callTime)
	defer cancel()
	var granted grant
	if err := l.store.update(ctx, l.store.workflowID(l.id), l.run, takeUpdate, epoch, &granted); err != nil {
		return l.fail(translate(err))
	}
	j, err := l.store.journal(ctx, l.id, l.run)
	if err != nil {
		return l.fail(err)
	}
	if len(j.Entries) != granted.Rank.Entries {
		return ErrLost
	}
	l.rank, l.entries, l.stored = granted.Rank, j.Entries, len(j.Entries)
	l.hear(granted.Interrupt)
	return nil
}

// fail ends the lease, since a write that failed may yet have landed. It returns the first cause.
func (l *lease) fail(err error) error {
	if isGone(err) {
		err = ErrLost
	}
	l.lose(err)
	return context.Cause(l.alive)
}

func (l *lease) Entries() [][]byte { return l.entries }

func (l *lease) Interrupted() <-chan durable.Act { return l.interrupted }

func (l *lease) hear(act *durable.Act) {
	if act == nil {
		return
	}
	select {
	case l.interrupted <- *act:
	default:
	}
}

func (l *lease) Append(ctx context.Context, commit durable.Commit) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := context.Cause(l.alive); err != nil {
		return err
	}
	pieces, err := split(commit.Summary, commit.Body)
	if err != nil {
		return err
	}
	interrupt, err := l.store.send(ctx, l.id, l.run, pieces, l.rank.Epoch, l.stored)
	if errors.Is(err, durable.ErrInterrupted) && l.askWhoInterrupts() {
		return err
	} else if err != nil {
		return l.fail(err)
	}
	l.stored++
	l.hear(interrupt)
	return nil
}

// beat calls the service itself, since the SDK would hold heartbeats back, and with them a cancellation.
func (l *lease) beat(token []byte, every time.Duration) {
	request := &workflowservice.RecordActivityTaskHeartbeatRequest{Namespace: l.store.config.Namespace, TaskToken: token}
	var asking sync.Once
	for ticks := time.Tick(every); ; {
		select {
		case <-l.alive.Done():
			return
		case <-ticks:
		}
		reply, err := l.store.client.WorkflowService().RecordActivityTaskHeartbeat(l.alive, request)
		if isGone(err) {
			l.lose(ErrLost)
		} else if reply.GetCancelRequested() {
			asking.Do(func() { go l.askWhoInterrupts() })
		}
	}
}

// askWhoInterrupts returns false if the lease ends first.
func (l *lease) askWhoInterrupts() bool {
	for l.alive.Err() == nil {
		var act *durable.Act
		if reply, err := l.store.client.QueryWorkflow(l.alive, l.store.workflowID(l.id), l.run, interruptQuery); err == nil && reply.Get(&act) == nil {
			l.hear(act)
			return true
		}
		time.Sleep(longestPoll)
	}
	return false
}
