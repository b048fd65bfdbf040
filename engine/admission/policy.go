package admission

import (
	"time"
)

// declaredShare is how much of a declared rate limit is used, leaving room for other clients.
const declaredShare = 0.8

// Limits are what the user knows about an endpoint. Zero means unknown.
type Limits struct {
	Concurrency       int // calls in flight; zero adapts
	RequestsPerMinute float64
	TokensPerMinute   float64
	Timeout           time.Duration // of one call
}

// Signal is what a finished call says about its endpoint.
type Signal int

// The signals.
const (
	Answered  Signal = iota
	Abandoned        // the caller gave up, which says nothing
	Limited          // a 429
	Slow             // a timeout
	Failed           // a failure that may pass
	Refused          // a failure of this request alone
	Broken           // a failure that waiting will not cure
)

// Result is how a call ended.
type Result struct {
	Signal     Signal
	RetryAfter time.Duration
	Tokens     int   // really used; zero when unknown
	Err        error // becomes the reason, should the endpoint be given up
}

// Ticket stands for one call in flight.
type Ticket struct {
	started        time.Time
	round, episode int
	tokens         int
}

// Policy holds the rules of a Limiter, with no clock or lock of its own.
type Policy struct {
	limits   Limits
	window   window
	pace     pace
	health   health
	inFlight int

	pausedUntil time.Time
	nextRequest time.Time // by the declared limits
	nextTokens  time.Time
	tokenScale  float64 // tokens really used for each one estimated
	gaveUp      error
}

// NewPolicy returns the policy for an endpoint that has not been called yet.
func NewPolicy(limits Limits) *Policy {
	return &Policy{limits: limits, window: newWindow(limits.Concurrency, limits.Timeout), tokenScale: 1}
}

// Admit starts a call of about so many tokens if it may. If not, wait says when to ask again;
// zero means after another call finishes.
func (p *Policy) Admit(now time.Time, tokens int) (ticket Ticket, wait time.Duration, ok bool) {
	if p.inFlight >= p.window.size {
		return Ticket{}, 0, false
	}
	if wait = max(p.pausedUntil.Sub(now), p.nextRequest.Sub(now), p.nextTokens.Sub(now)); wait > 0 {
		return Ticket{}, wait, false
	}
	if wait = p.pace.readyAt(now).Sub(now); wait > 0 {
		// The pace rises while a call waits.
		return Ticket{}, min(wait, 100*time.Millisecond), false
	}
	p.inFlight++
	p.pace.started(now)
	p.nextRequest = now.Add(timeFor(1, p.limits.RequestsPerMinute))
	p.nextTokens = now.Add(timeFor(float64(tokens)*p.tokenScale, p.limits.TokensPerMinute))
	return Ticket{started: now, round: p.window.round, episode: p.pace.episode, tokens: tokens}, 0, true
}

func timeFor(amount, perMinute float64) time.Duration {
	if perMinute == 0 {
		return 0
	}
	return time.Duration(amount / (perMinute * declaredShare) * float64(time.Minute))
}

// Finish learns from a call's result.
func (p *Policy) Finish(now time.Time, ticket Ticket, result Result) {
	p.inFlight--
	if result.Tokens > 0 && ticket.tokens > 0 {
		p.tokenScale += (float64(result.Tokens)/float64(ticket.tokens) - p.tokenScale) / 2
	}
	switch result.Signal {
	case Abandoned:
		return
	case Answered:
		p.health.succeed()
		p.window.observe(ticket.round, now.Sub(ticket.started))
		return
	default:
	}
	if p.health.fail(result, ticket.started, now) && p.gaveUp == nil {
		p.gaveUp = result.Err
	}
	if result.Signal == Limited || result.Signal == Slow {
		p.window.shrink(ticket.round, p.inFlight)
	}
	pause := result.RetryAfter
	switch {
	case result.Signal == Limited && p.pace.refuse(ticket.episode):
		if backoff := p.health.pause(time.Second, 32*time.Second); pause == 0 {
			pause = backoff
		}
	case result.Signal == Failed && p.health.failures >= outageFailures && now.After(p.pausedUntil):
		pause = max(pause, p.health.pause(500*time.Millisecond, 2*time.Second))
	}
	if until := now.Add(pause); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

// GaveUp returns why the endpoint cannot recover, or nil while it can.
func (p *Policy) GaveUp() error { return p.gaveUp }
