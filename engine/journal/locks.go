package journal

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine"
)

// Lock joins the queues of all the claim's locks in one step, and returns when it heads them all, so
// the oldest claim waits only for calls that are under way.
func (l *lease) Lock(ctx context.Context, claim engine.Claim) (unlock func(), err error) {
	n := l.n
	unlock = func() {
		// If this cannot be written, the locks go when the task comes to rest.
		_ = l.store.write(func(tx *tx) error {
			_, err := tx.exec(`DELETE FROM locks WHERE holder = ?`, claim.Holder)
			return err
		})
		l.store.signal()
	}
	for {
		changed, granted := l.store.nextChange(), false
		if err := l.store.write(func(tx *tx) (err error) {
			if l.inherits { // only the writer reads this
				// The claim of a step that was aborted just before a crash would otherwise block its own task.
				if _, err := tx.exec(`DELETE FROM locks WHERE task = ? AND holder != ?`, n, claim.Holder); err != nil {
					return err
				}
				l.inherits = false
			}
			granted, err = l.store.tryLock(tx, n, claim)
			return err
		}); err != nil || granted {
			return unlock, err
		}
		select {
		case <-changed:
		case <-time.After(poll):
		case <-ctx.Done():
			unlock()
			return nil, ctx.Err()
		}
	}
}

// tryLock clears away the claims of tasks that nobody is running: at once if they only waited, and
// otherwise when the call that held the lock must be over. A lock with no such time stays for its task.
func (s *Store) tryLock(tx *tx, n int64, claim engine.Claim) (granted bool, err error) {
	now := time.Now()
	granted = true
	for _, name := range claim.Names {
		var stale []string
		queued, ahead := false, false
		err := each(context.Background(), tx, func(rows *sql.Rows) error {
			var holder, id, owner string
			var held bool
			var until int64
			err := rows.Scan(&holder, &held, &until, &id, &owner)
			switch {
			case holder == claim.Holder:
				queued = true
			case queued, ahead:
			case (!held || until != 0 && until < now.UnixMilli()) && !s.running(id, owner):
				stale = append(stale, holder)
			default:
				ahead = true
			}
			return err
		}, `SELECT holder, held, until, id, owner FROM locks JOIN tasks ON n = task WHERE name = ? ORDER BY turn`, name)
		for holder := range slices.Values(stale) {
			if err == nil {
				_, err = tx.exec(`DELETE FROM locks WHERE holder = ?`, holder)
			}
		}
		if !queued && err == nil {
			_, err = tx.exec(`INSERT INTO locks (name, holder, task) VALUES (?, ?, ?)`, name, claim.Holder, n)
		}
		if granted = granted && !ahead; err != nil {
			return false, err
		}
	}
	if !granted {
		return false, nil
	}
	var until int64
	if claim.For > 0 {
		until = now.Add(claim.For).UnixMilli()
	}
	_, err = tx.exec(`UPDATE locks SET held = 1, until = ? WHERE holder = ?`, until, claim.Holder)
	return true, err
}
