package faults

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// RateLimit answers 429 with Retry-After, and nothing lands. With a Rate it is a token bucket for
// each route, which by default sees every call, refuses only when empty, and says when it will not be.
type RateLimit struct {
	RetryAfter Duration `json:"retry_after,omitempty"` // zero for 1s; the header holds whole seconds
	Form       string   `json:"form,omitempty"`        // of the header: seconds (the default) or date
	Rate       float64  `json:"rate,omitempty"`        // calls a second
	Burst      int      `json:"burst,omitempty"`       // zero for 1
}

func (r *RateLimit) inject(x *exchange) {
	now, wait := time.Now(), r.RetryAfter.or(time.Second)
	if r.Rate > 0 {
		if x.due.bucket.AllowN(now, 1) {
			x.pass()
			return
		}
		const longestWait = 24 * time.Hour
		seconds := min((1-x.due.bucket.TokensAt(now))/r.Rate, longestWait.Seconds())
		wait = max(time.Duration(seconds*float64(time.Second)), 1)
	}
	x.fire()
	const roundUp = time.Second - 1
	answer := x.errorReply("rate_limit_exceeded", modelstub.Failure{
		Status: http.StatusTooManyRequests, Message: "slow down", Wait: (wait + roundUp).Truncate(time.Second),
	})
	if r.Form == "date" {
		answer.header.Set("Date", now.UTC().Format(http.TimeFormat))
		answer.header.Set("Retry-After", now.Add(wait+roundUp).UTC().Format(http.TimeFormat))
	} else {
		answer.header.Set("Retry-After", strconv.Itoa(int((wait+roundUp)/time.Second)))
	}
	x.send(answer)
}

func (r *RateLimit) check() error {
	switch {
	case r.Form != "" && r.Form != "seconds" && r.Form != "date":
		return fmt.Errorf("unknown form %q; use one of seconds, date", r.Form)
	case r.Rate < 0 || r.Burst < 0:
		return errors.New("rate and burst must be above zero")
	case r.Burst > 0 && r.Rate == 0:
		return errors.New("burst needs a rate")
	case r.RetryAfter > 0 && r.Rate > 0:
		return errors.New("give retry_after or rate: with rate, the wait is worked out from it")
	default:
		return nil
	}
}
