package main

import "context"

// unlessInterrupted lets Ctrl-C end a verb during work that heeds no context. The work is abandoned,
// so it must write nothing and start nothing.
func unlessInterrupted[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return none, ctx.Err()
}
