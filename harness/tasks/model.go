package tasks

import (
	"context"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/runner"
)

// modelOf returns the project's first language model or own router, or else its first model.
func modelOf(p *project.Project) (project.Model, error) {
	models, err := p.Models()
	if err != nil {
		return project.Model{}, err
	}
	return models[max(slices.IndexFunc(models, func(m project.Model) bool { return m.Chats() || m.Router != nil }), 0)], nil
}

func useModel(config *engine.Config, chosen project.Model, valve *admission.Valve) error {
	listings, _ := project.ListingsFor(config.Library, chosen)
	config.Hidden = tiers.Hider(chosen.Tiers, listings)
	if err := chosen.CheckCallable(0); err != nil {
		config.Router, config.Model = unusable{err}, unusable{err}
		return nil //nolint:nilerr // it matters only to a task that asks the model
	}
	access := runner.AccessTo(chosen)
	access.Valve = valve
	config.Router = lazyRouter(sync.OnceValues(func() (route.Router, error) { return runner.NewRouter(chosen.Model, listings, access) }))
	if !chosen.Chats() {
		return nil
	}
	endpoint := route.Endpoint{Config: *chosen.Endpoint, Key: chosen.Key, Timeout: chosen.Limits.Timeout, Valve: valve}
	endpoint.Config.SystemPrompt = ""
	prompter, err := route.NewLLM(endpoint, nil)
	config.Model = prompter
	return err
}

// lazyRouter learns the catalogue only if a task is routed.
type lazyRouter func() (route.Router, error)

func (l lazyRouter) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	router, err := l()
	if err != nil {
		return route.Decision{}, err
	}
	return router.Route(ctx, request)
}

type unusable struct{ why error }

func (u unusable) Route(context.Context, route.Request) (route.Decision, error) {
	return route.Decision{}, u.why
}

func (u unusable) Complete(context.Context, string, bool) (string, *failure.Failure) {
	return "", failure.New(failure.Misconfigured, "%v", u.why)
}
