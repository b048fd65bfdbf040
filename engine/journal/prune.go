package journal

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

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
