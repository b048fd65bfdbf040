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
)

// Work is durable.Store's. It takes the oldest task first.
func (s *Store) Work(ctx context.Context, limit int, run func(durable.Lease) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	var setAside sync.Map // a task's id to when it may be tried again; far off while this worker has it
	slots := make(chan struct{}, limit)
	for {
		changed := s.nextChange()
		ids, err := s.unattended(ctx, &setAside)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return s.explain(err)
		}
		for _, id := range ids {
			select {
			case slots <- struct{}{}:
			case <-ctx.Done():
				return nil
			}
			setAside.Store(id, time.Now().AddDate(1, 0, 0))
			running.Go(func() {
				defer func() { <-slots }()
				if err := s.runOne(ctx, id, run); err != nil && !errors.Is(err, durable.ErrRunning) {
					setAside.Store(id, time.Now().Add(afterTrouble))
				} else {
					setAside.Delete(id)
				}
			})
		}
		select {
		case <-changed:
		case <-time.After(poll):
		case <-ctx.Done():
		}
	}
}

func (s *Store) runOne(ctx context.Context, id string, run func(durable.Lease) error) error {
	lease, err := s.Take(ctx, id)
	if err != nil {
		return err
	}
	err = run(lease)
	lease.Release(err)
	return err
}

func (s *Store) unattended(ctx context.Context, setAside *sync.Map) (ids []string, err error) {
	now := time.Now()
	err = each(ctx, s.readers, func(rows *sql.Rows) error {
		var id, owner string
		err := rows.Scan(&id, &owner)
		if until, aside := setAside.Load(id); (!aside || until.(time.Time).Before(now)) && !s.running(id, owner) {
			ids = append(ids, id)
		}
		return err
	}, `SELECT id, owner FROM tasks WHERE `+isRunnable+` ORDER BY n`)
	return ids, err
}

// Prune removes the tasks that ended before a time, with their data, and returns how many there were.
func (s *Store) Prune(ctx context.Context, before time.Time) (removed int, err error) {
	const atOnce = 500 // so that running tasks never wait long for the writer
	for batch := atOnce; batch == atOnce && err == nil && ctx.Err() == nil; removed += batch {
		var numbers []int64
		err = s.write(func(tx *tx) error {
			err := each(ctx, tx, func(rows *sql.Rows) error {
				numbers = append(numbers, 0)
				return rows.Scan(&numbers[len(numbers)-1])
			}, `DELETE FROM tasks WHERE n IN (SELECT n FROM tasks WHERE state IN ('DONE', 'FAILED', 'REJECTED', 'CANCELLED') AND updated < ? LIMIT ?) RETURNING n`, before.UnixMilli(), atOnce)
			for i := 0; i < len(numbers) && err == nil; i++ {
				_, err = tx.exec(`DELETE FROM entries WHERE place >= ? AND place < ?`, numbers[i]<<entryBits, (numbers[i]+1)<<entryBits)
			}
			if err != nil {
				return err
			}
			return each(ctx, tx, func(*sql.Rows) error { return nil }, `PRAGMA incremental_vacuum`)
		})
		if batch = len(numbers); err != nil {
			batch = 0
		}
	}
	return removed, errors.Join(err, ctx.Err())
}
