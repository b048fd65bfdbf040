// Package admission holds what spans requests: how many calls an endpoint takes at once,
// how fast, and when to give up on it.
package admission

import (
	"context"
	"sync"
	"time"
)

// GaveUpError says that an endpoint cannot recover, and why.
type GaveUpError struct{ Reason error }

func (e *GaveUpError) Error() string { return e.Reason.Error() }
func (e *GaveUpError) Unwrap() error { return e.Reason }

// Limiter lets calls through to one endpoint as its Policy allows. It is safe for concurrent use.
type Limiter struct {
	first, retry lane

	mu      sync.Mutex
	policy  *Policy
	retries int // waiting in the retry lane
}

// lane is a queue of which only the head consults the policy.
type lane struct {
	head chan struct{}
	wake chan struct{}
}

func newLane() lane { return lane{head: make(chan struct{}, 1), wake: make(chan struct{}, 1)} }

func (l lane) nudge() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// NewLimiter returns an open limiter.
func NewLimiter(limits Limits) *Limiter {
	return &Limiter{first: newLane(), retry: newLane(), policy: NewPolicy(limits)}
}

// Acquire waits until a call of about so many tokens may start. An urgent call goes ahead of the
// others. The error is the context's or a *GaveUpError; without one, Release must follow.
func (v *Limiter) Acquire(ctx context.Context, tokens int, urgent bool) (Ticket, error) {
	queue := v.first
	if urgent {
		queue = v.retry
		v.countRetry(1)
		defer v.countRetry(-1)
	}
	select {
	case queue.head <- struct{}{}:
		defer func() { <-queue.head }()
	case <-ctx.Done():
		return Ticket{}, ctx.Err()
	}
	for ctx.Err() == nil {
		ticket, wait, ok, err := v.admit(tokens, urgent)
		if ok || err != nil {
			return ticket, err
		}
		var due <-chan time.Time
		if wait > 0 {
			due = time.After(wait)
		}
		select {
		case <-due:
		case <-queue.wake:
		case <-ctx.Done():
		}
	}
	return Ticket{}, ctx.Err()
}

func (v *Limiter) admit(tokens int, urgent bool) (ticket Ticket, wait time.Duration, ok bool, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if reason := v.policy.GaveUp(); reason != nil {
		return Ticket{}, 0, false, &GaveUpError{Reason: reason}
	}
	if urgent || v.retries == 0 {
		ticket, wait, ok = v.policy.Admit(time.Now(), tokens)
	}
	return ticket, wait, ok, nil
}

func (v *Limiter) countRetry(change int) {
	v.mu.Lock()
	v.retries += change
	v.mu.Unlock()
	v.first.nudge()
}

// Release ends a call.
func (v *Limiter) Release(ticket Ticket, result Result) {
	v.mu.Lock()
	v.policy.Finish(time.Now(), ticket, result)
	v.mu.Unlock()
	v.retry.nudge()
	v.first.nudge()
}

// GaveUp returns why the endpoint cannot recover, or nil while it can.
func (v *Limiter) GaveUp() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.policy.GaveUp()
}
