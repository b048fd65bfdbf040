package journal

import "context"

// OpenWith opens a store whose format has more steps than today's.
func OpenWith(ctx context.Context, path string, more ...string) (*Store, error) {
	return open(ctx, path, append(migrations(), more...))
}

// Exec runs statements on the writer's connection.
func (s *Store) Exec(statements string) error {
	return s.write(func(tx *tx) error {
		_, err := tx.conn.ExecContext(context.Background(), statements)
		return err
	})
}
