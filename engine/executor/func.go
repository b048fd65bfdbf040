package executor

import (
	"context"
	"errors"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Func is a skill written in Go. Its value is anything that encoding/json can marshal. An error is
// failure.SkillError unless it wraps a *FuncError, and a panic is failure.Crashed.
type Func func(ctx context.Context, input map[string]any) (any, error)

// FuncError lets a Func choose the kind of its failure, and so whether it may be retried.
type FuncError struct {
	Kind       failure.Kind
	Err        error
	RetryAfter time.Duration // zero to leave the wait to the engine
}

func (e *FuncError) Error() string {
	if e.Err == nil {
		return string(e.Kind)
	}
	return e.Err.Error()
}

func (e *FuncError) Unwrap() error { return e.Err }

// Execute calls the function. One that is still running when the context ends is abandoned.
func (f Func) Execute(ctx context.Context, call Call) Result {
	if ctx.Err() != nil {
		return Failed(Interrupted(ctx))
	}
	// An abandoned function outlives the call, so it must share nothing with it.
	input, _ := jsonvalue.Copy(call.Input).(map[string]any)
	done := make(chan Result, 1)
	go func() {
		result := Failed(failure.New(failure.Crashed,
			"the function ended its goroutine without returning, as runtime.Goexit and t.Fatal do"))
		defer func() {
			if reason := recover(); reason != nil {
				result = Failed(failure.New(failure.Crashed, "the function panicked: %v", reason))
			}
			done <- result
		}()
		result = f.call(ctx, input)
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
		return Failed(Interrupted(ctx))
	}
}

func (f Func) call(ctx context.Context, input map[string]any) Result {
	value, err := f(ctx, input)
	if err != nil {
		return Failed(funcFailure(ctx, err))
	}
	data, err := jsonvalue.From(value)
	if err != nil {
		return Failed(failure.New(failure.Malformed, "the function's value is not JSON: %v", err))
	}
	return Succeeded(data)
}

func funcFailure(ctx context.Context, err error) *failure.Failure {
	if ctx.Err() != nil {
		return Interrupted(ctx)
	}
	failed := failure.New(failure.SkillError, "%s", err.Error())
	if chosen, ok := errors.AsType[*FuncError](err); ok && chosen.Kind != "" {
		failed.Kind, failed.RetryAfter = chosen.Kind, chosen.RetryAfter
	}
	return failed
}
