package temporal

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/converter"
)

// lockWatch is a process's copy of the lock queue, which follows the workflow's history with one long poll.
// So any number of steps wait at no cost to the workflow, which may have only ten updates under way.
// The copy may lag: it says when to ask, and only the workflow's answer is acted on.
type lockWatch struct {
	following sync.Once

	mu      sync.Mutex
	queue   lockQueue
	changed chan struct{}
	looked  map[string]time.Time // by holder; set with the queue
}

// next returns a channel that is closed at the next change.
func (w *lockWatch) next() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.changed == nil {
		w.changed = make(chan struct{})
	}
	return w.changed
}

// isTurnOf reports whether the copy has a claim, with none ahead of it.
func (w *lockWatch) isTurnOf(p place) bool {
	ahead, known := w.aheadOf(p)
	return known && ahead == nil
}

func (w *lockWatch) aheadOf(p place) (ahead *place, known bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	i := w.queue.find(p)
	if i < 0 || w.queue.Places[i].Lease != p.Lease {
		return nil, false
	}
	return w.queue.ahead(i), true
}

// isDue lets one step of this process a second look into a claim that stays, however many wait behind it.
func (w *lockWatch) isDue(p place) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.looked[p.Holder]) < time.Second {
		return false
	}
	w.looked[p.Holder] = time.Now()
	return true
}

// followLocks has the copy kept up until the store is closed.
func (s *Store) followLocks() {
	s.locks.following.Do(func() {
		go func() {
			for s.open.Err() == nil {
				if !s.followLockRun(s.open) {
					time.Sleep(time.Second)
				}
			}
		}()
	})
}

// followLockRun reports whether the run went on as a new one.
func (s *Store) followLockRun(ctx context.Context) (continued bool) {
	for events := s.client.GetWorkflowHistory(ctx, s.locksID(), "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil || s.locks.fold(event) != nil {
			return false
		}
		continued = event.GetEventType() == enums.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW
	}
	return continued
}

func (w *lockWatch) fold(event *history.HistoryEvent) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	decode := converter.GetDefaultDataConverter().FromPayloads
	update := event.GetWorkflowExecutionUpdateAcceptedEventAttributes().GetAcceptedRequest().GetInput()
	var p place
	if started := event.GetWorkflowExecutionStartedEventAttributes(); started != nil {
		w.queue, w.looked = lockQueue{}, map[string]time.Time{}
		err = decode(started.GetInput(), &w.queue)
	} else if update == nil {
		return nil
	} else if err = decode(update.GetArgs(), &p); err == nil && update.GetName() == claimUpdate {
		w.queue.enter(p, event.GetEventTime().AsTime())
	} else if err == nil {
		w.queue.leave(p)
	}
	if w.changed != nil {
		close(w.changed)
		w.changed = nil
	}
	return err
}
