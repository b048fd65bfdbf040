// Package journal is the SQLite store of durable tasks, which the processes of one machine share.
package journal

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// applicationID marks the file as a task store: "skdr".
const applicationID = 0x736b6472

const mostConnections = 8

// migrations lead from an empty file to today's format, whose version is their number.
func migrations() []string {
	return []string{
		`
		CREATE TABLE tasks (
			n INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, state TEXT NOT NULL, workflow TEXT NOT NULL,
			updated INTEGER NOT NULL, least_entries INTEGER NOT NULL, owner TEXT NOT NULL,
			interrupt TEXT NOT NULL DEFAULT '', trouble TEXT NOT NULL DEFAULT '', summary TEXT NOT NULL);
		CREATE INDEX tasks_by_state ON tasks (state);
		CREATE INDEX tasks_by_workflow ON tasks (workflow, state);
		CREATE TABLE entries (place INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, body BLOB NOT NULL);
		CREATE TABLE locks (
			turn INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, holder TEXT NOT NULL, task INTEGER NOT NULL,
			held INTEGER NOT NULL DEFAULT 0, until INTEGER NOT NULL DEFAULT 0, UNIQUE (name, holder))`,
	}
}

// Store is a durable.Local.
type Store struct {
	path    string
	readers *sql.DB
	writer  *writer
	owners  owners

	mu      sync.Mutex
	leases  map[string]*lease // by task id
	changed chan struct{}     // closed, and made anew, when this process frees a lock or adds work
	stop    func()
}

var _ durable.Local = (*Store)(nil)

// Open opens the store in a file, and makes or migrates it as needed. Only its user may read the file, which holds tasks' data.
func Open(ctx context.Context, path string) (*Store, error) { return open(ctx, path, migrations()) }

func open(ctx context.Context, path string, steps []string) (_ *Store, err error) {
	s := &Store{path: path, leases: map[string]*lease{}, changed: make(chan struct{}), stop: func() {}}
	resolved, _ := filepath.EvalSymlinks(path) // so that every name of the file leads to the same owners
	s.owners.dir = cmp.Or(resolved, path) + "-owners"
	defer func() {
		if err != nil {
			err = errors.Join(s.explain(err), s.Close())
		}
	}()
	if err := os.MkdirAll(s.owners.dir, 0o700); err != nil {
		return nil, err
	}
	// Switching to WAL does not wait for other processes as statements do.
	gate := flock.New(filepath.Join(s.owners.dir, "opening"))
	if _, err := gate.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	defer gate.Close()
	made := filepath.Join(s.owners.dir, "made")
	if err := prepareFile(path, made); err != nil {
		return nil, err
	}
	if s.readers, err = sql.Open("sqlite", address(path)); err != nil {
		return nil, err
	}
	s.readers.SetMaxOpenConns(mostConnections)
	s.readers.SetMaxIdleConns(mostConnections) // opening one costs more than most reads
	if s.writer, err = newWriter(ctx, s.readers); err != nil {
		return nil, err
	}
	if err := s.migrate(ctx, steps); err != nil {
		return nil, err
	}
	_ = os.WriteFile(made, nil, 0o600) // it only helps to notice damage
	s.watchInterrupts()
	return s, nil
}

// prepareFile tells a store that has been emptied from a new one, which SQLite cannot. made marks one that had a header.
func prepareFile(path, made string) error {
	const headerSize = 100
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		return errors.Join(os.RemoveAll(made), os.WriteFile(path, nil, 0o600))
	}
	if _, unmarked := os.Stat(made); err == nil && unmarked == nil && info.Size() < headerSize {
		return errDamaged
	}
	return err
}

func address(path string) string {
	absolute, _ := filepath.Abs(path)
	settings := url.Values{"_pragma": {"busy_timeout(30000)", "synchronous(FULL)", "fullfsync(1)", "secure_delete(FAST)", "wal_autocheckpoint(4000)"}}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings.Encode()}).String()
}

func (s *Store) migrate(ctx context.Context, steps []string) error {
	var application, version, tables int
	err := s.readers.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables)
	switch {
	case err != nil:
		return err
	case application != applicationID && tables > 0:
		return fmt.Errorf("%s is a database, but not a task store", s.path)
	case version < 0:
		return errDamaged
	case version > len(steps):
		return fmt.Errorf("%s has format version %d, from a newer skilldrill; upgrade it", s.path, version)
	case version == len(steps):
		return nil
	}
	if _, err := s.writer.conn.ExecContext(ctx, `PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	return s.write(func(tx *tx) error {
		_, err := tx.conn.ExecContext(ctx, strings.Join(steps[version:], ";")+fmt.Sprintf(`; PRAGMA application_id = %d; PRAGMA user_version = %d`, applicationID, len(steps)))
		return err
	})
}

// Close must follow the release of every lease.
func (s *Store) Close() (err error) {
	if s.stop(); s.writer != nil {
		err = s.writer.close()
	}
	if s.readers != nil {
		err = errors.Join(err, s.readers.Close())
	}
	return errors.Join(err, s.owners.leave())
}

// errDamaged is damage that SQLite itself cannot see.
var errDamaged = errors.New("its contents have changed since they were written")

// explained marks an error that already says what it means.
type explained struct{ error }

func (e explained) Unwrap() error { return e.error }

// explain says what an error of the file means for the user, once however often it is passed on.
func (s *Store) explain(err error) error {
	if _, done := errors.AsType[explained](err); done || err == nil {
		return err
	}
	code := 0
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		code = failed.Code() & 0xff
	}
	switch {
	case code == sqlite3.SQLITE_FULL:
		return explained{fmt.Errorf("the task store %s cannot grow, as the disk is full; nothing committed is lost, so free some space and resume the task: %w", s.path, err)}
	case code == sqlite3.SQLITE_IOERR, code == sqlite3.SQLITE_CANTOPEN, code == sqlite3.SQLITE_READONLY:
		return explained{fmt.Errorf("the task store %s cannot be read or written; check the disk, its free space and the permissions: %w", s.path, err)}
	case code == sqlite3.SQLITE_CORRUPT, code == sqlite3.SQLITE_NOTADB, errors.Is(err, errDamaged):
		return explained{fmt.Errorf("the task store %s is damaged; restore a backup, or salvage a copy with `sqlite3 FILE .recover`: %w", s.path, err)}
	case code != 0:
		return explained{fmt.Errorf("the task store %s: %w", s.path, err)}
	default:
		return err
	}
}

// signal wakes those in this process who wait for a lock or for work. Other processes find out by polling.
func (s *Store) signal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Store) nextChange() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}
