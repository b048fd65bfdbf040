package journal

import (
	"context"
	"database/sql"
	"errors"
)

const mostInABatch = 256

// writer commits the writes of all goroutines in batches, so that they share one fsync.
type writer struct {
	tx
	queue chan *write
	done  chan struct{}
}

// write is one caller's part of a batch.
type write struct {
	do   func(*tx) error
	err  error
	done chan struct{}
}

// refusal is an answer that leaves the batch sound. A write gives one only before it has changed anything.
type refusal struct{ error }

// tx is the writer's connection, within a transaction.
type tx struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func newWriter(ctx context.Context, db *sql.DB) (*writer, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	w := &writer{tx: tx{conn: conn, statements: map[string]*sql.Stmt{}}, queue: make(chan *write, mostInABatch), done: make(chan struct{})}
	go w.serve()
	return w, nil
}

func (s *Store) write(do func(*tx) error) error {
	one := &write{do: do, done: make(chan struct{})}
	s.writer.queue <- one
	<-one.done
	return s.explain(one.err)
}

func (w *writer) serve() {
	defer close(w.done)
	for first := range w.queue {
		batch := []*write{first}
		_, err := w.exec(`BEGIN IMMEDIATE`)
		for i := 0; i < len(batch) && err == nil; i++ {
			if err = batch[i].do(&w.tx); errors.As(err, &refusal{}) {
				batch[i].err, err = errors.Unwrap(err), nil
			}
			if i == len(batch)-1 && len(batch) < mostInABatch && len(w.queue) > 0 {
				batch = append(batch, <-w.queue)
			}
		}
		if err == nil {
			_, err = w.exec(`COMMIT`)
		}
		if err != nil {
			_, _ = w.exec(`ROLLBACK`) // SQLite may have done so already
		}
		for _, one := range batch {
			if err != nil {
				one.err = err
			}
			close(one.done)
		}
	}
}

func (r refusal) Unwrap() error { return r.error }

func (w *writer) close() (err error) {
	close(w.queue)
	<-w.done
	for _, statement := range w.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, w.conn.Close())
}

func (t *tx) prepared(query string) (statement *sql.Stmt, err error) {
	if statement = t.statements[query]; statement == nil {
		if statement, err = t.conn.PrepareContext(context.Background(), query); err == nil {
			t.statements[query] = statement
		}
	}
	return statement, err
}

func (t *tx) exec(query string, args ...any) (sql.Result, error) {
	statement, err := t.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Exec(args...)
}

// QueryContext lets a transaction stand where the readers do.
func (t *tx) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := t.prepared(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each calls scan for every row of a query.
func each(ctx context.Context, from querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
