package journal

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/durable"
)

const (
	isRunnable = `state IN ('PENDING', 'PLANNING', 'WAITING_SKILL', 'VALIDATING', 'RETRYING')`
	// afterTrouble is how long a worker leaves a task that it could not run.
	afterTrouble = 15 * time.Second
	holdsLock    = `n IN (SELECT task FROM locks WHERE held)`
)

// worker is one call of Work.
type worker struct {
	*Store
	run       func(durable.Lease) error
	runs      sync.WaitGroup
	skipUntil sync.Map // a task's id to when it may be tried again; far off while this worker has it
}

// Work is durable.Store's. It takes the oldest task first. A task that was left holding a lock is taken
// even beyond the limit, since all that are running may be waiting for it.
func (s *Store) Work(ctx context.Context, limit int, run func(durable.Lease) error) error {
	w := &worker{Store: s, run: run}
	defer w.runs.Wait()
	slots := make(chan struct{}, max(limit, 1))
	ticker := time.Tick(poll)
	for {
		changed := s.nextChange()
		ids, err := w.unattended(ctx, "true")
		for len(ids) > 0 && err == nil {
			select {
			case slots <- struct{}{}:
				w.start(ctx, ids[0], func() { <-slots })
				ids = ids[1:]
			case <-ticker:
				var holders []string
				holders, err = w.unattended(ctx, holdsLock)
				for _, id := range holders {
					w.start(ctx, id, func() {})
				}
			case <-ctx.Done():
				return nil
			}
		}
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return s.explain(err)
		}
		select {
		case <-changed:
		case <-ticker:
		case <-ctx.Done():
		}
	}
}

func (w *worker) start(ctx context.Context, id string, done func()) {
	if w.skips(id) {
		done()
		return
	}
	w.skipUntil.Store(id, time.Now().AddDate(100, 0, 0))
	w.runs.Go(func() {
		defer done()
		if err := w.runOne(ctx, id); err != nil {
			w.skipUntil.Store(id, time.Now().Add(afterTrouble))
		} else {
			w.skipUntil.Delete(id)
		}
	})
}

func (w *worker) runOne(ctx context.Context, id string) error {
	lease, err := w.Take(ctx, id)
	if errors.Is(err, durable.ErrRunning) {
		return nil
	} else if err != nil {
		return errors.Join(err, w.run(durable.Unreadable{ID: id, Err: err}))
	}
	err = w.run(lease)
	lease.Release(err)
	return err
}

func (w *worker) skips(id string) bool {
	until, aside := w.skipUntil.Load(id)
	return aside && until.(time.Time).After(time.Now())
}

func (w *worker) unattended(ctx context.Context, condition string) (ids []string, err error) {
	err = each(ctx, w.readers, func(rows *sql.Rows) error {
		var id, owner string
		err := rows.Scan(&id, &owner)
		if !w.skips(id) && !w.running(id, owner) {
			ids = append(ids, id)
		}
		return err
	}, `SELECT id, owner FROM tasks WHERE `+isRunnable+` AND `+condition+` ORDER BY n`)
	return ids, err
}
