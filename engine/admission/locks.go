package admission

import (
	"context"
	"slices"
	"sync"
)

// lockTable grants sets of named locks. A claim joins the queues of all its locks in one step and
// is granted when it heads them all. Every queue thus keeps the order of arrival, so the oldest
// claim waits only for attempts that are running: there is no deadlock and no starvation.
type lockTable struct {
	mu     sync.Mutex
	queues map[string][]*claim
}

type claim struct {
	names   []string
	behind  int // how many of its queues it does not head
	granted chan struct{}
}

// acquire waits for all the locks, or holds none if the context ends first. The claim is nil for no names.
func (t *lockTable) acquire(ctx context.Context, names []string) (held *claim, ok bool) {
	if len(names) == 0 {
		return nil, true
	}
	held = t.join(names)
	select {
	case <-held.granted:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		t.release(held)
		return nil, false
	}
	return held, true
}

func (t *lockTable) join(names []string) *claim {
	c := &claim{names: slices.Compact(slices.Sorted(slices.Values(names))), granted: make(chan struct{})}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range c.names {
		if len(t.queues[name]) > 0 {
			c.behind++
		}
		t.queues[name] = append(t.queues[name], c)
	}
	if c.behind == 0 {
		close(c.granted)
	}
	return c
}

// release takes a claim out of its queues, whether or not it was granted.
func (t *lockTable) release(c *claim) {
	if c == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range c.names {
		queue := t.queues[name]
		switch place := slices.Index(queue, c); {
		case place < 0:
		case place > 0:
			t.queues[name] = slices.Delete(queue, place, place+1)
		case len(queue) == 1:
			delete(t.queues, name)
		default:
			t.queues[name] = queue[1:]
			queue[1].advance()
		}
	}
}

func (c *claim) advance() {
	if c.behind--; c.behind == 0 {
		close(c.granted)
	}
}
