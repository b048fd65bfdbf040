package admission

import (
	"slices"
	"time"
)

const (
	firstWindow = 4
	// MaxWindow is the most calls that adaptive concurrency keeps in flight.
	MaxWindow = 64
	// A server that only queues takes twice as long with twice the calls; one with room takes the same.
	queueingRatio = 1.6
	// Below this, differences in latency are the scheduler's rather than the server's.
	noticeableLatency = 20 * time.Millisecond
	roundsAtRest      = 4
)

// window finds how many calls an endpoint really serves at once. It compares the median latency
// of a round of calls with that of a round at half or twice the size, and keeps the larger size
// only if it does not just make calls wait.
type window struct {
	size      int
	limit     int
	fixed     bool
	slow      time.Duration // a median past this is too near the timeout
	round     int           // calls admitted in an earlier round say nothing about this size
	latencies []time.Duration

	previousSize    int
	previousLatency time.Duration
	rest            int // rounds until the next probe
	probeDown       bool
}

func newWindow(fixed int, timeout time.Duration) window {
	if fixed > 0 {
		return window{size: fixed, limit: fixed, fixed: true}
	}
	return window{size: firstWindow, limit: MaxWindow, slow: timeout / 3}
}

func (w *window) observe(round int, latency time.Duration) {
	if round != w.round {
		return
	}
	if w.latencies = append(w.latencies, latency); len(w.latencies) < max(firstWindow, w.size/2) {
		return
	}
	slices.Sort(w.latencies)
	median, size := w.latencies[len(w.latencies)/2], w.size
	w.resize(w.next(median))
	w.previousSize, w.previousLatency = size, median
}

func (w *window) next(median time.Duration) int {
	queues := func(larger, smaller time.Duration) bool {
		return larger > noticeableLatency && float64(larger) > queueingRatio*float64(smaller)
	}
	switch {
	case w.fixed:
		return w.size * 2
	case w.rest > 0:
		w.rest--
		return w.size
	case w.previousSize == 0:
		return w.grown(median)
	case w.size > w.previousSize && queues(median, w.previousLatency):
		w.rest, w.probeDown = 1, true
		return w.previousSize
	case w.size > w.previousSize:
		return w.grown(median)
	case w.size < w.previousSize && queues(w.previousLatency, median):
		if w.size == 1 {
			w.rest = roundsAtRest
		}
		return w.size / 2
	case w.size < w.previousSize:
		w.rest = roundsAtRest
		return w.previousSize
	case w.probeDown || median > w.slow:
		w.probeDown = false
		return w.size / 2
	default:
		return w.grown(median)
	}
}

func (w *window) grown(median time.Duration) int {
	if median > w.slow && w.previousSize == 0 {
		return w.size / 2
	}
	if 2*median > w.slow {
		return w.size
	}
	return w.size * 2
}

// shrink halves the window after a refusal or a timeout, once for all the calls of a round.
func (w *window) shrink(round, inFlight int) {
	if round == w.round {
		w.resize(min(w.size, inFlight+1) / 2)
		w.previousSize, w.rest, w.probeDown = 0, 0, false
	}
}

func (w *window) resize(size int) {
	if size = min(max(size, 1), w.limit); size != w.size {
		w.size = size
		w.round++
	}
	w.latencies = w.latencies[:0]
}
