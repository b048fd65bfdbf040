//go:build unix

package main

import "time"

// bucket is a token bucket that starts full and holds one second's worth.
type bucket struct {
	perSecond float64 // zero admits everything
	spent     float64
	last      time.Time
}

func (b *bucket) admit(now time.Time) bool {
	if b.perSecond == 0 {
		return true
	}
	b.spent, b.last = max(0, b.spent-now.Sub(b.last).Seconds()*b.perSecond), now
	if b.spent+1 > b.perSecond {
		return false
	}
	b.spent++
	return true
}
