package conformance

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

type object = map[string]any

// Parts of manifests.
const (
	Reads      = "auth: {scope: read_only}"
	Writes     = "auth: {scope: write}, side_effects: [sends]"
	Production = "auth: {scope: production}, side_effects: [deploys]"
	Retried    = "runtime: {retry_policy: safe_retry}"
)

// Project is a user's skills and workflows. Its skills note what they really receive.
type Project struct {
	Policy workflow.Policy
	Model  executor.Model

	Files
	functions map[string]executor.Func

	mu       sync.Mutex
	called   []string
	received map[string][]object
}

// NewProject has echo, send and deploy, which give their input, and broken, which fails. Its backoff is short.
func NewProject(dir string) *Project {
	p := &Project{Policy: workflow.DefaultPolicy(), Files: Files{Dir: dir}, functions: map[string]executor.Func{}, received: map[string][]object{}}
	p.Policy.Backoff = 20 * time.Millisecond
	return p.Skill("echo", Echo, Reads).Skill("send", Echo, Writes).Skill("deploy", Echo, Production).Skill("broken", Failing(failure.SkillError, -1), Reads)
}

// Echo gives its input.
func Echo(_ context.Context, input object) (any, error) { return input, nil }

// Failing fails so many times, or for ever if that is negative, and then gives its input.
func Failing(kind failure.Kind, times int) executor.Func {
	var mu sync.Mutex
	return func(_ context.Context, input object) (any, error) {
		mu.Lock()
		defer mu.Unlock()
		if times == 0 {
			return input, nil
		}
		times--
		return nil, &executor.FuncError{Kind: kind, Err: errors.New("no")}
	}
}

// Until gives its input once the channel is closed.
func Until(open <-chan struct{}) executor.Func {
	return func(ctx context.Context, input object) (any, error) {
		select {
		case <-open:
			return input, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Skill adds a function, with more keys for its manifest.
func (p *Project) Skill(name string, function executor.Func, keys ...string) *Project {
	p.functions[name] = func(ctx context.Context, input object) (any, error) {
		p.mu.Lock()
		p.called, p.received[name] = append(p.called, name), append(p.received[name], input)
		p.mu.Unlock()
		return function(ctx, input)
	}
	p.Manifest(name, append([]string{"executor: {function: " + name + "}"}, keys...)...)
	return p
}

// Workflow adds a file. Lines that start with a dash are its steps.
func (p *Project) Workflow(name string, lines ...string) *Project {
	p.WriteWorkflow(name, name, lines...)
	return p
}

// Calls names the skills that were called, in order.
func (p *Project) Calls() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.called)
}

// Received returns the input of each call to a skill.
func (p *Project) Received(skill string) []map[string]any {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.received[skill])
}

// Engine returns a new one, which shares no lock or breaker with another, as a process would have.
func (p *Project) Engine() *engine.Engine {
	return engine.New(engine.Config{Library: p.Library(p.Policy), Live: true, Functions: p.functions, Model: p.Model})
}

// On returns the verbs on a store, with a new engine.
func (p *Project) On(store durable.Store) *durable.Tasks {
	e := p.Engine()
	return &durable.Tasks{
		Store: store, Key: func(bool) (string, error) { return "a made-up key", nil },
		Engine: func(context.Context, durable.Setting) (*engine.Engine, error) { return e, nil },
	}
}

// Planner is a model that answers a first request with one plan, and a request to plan again with another.
type Planner struct{ First, Again string }

// Complete is executor.Model's.
func (p Planner) Complete(_ context.Context, prompt string, _ bool) (string, *failure.Failure) {
	if strings.Contains(prompt, "An earlier plan failed") {
		return p.Again, nil
	}
	return p.First, nil
}
