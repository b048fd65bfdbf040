package faults

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// scheduler counts calls, and picks the fault that is due.
type scheduler struct {
	faults  []Fault
	seed    uint64
	started time.Time

	mutex    sync.Mutex
	counters map[counterKey]*counter
}

type counterKey struct {
	fault int
	route string
}

// counter is the state of one fault on one route.
type counter struct {
	fault   *Fault
	drawKey string
	calls   int
	bucket  *rate.Limiter // for a RateLimit with a Rate
}

func newScheduler(faults []Fault, seed uint64) *scheduler {
	faults = slices.Clone(faults)
	for i, fault := range faults {
		// A bucket decides for itself which calls to refuse, so it must see them all.
		if limit, ok := fault.Settings.(*RateLimit); ok && limit.Rate > 0 && fault.Schedule.Unset() {
			faults[i].Schedule.Always = true
		}
	}
	return &scheduler{faults: faults, seed: seed, started: time.Now(), counters: map[counterKey]*counter{}}
}

// next counts a call for every fault that targets it, and returns the first that is due, or nil.
// A refusal must be decided before a request is sent, so those faults are asked about apart.
func (s *scheduler) next(route Route, method, path string, refusals bool) (due *counter) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i := range s.faults {
		fault := &s.faults[i]
		if _, refuses := fault.Settings.(*Refused); refuses != refusals || !fault.targets(route, method, path) {
			continue
		}
		key := counterKey{i, route.Name}
		if s.counters[key] == nil {
			s.counters[key] = &counter{fault: fault, drawKey: fmt.Sprint(s.seed, "/", i, "/", route.Name)}
			if limit, ok := fault.Settings.(*RateLimit); ok {
				s.counters[key].bucket = rate.NewLimiter(rate.Limit(limit.Rate), max(limit.Burst, 1))
			}
		}
		t := s.counters[key]
		t.calls++
		if due == nil && fault.Schedule.due(t.calls, time.Since(s.started), t.drawKey) {
			due = t
		}
	}
	return due
}
