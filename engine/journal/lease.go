package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
)

// poll is how soon one process learns what another has done.
const poll = 50 * time.Millisecond

type lease struct {
	store       *Store
	id, owner   string
	n           int64 // of the task's row
	entries     [][]byte
	interrupted chan durable.Act

	mu      sync.Mutex
	stored  int // entries
	summary durable.Summary
	// inherits is set until its first claim, while rows of an earlier run may be among the locks.
	inherits bool
}

// hold is called within the write that takes the task, so that nobody sees it owned but not running.
func (l *lease) hold() {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	l.store.leases[l.id] = l
}

// Take is durable.Local's.
func (s *Store) Take(ctx context.Context, id string) (durable.HeldLease, error) {
	owner, err := s.owners.join()
	if err != nil {
		return nil, err
	}
	l := &lease{store: s, id: id, owner: owner, interrupted: make(chan durable.Act, 1)}
	var r row
	err = s.write(func(tx *tx) (err error) {
		if r, err = s.row(ctx, tx, id); err != nil {
			return err
		} else if r.Running || !r.Runnable() {
			return refusal{durable.ErrRunning}
		}
		l.hold()
		_, err = tx.exec(`UPDATE tasks SET owner = ? WHERE n = ?`, l.owner, r.n)
		return err
	})
	if err != nil {
		l.drop()
		return nil, err
	}
	l.n, l.summary, l.inherits = r.n, r.Summary, true
	// The journal is read apart from the writer's batch, which a damaged page would fail for every task in it.
	if l.entries, err = entriesOf(context.WithoutCancel(ctx), s.readers, r); err != nil {
		err = s.explain(err)
		l.Release(err)
		return nil, err
	}
	l.stored = len(l.entries)
	s.deliver(id, r.interrupt)
	return l, nil
}

func (l *lease) Entries() [][]byte { return l.entries }

func (l *lease) Interrupted() <-chan durable.Act { return l.interrupted }

// Append touches the task's row only when a list would show a change. The place of an entry is
// unique, so two who both took a task for theirs could not both go on.
func (l *lease) Append(_ context.Context, commit durable.Commit) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	summary, encoded := commit.Summary, ""
	if summary.State != l.summary.State || summary.Workflow != l.summary.Workflow ||
		summary.EndsAs != l.summary.EndsAs || l.summary.Trouble != "" {
		encoded = encode(summary)
	}
	err := l.store.write(func(tx *tx) error {
		if summary.State == task.HumanApproval && summary.EndsAs == "" {
			if err := l.hearInterrupt(tx); err != nil {
				return err
			}
		}
		if err := tx.insertEntry(l.n, l.stored, commit.Body); err != nil || encoded == "" {
			return err
		}
		return tx.updateTask(l.n, summary, encoded, l.stored+1, l.owner)
	})
	if err != nil {
		return err
	}
	if l.stored, l.summary = l.stored+1, summary; !summary.Runnable() {
		l.store.signal()
	}
	return nil
}

// hearInterrupt keeps a task from coming to rest with a request to cancel it that nobody would read.
func (l *lease) hearInterrupt(tx *tx) error {
	r, err := l.store.row(context.Background(), tx, l.id)
	if err == nil && l.deliver(r.interrupt) {
		return refusal{durable.ErrInterrupted}
	}
	return err
}

// Release leaves an unfinished task to the next who comes.
func (l *lease) Release(trouble error) {
	defer l.drop()
	if !l.summary.Runnable() {
		return
	}
	why := ""
	if trouble != nil && !errors.Is(trouble, engine.ErrPaused) {
		why = trouble.Error()
	}
	// If this cannot be written, the task is still free to this process now, and to others once it ends.
	_ = l.store.write(func(tx *tx) error {
		_, err := tx.exec(`UPDATE tasks SET owner = '', trouble = ? WHERE n = ? AND owner = ?`, why, l.n, l.owner)
		return err
	})
}

func (l *lease) drop() {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	if l.store.leases[l.id] == l {
		delete(l.store.leases, l.id)
	}
}

func (s *Store) deliver(id, interrupt string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held := s.leases[id]; held != nil {
		held.deliver(interrupt)
	}
}

// deliver reports whether there was an act to deliver.
func (l *lease) deliver(interrupt string) bool {
	var act durable.Act
	if json.Unmarshal([]byte(interrupt), &act) != nil {
		return false
	}
	select {
	case l.interrupted <- act:
	default:
	}
	return true
}

// watchInterrupts passes on what other processes have asked of this one's tasks.
func (s *Store) watchInterrupts() {
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	s.stop = func() { cancel(); watching.Wait() }
	watching.Go(func() {
		for ticker := time.Tick(2 * poll); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticker:
			}
			s.mu.Lock()
			idle := len(s.leases) == 0
			s.mu.Unlock()
			if idle {
				continue
			}
			_ = each(ctx, s.readers, func(rows *sql.Rows) error { // the next tick tries again
				var id, interrupt string
				err := rows.Scan(&id, &interrupt)
				s.deliver(id, interrupt)
				return err
			}, `SELECT id, interrupt FROM tasks WHERE `+isRunnable+` AND interrupt != ''`)
		}
	})
}
