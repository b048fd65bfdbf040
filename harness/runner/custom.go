package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

// mostHung is how many calls in a row may outlast the timeout before a custom router is given up on.
const mostHung = 5

var errRouterNotHere = errors.New("this is a custom router, which only the program that defines it can ask")

// RouteFunc is a custom router: it names the skills that a request needs, or none.
type RouteFunc func(ctx context.Context, request string, offered []skills.Listing) ([]string, error)

// custom is what the calls to one custom router share.
type custom struct {
	Access
	meter *meter
	hung  atomic.Int32
}

// customRouter holds a custom router to the rules of a language model: a failure is no evidence,
// and a skill that is not on offer is malformed.
type customRouter struct {
	*custom
	offered []skills.Listing
}

func (r customRouter) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	if r.hung.Load() >= mostHung {
		return route.Decision{}, routerFailure(model.TimedOut, "gave up on the router: %d calls in a row outlasted the timeout", mostHung)
	}
	settle, err := r.meter.Reserve(0)
	if err != nil {
		return route.Decision{}, err
	}
	started := time.Now()
	names, err := r.call(ctx, request.Input)
	settle(model.Usage{}, err == nil)
	decision := route.Decision{Attempts: 1, LatencyMS: float64(time.Since(started).Microseconds()) / 1000}
	for _, name := range names {
		switch {
		case name == skills.NoSkill, slices.Contains(decision.Fired, name):
		case slices.ContainsFunc(r.offered, func(l skills.Listing) bool { return l.Name == name }):
			decision.Fired = append(decision.Fired, name)
		default:
			decision.Malformed = fmt.Sprintf("chose %q, which is not on offer", name)
		}
	}
	return decision, err
}

// call abandons a router that is still running at the timeout.
func (r customRouter) call(ctx context.Context, request string) ([]string, error) {
	bounded, cancel := context.WithTimeout(ctx, r.Limits.Timeout)
	defer cancel()
	type answer struct {
		names []string
		err   error
	}
	done := make(chan answer, 1)
	go func() {
		got := answer{err: errors.New("it ended its goroutine")}
		defer func() {
			if reason := recover(); reason != nil {
				got.err = fmt.Errorf("it panicked: %v", reason)
			}
			done <- got
		}()
		got.names, got.err = r.Access.Route(bounded, request, slices.Clone(r.offered))
	}()
	var got answer
	select {
	case got = <-done:
	case <-bounded.Done():
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bounded.Err() != nil:
		r.hung.Add(1)
		return nil, routerFailure(model.TimedOut, "the router gave no answer in %s", r.Limits.Timeout)
	}
	if r.hung.Store(0); got.err != nil {
		return nil, routerFailure(model.Transient, "the router: %v", got.err)
	}
	return got.names, nil
}

// routerFailure does not wrap, so that a router's own cancelled context is not taken for the run's.
func routerFailure(kind model.Kind, format string, args ...any) error {
	return &model.Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}
}
