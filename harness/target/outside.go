package target

import (
	"context"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/skills"
)

// Route asks the target about one request, outside any run.
func (t *Target) Route(ctx context.Context, listings []skills.Listing, request route.Request) (route.Decision, error) {
	s, err := t.open(Options{Listings: listings})
	if err != nil {
		return route.Decision{}, err
	}
	return s.plain.Route(ctx, request)
}

// Tunable is a target that ranks, within its tiers, whose threshold can be changed for each request.
type Tunable struct{ session *session }

// NewTunable learns the listings, and embeds the requests if the target needs that.
func (t *Target) NewTunable(ctx context.Context, options Options, requests []route.Request) (*Tunable, error) {
	s, err := t.open(options)
	if err == nil && s.plain.vectors != nil {
		s.plain.vectors.Prepare(ctx, requests)
	}
	return &Tunable{s}, err
}

// Route decides as a run with this threshold would.
func (t *Tunable) Route(ctx context.Context, request route.Request, threshold float64) (route.Decision, error) {
	r := t.session.plain
	return r.tiers.Route(ctx, r.withBar(threshold), request)
}

// Threshold is the one that a run would use on the project's skills.
func (t *Tunable) Threshold(ctx context.Context) (float64, error) {
	if bar := t.session.Bar(); bar != 0 {
		return bar, nil
	}
	return t.session.plain.inner.(*route.Embeddings).DefaultBar(ctx)
}

// Close says where an embeddings model's vectors came from.
func (t *Tunable) Close() (usage Usage, err error) {
	err = t.session.Close(&usage)
	return usage, err
}

// Serve makes the target the router and the model of an engine that runs real tasks.
// A target that cannot be called matters only to a task that asks it.
func (t *Target) Serve(config *engine.Config, limiter *admission.Limiter) {
	listings := Listings(config.Library, t)
	connect := sync.OnceValues(func() (*session, error) {
		if err := t.CheckCallable(0); err != nil {
			return nil, err
		}
		return t.connected(Options{Limiter: limiter})
	})
	lazily := func(build func(*session) (*router, error)) lazyRouter {
		return sync.OnceValues(func() (*router, error) {
			s, err := connect()
			if err != nil {
				return nil, err
			}
			return build(s)
		})
	}
	config.Router = lazily(func(s *session) (*router, error) { return s.routerFor(listings) })
	config.Hidden = tiers.Hider(t.Tiers, listings)
	var own skillModels
	config.OwnModel = func(choice executor.ModelChoice) executor.Model {
		return lazyRouter(sync.OnceValues(func() (*router, error) {
			s, err := own.open(t, choice, Options{Limiter: limiter})
			if err != nil {
				return nil, err
			}
			return s.prompter, nil
		}))
	}
	if t.Prompts {
		config.Model = lazily(func(s *session) (*router, error) { return s.newPrompter() })
	}
}

// lazyRouter is made on first use, so that a task that is not routed learns no catalogue.
type lazyRouter func() (*router, error)

func (get lazyRouter) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	r, err := get()
	if err != nil {
		return route.Decision{}, err
	}
	return r.Route(ctx, request)
}

func (get lazyRouter) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	r, err := get()
	if err != nil {
		return "", failure.New(failure.Misconfigured, "%v", err)
	}
	return r.llm.Complete(ctx, prompt, private)
}
