package target

import (
	"context"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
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

// Dial is a target that ranks, within its tiers, whose threshold can be changed for each request.
type Dial struct{ session *session }

// NewDial learns the listings, and embeds the requests if the target needs that.
func (t *Target) NewDial(ctx context.Context, options Options, requests []route.Request) (*Dial, error) {
	s, err := t.open(options)
	if err == nil && s.plain.vectors != nil {
		s.plain.vectors.Prepare(ctx, requests)
	}
	return &Dial{s}, err
}

// Route decides as a run with this threshold would.
func (d *Dial) Route(ctx context.Context, request route.Request, threshold float64) (route.Decision, error) {
	r := d.session.plain
	return r.tiers.Route(ctx, r.withBar(threshold), request)
}

// Close says where an embeddings model's vectors came from.
func (d *Dial) Close() (usage Usage, err error) {
	err = d.session.Close(&usage)
	return usage, err
}

// Serve makes the target the router and the model of an engine that runs real tasks.
// A target that cannot be called matters only to a task that asks it.
func (t *Target) Serve(config *engine.Config, limiter *admission.Limiter) {
	listings := Listings(config.Library, t)
	served := &servedTarget{ready: sync.OnceValues(func() (*session, error) {
		if err := t.CheckCallable(0); err != nil {
			return nil, err
		}
		return t.connected(Options{Limiter: limiter})
	})}
	served.router = served.lazily(func(s *session) (*router, error) { return s.routerFor(listings) })
	served.prompter = served.lazily(func(s *session) (*router, error) { return s.newPrompter() })
	config.Router, config.Hidden = served, tiers.Hider(t.Tiers, listings)
	if t.Prompts {
		config.Model = served
	}
}

// servedTarget learns the catalogue only if a task is routed.
type servedTarget struct {
	ready            func() (*session, error)
	router, prompter func() (*router, error)
}

func (t *servedTarget) lazily(build func(*session) (*router, error)) func() (*router, error) {
	return sync.OnceValues(func() (*router, error) {
		s, err := t.ready()
		if err != nil {
			return nil, err
		}
		return build(s)
	})
}

func (t *servedTarget) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	r, err := t.router()
	if err != nil {
		return route.Decision{}, err
	}
	return r.Route(ctx, request)
}

func (t *servedTarget) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	r, err := t.prompter()
	if err != nil {
		return "", failure.New(failure.Misconfigured, "%v", err)
	}
	return r.llm.Complete(ctx, prompt, private)
}
