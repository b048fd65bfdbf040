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

// Caller asks a model through the endpoint's valve, and tries again where that can help.
type Caller struct {
	*Client
	Valve *admission.Valve
	Meter Meter // nil when there is no cap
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
	var outcome Outcome
	failures := map[Kind]int{}
	for urgent := false; ; {
		err := c.attempt(ctx, question, urgent, &outcome)
		_, gaveUp := errors.AsType[*admission.GaveUpError](err)
		failure, failed := errors.AsType[*Failure](err)
		if gaveUp || !failed {
			return outcome, err
		}
		if failures[failure.Kind]++; failures[failure.Kind] >= attemptsFor(failure.Kind) {
			return outcome, err
		}
		// A request that hangs must not jump the queue, or a few of them would fill the window.
		urgent = failure.Kind != TimedOut
		if failure.Kind == RateLimited {
			continue // the valve does the waiting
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

func (c *Caller) attempt(ctx context.Context, question Question, urgent bool, outcome *Outcome) error {
	tokens := c.EstimateTokens(question)
	ticket, err := c.Valve.Acquire(ctx, tokens, urgent)
	if err != nil {
		return err
	}
	settle := func(Usage, bool) {}
	if c.Meter != nil {
		if settle, err = c.Meter.Reserve(tokens); err != nil {
			c.Valve.Release(ticket, admission.Result{Signal: admission.Abandoned})
			return err
		}
	}
	started := time.Now()
	outcome.Reply, err = c.Ask(ctx, question)
	outcome.Latency = time.Since(started)
	outcome.Attempts++
	settle(outcome.Usage, err == nil)

	result := c.resultOf(err, question)
	result.Tokens = outcome.Usage.Input + outcome.Usage.Output
	c.Valve.Release(ticket, result)
	return err
}

func (c *Caller) resultOf(err error, question Question) admission.Result {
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
	// When the input is a small part of the request, it is the catalogue that does not fit.
	if failure.Kind == TooLarge && question.size() < c.EstimateTokens(Question{}) {
		result.Signal = admission.Broken
		failure.Message += fmt.Sprintf("; the catalogue (about %d tokens) does not fit this model: offer fewer skills with --skills, "+
			"shorten descriptions, or use a larger context", c.EstimateTokens(Question{}))
	}
	if failure.RetryAfter > 0 {
		failure.Message += fmt.Sprintf(" (Retry-After %s)", failure.RetryAfter)
	}
	return result
}
