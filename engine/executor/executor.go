// Package executor carries out one attempt of one skill. Timeouts, retries, approvals and checks
// are the engine's, so every kind of skill gets the same.
package executor

import (
	"context"
	"errors"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// Executor runs a skill. It is safe for concurrent use, and returns promptly once the context ends:
// with failure.Timeout if its deadline passed, and failure.Cancelled otherwise.
type Executor interface {
	Execute(ctx context.Context, call Call) Result
}

// Preparer is an executor with slow work to do before its first call, such as a build. Execute does
// that work too, if need be; calling Prepare first keeps it out of the attempt's timeout.
type Preparer interface {
	Prepare(ctx context.Context)
}

// Call is one attempt.
type Call struct {
	// Input is a jsonvalue that has passed the skill's checks. It is the call's own copy.
	Input          map[string]any
	Text           string       // the user's request, when the skill is run alone and Spec.TakesText
	History        []model.Turn // the conversation before Text
	Task, Step     string
	Attempt        int    // from 1
	IdempotencyKey string // the same for every attempt of a write; empty for a read
	// Secrets are variables that an earlier step has put in Input. Messages and logs mask them.
	Secrets []string
}

// Status is how an attempt ended.
type Status string

// The statuses.
const (
	Success Status = "success"
	Error   Status = "error"
)

// Result is the same for every executor. Only its Data may hold a secret, and only one of its Secrets.
type Result struct {
	Status Status           `json:"status"`
	Data   any              `json:"data,omitempty"` // a jsonvalue, not yet checked
	Error  *failure.Failure `json:"error,omitempty"`
	// Exchanges are the outside calls that the attempt made.
	Exchanges []Exchange `json:"-"`
	// Secrets are the values from the process environment that Data holds. They must be neither shown nor stored.
	Secrets []string `json:"-"`
	// Masked is what was applied to the message of Error. It is nil if the call had no secret.
	Masked *secret.Masker `json:"-"`
}

// Exchange is the log of one outside call.
type Exchange struct {
	Target string        `json:"target"`           // such as "POST example.com/orders", with no query
	Status int           `json:"status,omitempty"` // an HTTP status or exit code
	Took   time.Duration `json:"took"`
	Body   string        `json:"body,omitempty"` // the start of the reply, or all of a model's
}

// Succeeded returns a result with data.
func Succeeded(data any) Result { return Result{Status: Success, Data: data} }

// Failed returns a result with a failure.
func Failed(f *failure.Failure) Result { return Result{Status: Error, Error: f} }

func resultOf(data any, failed *failure.Failure, exchanges []Exchange) Result {
	result := Succeeded(data)
	if failed != nil {
		result = Failed(failed)
	}
	result.Exchanges = exchanges
	return result
}

// Model is a language model, as steps and planners use it.
type Model interface {
	// Complete returns the text of one reply. Set private when the prompt or reply may hold
	// sensitive fields, and so must not be stored.
	Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure)
}

// Interrupted returns the failure of an attempt whose context has ended.
func Interrupted(ctx context.Context) *failure.Failure {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return failure.New(failure.Timeout, "no answer before the deadline")
	}
	return failure.New(failure.Cancelled, "cancelled")
}
