package admission_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
)

// server answers a call that starts so long after the simulation did.
type server func(at time.Duration) (latency time.Duration, result admission.Result)

type history struct {
	took     time.Duration
	answered int
	refused  int
	starts   []time.Duration
	inFlight []int // as each call started
	gaveUp   error
}

// simulate sends calls through a policy on a virtual clock, until so many are answered.
func simulate(limits admission.Limits, calls int, serve server) history {
	type flight struct {
		ends   time.Duration
		ticket admission.Ticket
		result admission.Result
	}
	if limits.Timeout == 0 {
		limits.Timeout = 30 * time.Second
	}
	policy, origin := admission.NewPolicy(limits), time.Unix(1e9, 0)
	var h history
	var flights []flight
	for h.answered < calls && h.gaveUp == nil && h.took < time.Hour {
		var wait time.Duration
		if h.answered+len(flights) < calls {
			ticket, until, ok := policy.Admit(origin.Add(h.took), 1000)
			if wait = until; ok {
				latency, result := serve(h.took)
				flights = append(flights, flight{h.took + latency, ticket, result})
				slices.SortStableFunc(flights, func(a, b flight) int { return int(a.ends - b.ends) })
				h.starts, h.inFlight = append(h.starts, h.took), append(h.inFlight, len(flights))
				continue
			}
		}
		if wait > 0 && (len(flights) == 0 || h.took+wait < flights[0].ends) {
			h.took += wait
			continue
		}
		next := flights[0]
		flights, h.took = flights[1:], next.ends
		policy.Finish(origin.Add(h.took), next.ticket, next.result)
		if next.result.Signal == admission.Answered {
			h.answered++
		} else {
			h.refused++
		}
		h.gaveUp = policy.GaveUp()
	}
	return h
}

func failing(signal admission.Signal, retryAfter time.Duration) admission.Result {
	return admission.Result{Signal: signal, RetryAfter: retryAfter, Err: errors.New("refused")}
}

func steady(latency time.Duration) server {
	return func(time.Duration) (time.Duration, admission.Result) { return latency, admission.Result{} }
}

// jittery is a hosted API: latency varies a lot from call to call, but not with load.
func jittery(seed uint64) server {
	random := rand.New(rand.NewPCG(seed, 1))
	return func(time.Duration) (time.Duration, admission.Result) {
		return 400*time.Millisecond + time.Duration(random.ExpFloat64()*float64(600*time.Millisecond)), admission.Result{}
	}
}

// queueing is a local server that works on so many calls at once.
func queueing(slots int, work time.Duration) server {
	free := make([]time.Duration, slots)
	return func(at time.Duration) (time.Duration, admission.Result) {
		slices.Sort(free)
		free[0] = max(free[0], at) + work
		return free[0] - at, admission.Result{}
	}
}

func limited(allow func(at time.Duration) bool, latency, retryAfter time.Duration) server {
	return func(at time.Duration) (time.Duration, admission.Result) {
		if allow(at) {
			return latency, admission.Result{}
		}
		return time.Millisecond, failing(admission.Limited, retryAfter)
	}
}

func bucket(perSecond, size float64) func(time.Duration) bool {
	tokens, last := size, time.Duration(0)
	return func(at time.Duration) bool {
		tokens, last = min(size, tokens+(at-last).Seconds()*perSecond), at
		if tokens < 1 {
			return false
		}
		tokens--
		return true
	}
}

func fixedWindow(perSecond int) func(time.Duration) bool {
	counts := map[time.Duration]int{}
	return func(at time.Duration) bool {
		second := (at + 400*time.Millisecond).Truncate(time.Second)
		counts[second]++
		return counts[second] <= perSecond
	}
}

func slidingWindow(perSecond int) func(time.Duration) bool {
	var accepted []time.Duration
	return func(at time.Duration) bool {
		if len(accepted) >= perSecond && at-accepted[len(accepted)-perSecond] < time.Second {
			return false
		}
		accepted = append(accepted, at)
		return true
	}
}

func mostlyAllowed(share float64) func(time.Duration) bool {
	random := rand.New(rand.NewPCG(7, 7))
	return func(time.Duration) bool { return random.Float64() < share }
}
