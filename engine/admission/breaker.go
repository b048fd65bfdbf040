package admission

import (
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

const (
	failuresToOpen = 5
	openFor        = 30 * time.Second
)

// breaker stops calls to a skill whose backend is down.
type breaker struct {
	skill string
	now   func() time.Time

	mu       sync.Mutex
	failures int // in a row
	last     failure.Failure
	until    time.Time
	probing  bool
	// openings tells apart the attempts that started before the circuit opened: their news is stale.
	openings int
}

// check returns the refusal that admit would, without becoming the probe.
func (b *breaker) check() *failure.Failure {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.refusal()
}

// admit lets an attempt start. Its outcome must be recorded with the same count of openings.
func (b *breaker) admit() (openings int, refused *failure.Failure) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if refused = b.refusal(); refused == nil {
		b.probing = b.open()
	}
	return b.openings, refused
}

func (b *breaker) open() bool { return b.failures >= failuresToOpen }

func (b *breaker) refusal() *failure.Failure {
	if !b.open() || !b.probing && !b.now().Before(b.until) {
		return nil
	}
	return failure.New(failure.CircuitOpen, "%s is not being called after %d failures in a row; the last was %s", b.skill, b.failures, &b.last)
}

func (b *breaker) record(openings int, outcome *failure.Failure) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if openings != b.openings {
		return
	}
	b.probing = false
	if outcome == nil {
		b.failures = 0
		return
	}
	switch outcome.Kind {
	case failure.Unreachable, failure.ConnectionLost, failure.Timeout, failure.ServerError:
		b.failures++
		b.last = *outcome
		if b.open() {
			b.openings++
			b.until = b.now().Add(openFor)
		}
	case failure.Cancelled, failure.Misconfigured, failure.CircuitOpen:
		// These say nothing of the backend.
	default:
		b.failures = 0 // it answered, if not as hoped
	}
}
