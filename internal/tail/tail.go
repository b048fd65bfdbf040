// Package tail keeps the end of a program's log.
package tail

import "sync"

// length is far more than is ever shown, so that a secret which the cut splits is out of sight.
const length = 64 << 10

// Buffer keeps the end of what is written to it, and can be read while the writer runs.
type Buffer struct {
	mu   sync.Mutex
	kept []byte
}

func (t *Buffer) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, more...)
	t.kept = t.kept[max(0, len(t.kept)-length):]
	return len(more), nil
}

func (t *Buffer) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
