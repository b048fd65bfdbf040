package admission

import (
	"net/http"
	"strconv"
	"time"
)

// RetryAfter reads the header of that name, given as seconds or as a date. It returns zero when there is none.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	const year = 365 * 24 * 3600 // keeps a wild number from overflowing
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, year) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The server's own clock, where it is given, is immune to skew.
	if served, err := http.ParseTime(header.Get("Date")); err == nil {
		now = served
	}
	return max(until.Sub(now), 0)
}
