package tasks

import (
	"context"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/project"
)

// modelOf returns the project's first language model, or else builtin.
func modelOf(p *project.Project) (project.Model, error) {
	models, err := p.Models()
	if err != nil {
		return project.Model{}, err
	}
	return models[max(slices.IndexFunc(models, func(m project.Model) bool { return m.Endpoint != nil }), 0)], nil
}

func useModel(config *engine.Config, chosen project.Model, valve *admission.Valve) error {
	listings := config.Library.Catalogue.Listings()
	if chosen.Endpoint == nil {
		config.Router = lazyBuiltin(sync.OnceValue(func() route.Router { return route.NewBuiltin(listings) }))
		return nil
	}
	if err := chosen.CheckCallable(0); err != nil {
		config.Router, config.Model = unusable{err}, unusable{err}
		return nil //nolint:nilerr // it matters only to a task that asks the model
	}
	endpoint := route.Endpoint{Config: *chosen.Endpoint, Key: chosen.Key, Timeout: chosen.Limits.Timeout, Valve: valve}
	router, err := route.NewLLM(endpoint, listings)
	if err != nil {
		return err
	}
	endpoint.Config.SystemPrompt = ""
	prompter, err := route.NewLLM(endpoint, nil)
	config.Router, config.Model = router, prompter
	return err
}

// lazyBuiltin learns the catalogue only if a task is routed.
type lazyBuiltin func() route.Router

func (b lazyBuiltin) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	return b().Route(ctx, request)
}

type unusable struct{ why error }

func (u unusable) Route(context.Context, route.Request) (route.Decision, error) {
	return route.Decision{}, u.why
}

func (u unusable) Complete(context.Context, string, bool) (string, *failure.Failure) {
	return "", failure.New(failure.Misconfigured, "%v", u.why)
}
