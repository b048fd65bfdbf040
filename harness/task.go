package harness

import (
	"context"
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/stage"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// NewEngine returns an engine for real tasks, on the project's first language model if it has one.
// It runs the versions that are released to the audience. With stubbed set it reaches the declared
// stubs, and no real backend with side effects.
func NewEngine(p *project.Project, audience stage.Audience, stubbed bool) (e *engine.Engine, stop func(), err error) {
	var problems problem.List
	versions, err := p.LoadVersions()
	problems.Add(problem.Position{}, err)
	library, err := versions.Serve(versions.Stages, versions.Stages.Canaries(audience))
	problems.Add(problem.Position{}, err)
	models, err := p.Models()
	problems.Add(problem.Position{}, err)
	if len(problems) > 0 {
		return nil, nil, problems.Err()
	}
	config := p.EngineConfig(library)
	if err := useModel(&config, models); err != nil {
		return nil, nil, err
	}
	if config.Live = !stubbed; config.Live {
		return engine.New(config), func() {}, nil
	}
	stubs, err := p.LoadStubs(versions.Own.Catalogue)
	if err != nil {
		return nil, nil, err
	}
	stop, err = runner.StartStubs(stubs, &config)
	return engine.New(config), stop, err
}

func useModel(config *engine.Config, models []project.Model) error {
	listings := config.Library.Catalogue.Listings()
	i := slices.IndexFunc(models, func(m project.Model) bool { return !m.Builtin() })
	if i < 0 {
		config.Router = lazyBuiltin{listings}
		return nil
	}
	chosen := models[i]
	if err := chosen.CheckCallable(0); err != nil {
		config.Router, config.Model = unusable{err}, unusable{err}
		return nil //nolint:nilerr // it matters only to a task that asks the model
	}
	endpoint := route.Endpoint{Config: *chosen.Endpoint, Key: chosen.Key, Timeout: chosen.Limits.Timeout, Valve: admission.NewValve(chosen.Limits)}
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
type lazyBuiltin struct{ listings []skills.Listing }

func (b lazyBuiltin) Route(ctx context.Context, request string) (route.Decision, error) {
	return route.NewBuiltin(b.listings).Route(ctx, request)
}

type unusable struct{ why error }

func (u unusable) Route(context.Context, string) (route.Decision, error) {
	return route.Decision{}, u.why
}

func (u unusable) Complete(context.Context, string, bool) (string, *failure.Failure) {
	return "", failure.New(failure.Misconfigured, "%v", u.why)
}
