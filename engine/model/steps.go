package model

import (
	"context"
	"errors"
	"net/http"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// Complete asks for text, as a step of a workflow or its planner does. It stores nothing.
func (c *Caller) Complete(ctx context.Context, prompt string, _ bool) (string, *failure.Failure) {
	outcome, err := c.Call(ctx, Prompt(prompt))
	return textForStep(outcome.Reply, err)
}

// Complete asks for text once, with no limiter, which suits a stub.
func (c *Client) Complete(ctx context.Context, prompt string, _ bool) (string, *failure.Failure) {
	reply, err := c.Ask(ctx, Prompt(prompt))
	return textForStep(reply, err)
}

func textForStep(reply Reply, err error) (string, *failure.Failure) {
	if err == nil && reply.CallLost {
		err = Failf(Refused, "the endpoint could not parse the reply")
	}
	return reply.Text, AsStepFailure(err)
}

// AsStepFailure is an error of this package in the terms of a task. It is nil for nil.
func AsStepFailure(err error) *failure.Failure {
	own, ours := errors.AsType[*Failure](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded) && !ours:
		return failure.New(failure.Timeout, "the model gave no reply in time")
	case errors.Is(err, context.Canceled):
		return failure.New(failure.Cancelled, "the call to the model was cancelled")
	case !ours:
		return failure.New(failure.Misconfigured, "%v", err)
	}
	step := failure.New(own.stepKind(), "the model: %s", own.Message)
	step.RetryAfter = own.RetryAfter
	return step
}

func (f *Failure) stepKind() failure.Kind {
	switch {
	case f.Status == http.StatusUnauthorized || f.Status == http.StatusForbidden && f.Kind != Refused:
		return failure.CredentialsRefused
	case f.Kind == TimedOut:
		return failure.Timeout
	case f.Kind == RateLimited:
		return failure.RateLimited
	case f.Kind == Misconfigured:
		return failure.Misconfigured
	case f.Kind == Transient && f.Status == 0:
		return failure.Unreachable
	case f.Status >= http.StatusInternalServerError:
		return failure.ServerError
	case f.Status >= http.StatusBadRequest:
		return failure.Rejected
	default:
		return failure.Malformed // garbled, empty or cut off
	}
}
