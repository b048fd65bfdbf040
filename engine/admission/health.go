package admission

import "time"

const (
	// An endpoint that has never answered gets seconds; one that has, time to restart or to refill a quota.
	patienceAtFirst     = 4 * time.Second
	patienceAfterAnswer = 20 * time.Second
	patienceWhenLimited = 90 * time.Second
	longestRetryAfter   = 2 * time.Minute

	fewestFailures   = 4  // one bad request, retried, must not condemn an endpoint
	outageFailures   = 8  // in a row: from here all calls wait, instead of each using up its attempts
	hopelessRefusals = 20 // in a row, with nothing ever answered
)

// health decides when an endpoint cannot recover, and how long to leave it alone until then.
type health struct {
	answered bool
	failures int // in a row
	pauses   int // in a row
	since    time.Time
}

func (h *health) succeed() { *h = health{answered: true} }

// fail notes a failed call, and reports whether to give up on the endpoint.
func (h *health) fail(result Result, started, now time.Time) (hopeless bool) {
	if h.failures++; h.failures == 1 {
		if h.since = now; !h.answered {
			h.since = started
		}
	}
	failing := now.Sub(h.since)
	switch {
	case result.RetryAfter > longestRetryAfter:
		return true
	case result.Signal == Refused:
		return !h.answered && h.failures >= hopelessRefusals
	case result.Signal == Broken && !h.answered:
		return true
	case h.failures < fewestFailures:
		return false
	case result.Signal == Limited && h.answered:
		return failing >= patienceWhenLimited
	case result.Signal == Limited:
		return failing >= patienceAtFirst && h.pauses >= 3
	case h.answered:
		return failing >= patienceAfterAnswer
	default:
		return failing >= patienceAtFirst
	}
}

// pause returns the next wait of a series that starts at first and doubles up to longest.
func (h *health) pause(first, longest time.Duration) time.Duration {
	h.pauses++
	return min(first<<min(h.pauses-1, 8), longest)
}
