package target

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/skills"
)

// mostHung is how many calls in a row may outlast the timeout before a Go function is given up on.
const mostHung = 5

// ownCaller is what the calls to one of the user's routers share.
type ownCaller struct {
	ask      own.Func
	function bool // it runs in this process
	timeout  time.Duration
	limiter  *admission.Limiter
	meter    model.Meter
	hung     atomic.Int32
}

// ownRouter holds a custom router to the rules of a language model: a failure is no evidence,
// and a skill that is not on offer is malformed.
type ownRouter struct {
	*ownCaller
	offered []skills.Listing
}

func (r ownRouter) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	if r.hung.Load() >= mostHung {
		return route.Decision{}, model.Failf(model.TimedOut, "gave up on the router: %d calls in a row outlasted the timeout", mostHung)
	}
	if len(request.Skills) > 0 {
		r.offered = route.Offered(request.Skills)
	}
	var answer own.Answer
	retrier := model.Retrier{Limiter: r.limiter, Meter: r.meter, Try: func(ctx context.Context) (_ model.Reply, err error) {
		request.Context = route.Context{History: slices.Clone(request.History), Profile: maps.Clone(request.Profile), Skills: slices.Clone(r.offered)}
		answer, err = r.call(ctx, request)
		return model.Reply{Usage: answer.Usage}, err
	}}
	if r.function { // its errors are its own affair: none is tried again, or says that the next call will fail
		retrier.Most, retrier.Judge = 1, func(error) admission.Result { return admission.Result{Signal: admission.Answered} }
	}
	outcome, err := retrier.Run(ctx)
	var decision route.Decision
	if err == nil {
		decision, err = r.decisionOf(answer)
	}
	decision.Attempts, decision.LatencyMS = outcome.Attempts, float64(outcome.Latency.Microseconds())/1000
	return decision, err
}

func (r ownRouter) decisionOf(answer own.Answer) (route.Decision, error) {
	raw, err := json.Marshal(answer)
	if err != nil {
		return route.Decision{}, model.Failf(model.Refused, "the router's answer: %v", err)
	}
	decision := route.Decision{Text: answer.Text, Served: answer.Served, Tokens: answer.Usage, Raw: string(raw)}
	for _, call := range answer.Calls {
		arguments, _ := json.Marshal(call.Arguments) // it is part of raw
		decision.Choose(route.Call{Skill: call.Skill, Arguments: route.ArgumentsText(arguments)}, r.offered)
	}
	called := decision.Calls
	for _, name := range answer.Skills {
		if !slices.Contains(decision.Fired, name) {
			decision.Choose(route.Call{Skill: name}, r.offered)
		}
	}
	decision.Calls = called // a skill that is only named has no arguments to judge
	decision.Candidates = slices.SortedStableFunc(slices.Values(answer.Candidates), func(a, b route.Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return decision, nil
}

func (r ownRouter) call(ctx context.Context, request route.Request) (own.Answer, error) {
	bounded, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	ask := r.ask
	if r.function {
		ask = guarded(ask)
	}
	answer, err := ask(bounded, request)
	switch {
	case ctx.Err() != nil:
		return own.Answer{}, ctx.Err()
	case bounded.Err() != nil:
		if r.function { // the limiter gives up on the others, and they can be ended
			r.hung.Add(1)
		}
		return own.Answer{}, model.Failf(model.TimedOut, "the router gave no answer in %s", r.timeout)
	}
	r.hung.Store(0)
	return answer, err
}

// guarded survives a function's panic, and abandons one that is still running when its context ends.
func guarded(function own.Func) own.Func {
	return func(ctx context.Context, request route.Request) (own.Answer, error) {
		var answer own.Answer
		done := make(chan error, 1)
		go func() {
			err := errors.New("it ended its goroutine")
			defer func() {
				if reason := recover(); reason != nil {
					err = fmt.Errorf("it panicked: %v", reason)
				}
				done <- err
			}()
			answer, err = function(ctx, request)
		}()
		select {
		case <-ctx.Done():
			return own.Answer{}, ctx.Err()
		case err := <-done:
			if err != nil {
				return own.Answer{}, model.Failf(model.Transient, "the router: %v", err)
			}
			return answer, nil
		}
	}
}
