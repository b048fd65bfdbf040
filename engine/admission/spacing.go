package admission

import (
	"context"
	"time"
)

// spacing keeps the starts of one skill's attempts apart. Only the head of the queue is given a
// time, so an attempt that gives up waiting uses none of the rate.
type spacing struct {
	now  func() time.Time
	turn chan struct{} // held by the head of the queue; guards last
	last time.Time
}

// wait returns a gap after the last start, and reports false if the context ended first.
func (s *spacing) wait(ctx context.Context, gap time.Duration) bool {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return false
	}
	if early := s.last.Add(gap).Sub(s.now()); early > 0 {
		select {
		case <-time.After(early):
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		return false
	}
	s.last = s.now()
	return true
}
