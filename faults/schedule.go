package faults

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Schedule says which calls a fault hits: those that meet every condition that is set.
// Calls are counted from 1, for each route. The zero value means the first call.
type Schedule struct {
	First       int     `json:"first,omitempty"` // the first so many calls
	After       int     `json:"after,omitempty"` // every call after so many
	Calls       []int   `json:"calls,omitempty"`
	Probability float64 `json:"probability,omitempty"` // drawn from the seed, route and call number alone
	// From and Until bound a window, measured from the start of the proxy.
	From   Duration `json:"from,omitempty"`
	Until  Duration `json:"until,omitempty"` // zero for no end
	Always bool     `json:"always,omitempty"`
}

func (s Schedule) countsCalls() bool {
	return s.First > 0 || s.After > 0 || len(s.Calls) > 0 || s.Probability > 0
}

func (s Schedule) hasWindow() bool { return s.From > 0 || s.Until > 0 }

// Unset reports whether no condition is set, so that only the first call is hit.
func (s Schedule) Unset() bool { return !s.countsCalls() && !s.hasWindow() && !s.Always }

// due reports whether a call is hit. The key names one fault on one route under one seed.
func (s Schedule) due(call int, elapsed time.Duration, drawKey string) bool {
	switch {
	case s.Unset():
		return call == 1
	case s.First > 0 && call > s.First, call <= s.After, len(s.Calls) > 0 && !slices.Contains(s.Calls, call):
		return false
	case elapsed < time.Duration(s.From), s.Until > 0 && elapsed >= time.Duration(s.Until):
		return false
	default:
		return s.Probability == 0 || draw(drawKey, call) < s.Probability
	}
}

// draw is a hash and not a stream, so that it does not depend on the order in which routes are called.
func draw(drawKey string, call int) float64 {
	sum := sha256.Sum256(fmt.Append(nil, drawKey, "#", call))
	return float64(binary.BigEndian.Uint64(sum[:])>>11) / (1 << 53)
}

func (s Schedule) check() error {
	switch {
	case s.First < 0, s.After < 0, slices.ContainsFunc(s.Calls, func(call int) bool { return call < 1 }):
		return errors.New("first, after and calls count from 1")
	case s.Probability < 0 || s.Probability > 1:
		return fmt.Errorf("probability must be above 0 and at most 1, not %v", s.Probability)
	case s.Until > 0 && s.Until <= s.From:
		return errors.New("until must be later than from")
	case s.Always && (s.countsCalls() || s.hasWindow()):
		return errors.New("always cannot be joined with first, after, calls, probability, from or until")
	default:
		return nil
	}
}

// Duration is a time.Duration that is written as text, such as 1.5s.
type Duration time.Duration

// MarshalText writes what UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText reads a time that is not negative.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a time such as 200ms or 2s", text)
	}
	*d = Duration(parsed)
	return nil
}

func (d Duration) or(fallback time.Duration) time.Duration {
	if d == 0 {
		return fallback
	}
	return time.Duration(d)
}

// Sleep reports whether the time passed before the context ended.
func Sleep(ctx context.Context, duration time.Duration) (slept bool) {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
