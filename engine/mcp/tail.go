package mcp

import "sync"

const tailLength = 16 << 10

// tail keeps the end of what is written to it, and can be read while the writer runs.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, more...)
	t.kept = t.kept[max(0, len(t.kept)-tailLength):]
	return len(more), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept)
}
