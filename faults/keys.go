package faults

import (
	"context"
	"sync"
)

const (
	keyBudget   = 64 << 20 // bytes of replies kept for replay
	keyOverhead = 1 << 10  // counted for each, for its headers
)

// keys remembers the first reply to each idempotency key, as a backend that honours them would.
type keys struct {
	mutex  sync.Mutex
	claims map[digest]*claim
	spent  int
}

type claim struct {
	settled chan struct{}
	first   *reply // nil unless the effect landed
}

// claim returns the reply that a key has had, or else nil and the duty to call settle.
// While another request holds the key, it waits.
func (k *keys) claim(ctx context.Context, key digest) (*reply, error) {
	for {
		k.mutex.Lock()
		held := k.claims[key]
		if held == nil {
			k.claims[key] = &claim{settled: make(chan struct{})}
			k.mutex.Unlock()
			return nil, nil
		}
		k.mutex.Unlock()
		select {
		case <-held.settled:
			if held.first != nil {
				return held.first, nil
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// settle ends a claim, with nil if nothing landed. It reports a reply for which there is no room.
func (k *keys) settle(key digest, first *reply) (forgotten bool) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	held := k.claims[key]
	held.first = first
	close(held.settled)
	if first != nil && k.spent+cap(first.body)+keyOverhead <= keyBudget {
		k.spent += cap(first.body) + keyOverhead
		return false
	}
	delete(k.claims, key)
	return first != nil
}
