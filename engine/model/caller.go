package model

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
)

const firstBackoff = 250 * time.Millisecond

// Meter pays for attempts.
type Meter interface {
	// Reserve is asked just before each attempt, and its error stops the call.
	// Otherwise settle gets the attempt's real usage, which is zero if it failed.
	Reserve(estimatedTokens int) (settle func(used Usage, answered bool), err error)
}

// Caller asks a model through the endpoint's limiter, and tries again where that can help.
type Caller struct {
	*Client
	Limiter *admission.Limiter
	Meter   Meter // nil when there is no cap
}

// Outcome is the last attempt of a call.
type Outcome struct {
	Reply
	Attempts int
	Latency  time.Duration
}

// Call asks until there is a reply or no hope of one. The error is a *Failure, a
// *admission.GaveUpError, the meter's or the context's.
func (c *Caller) Call(ctx context.Context, question Question) (Outcome, error) {
	outcome, err := c.retrier(question).Run(ctx)
	if err == nil {
		err = c.probeContext(ctx, question, &outcome)
	}
	return outcome, err
}

func (c *Caller) retrier(question Question) Retrier {
	retrier := Retrier{
		Limiter: c.Limiter, Meter: c.Meter, Tokens: c.EstimateTokens(question),
		Try:   func(ctx context.Context) (Reply, error) { return c.Ask(ctx, question) },
		Judge: func(err error) admission.Result { return c.resultOf(err, question) },
	}
	if c.SharedTokens(question) > 0 {
		retrier.warmup = c.warmup
	}
	return retrier
}

// Retrier makes one call to anything that is paced, paid for and tried again as a model is.
type Retrier struct {
	Limiter *admission.Limiter
	Meter   Meter
	Tokens  int // estimated
	Try     func(ctx context.Context) (Reply, error)
	Judge   func(err error) admission.Result // nil goes by the failure's kind
	Most    int                              // attempts in all; zero goes by the kind of failure

	warmup *warmup
}

// Run has the errors of Caller.Call.
func (e Retrier) Run(ctx context.Context) (Outcome, error) {
	if e.Judge == nil {
		e.Judge = resultByKind
	}
	var outcome Outcome
	failures := map[Kind]int{}
	for urgent := false; ; {
		done := e.warmup.wait(ctx)
		err := e.attempt(ctx, urgent, &outcome)
		done(err == nil || outcome.Usage.Input > 0)
		_, gaveUp := errors.AsType[*admission.GaveUpError](err)
		failure, failed := errors.AsType[*Failure](err)
		if gaveUp || !failed || outcome.Attempts == e.Most {
			return outcome, err
		}
		if failures[failure.Kind]++; failures[failure.Kind] >= attemptsFor(failure.Kind) {
			return outcome, err
		}
		// A request that hangs must not jump the queue, or a few of them would fill the window.
		urgent = failure.Kind != TimedOut
		if failure.Kind == RateLimited {
			continue // the limiter does the waiting
		}
		select {
		case <-time.After(firstBackoff << (failures[failure.Kind] - 1)):
		case <-ctx.Done():
			return outcome, ctx.Err()
		}
	}
}

// attemptsFor never repeats an empty or cut-off reply: asking until one fits would bias the sample.
func attemptsFor(kind Kind) int {
	switch kind {
	case RateLimited:
		return 10
	case Transient:
		return 3
	case TimedOut:
		return 2
	default:
		return 1
	}
}

func (e Retrier) attempt(ctx context.Context, urgent bool, outcome *Outcome) error {
	ticket, err := e.Limiter.Acquire(ctx, e.Tokens, urgent)
	if err != nil {
		return err
	}
	settle := func(Usage, bool) {}
	if e.Meter != nil {
		if settle, err = e.Meter.Reserve(e.Tokens); err != nil {
			e.Limiter.Release(ticket, admission.Result{Signal: admission.Abandoned})
			return err
		}
	}
	started := time.Now()
	outcome.Reply, err = e.Try(ctx)
	outcome.Latency = time.Since(started)
	outcome.Attempts++
	settle(outcome.Usage, err == nil)

	result := e.Judge(err)
	result.Tokens = outcome.Usage.Input + outcome.Usage.Output
	e.Limiter.Release(ticket, result)
	return err
}

func resultByKind(err error) admission.Result {
	if err == nil {
		return admission.Result{Signal: admission.Answered}
	}
	failure, ok := errors.AsType[*Failure](err)
	if !ok {
		return admission.Result{Signal: admission.Abandoned}
	}
	result := admission.Result{Err: failure, RetryAfter: failure.RetryAfter, Signal: map[Kind]admission.Signal{
		Transient: admission.Failed, TimedOut: admission.Slow, RateLimited: admission.Limited,
		Refused: admission.Refused, TooLarge: admission.Refused, Misconfigured: admission.Broken,
	}[failure.Kind]}
	if failure.RetryAfter > 0 {
		failure.Message += fmt.Sprintf(" (Retry-After %s)", failure.RetryAfter)
	}
	return result
}

func (c *Caller) resultOf(err error, question Question) admission.Result {
	result := resultByKind(err)
	failure, failed := errors.AsType[*Failure](err)
	// When the input is a small part of the request, it is the catalogue that does not fit.
	if failed && failure.Kind == TooLarge && question.Texts == nil && question.size() < c.EstimateTokens(Question{}) {
		result.Signal = admission.Broken
		failure.Message += fmt.Sprintf("; the catalogue (about %d tokens) does not fit this model: offer fewer skills with --skills, "+
			"shorten descriptions, or use a larger context", c.EstimateTokens(Question{}))
	}
	return result
}
