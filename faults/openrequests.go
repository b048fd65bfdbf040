package faults

import (
	"context"
	"sync"
)

// openRequests counts the requests in hand. Unlike a WaitGroup, it may be waited on while more arrive.
type openRequests struct {
	mutex  sync.Mutex
	count  int
	closed bool
	idle   chan struct{} // nil when nobody waits
}

// enter reports whether a request may go on, and so must call leave.
func (o *openRequests) enter() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.closed {
		o.count++
	}
	return !o.closed
}

func (o *openRequests) leave() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.count--; o.count == 0 && o.idle != nil {
		close(o.idle)
		o.idle = nil
	}
}

func (o *openRequests) shut() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.closed = true
}

func (o *openRequests) wait(ctx context.Context) error {
	o.mutex.Lock()
	if o.count > 0 && o.idle == nil {
		o.idle = make(chan struct{})
	}
	idle := o.idle
	o.mutex.Unlock()
	if idle == nil {
		return nil
	}
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
