package engine

import (
	"context"
	"net/url"
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

// binding is how this engine reaches a skill. It is settled once, so that the backend that is
// logged is always the one that is called.
type binding struct {
	backend Backend
	// private keeps replies out of logs and caches, for a task that holds sensitive values.
	plain, private executor.Executor
	admissionKey   string
	perMinute      float64
}

// Executor returns what carries out one attempt of a skill, with no checks, approval, retry or timeout
// around it. Even so, only a Live engine reaches the real backend of a skill with side effects.
func (e *Engine) Executor(skill *workflow.Skill) executor.Executor { return e.bind(skill).plain }

// preparePrograms builds whatever a workflow may run, so that no step, group or composite skill is charged the time.
func (e *Engine) preparePrograms(ctx context.Context, definition *workflow.Workflow) {
	for i := range definition.Steps {
		switch skill := definition.Steps[i].Skill; {
		case skill == nil:
		case skill.Inner != nil:
			e.preparePrograms(ctx, skill.Inner)
		case skill.Executor.IsProgram():
			if program, ok := e.bind(skill).plain.(executor.Preparer); ok {
				program.Prepare(ctx)
			}
		}
	}
}

func (e *Engine) bind(skill *workflow.Skill) *binding {
	known, ok := e.bindings.Load(skill)
	if !ok {
		known, _ = e.bindings.LoadOrStore(skill, e.newBinding(skill))
	}
	return known.(*binding)
}

func (e *Engine) newBinding(skill *workflow.Skill) *binding {
	var stub *url.URL
	singledOut := slices.Contains(e.LiveSkills, skill.Name)
	if e.Stub != nil && !singledOut && skill.Executor != nil && skill.Executor.Remote() {
		stub = e.Stub(skill.Name)
	}
	b := &binding{backend: backendOf(skill, stub), admissionKey: skill.Name}
	if skill.Version != "" {
		b.admissionKey += "@" + skill.Version
	}
	switch {
	case skill.Manifest != nil && skill.Manifest.Unsupported != "":
		b.plain = refusal(skill.Name + " cannot be executed: " + skill.Manifest.Unsupported)
	case skill.Inner != nil:
		b.plain = composite{engine: e, skill: skill}
	case skill.Executor == nil:
		b.plain = refusal(skill.Name + " has no executor")
	case b.backend.real() && skill.Writes() && !e.Live && !singledOut:
		b.plain = refusal(skill.Name + " has side effects and no stub; stub it, or reach its real backend with --live")
	default:
		env := executor.Environment{Vars: e.Vars, Secret: e.Secret, Stub: stub, Model: e.Model, Functions: e.Functions, Private: true}
		env.Programs, env.MCP, env.Unconfined, env.Privacy = e.Programs, e.MCP, e.Unconfined, e.Privacy
		env.Credentials = e.Credentials
		if choice := skill.Executor.ModelChoice(); choice != nil && e.OwnModel != nil {
			env.Model = e.OwnModel(*choice)
		}
		b.private = executor.New(skill.Executor, env)
		env.Private = skill.Input.HasSensitive() || skill.Output.HasSensitive()
		if b.plain = executor.New(skill.Executor, env); b.backend.real() {
			b.perMinute = skill.Manifest.Runtime.PerMinute
		}
		return b
	}
	b.private = b.plain
	return b
}

func backendOf(skill *workflow.Skill, stub *url.URL) Backend {
	switch {
	case skill.Executor == nil, skill.Inner != nil, skill.Executor.Kind == executor.Transform:
		return NoBackend
	case skill.AsksModel():
		return ModelBackend
	case stub != nil:
		return StubBackend
	case skill.Executor.Remote():
		return RemoteBackend
	default:
		return LocalBackend
	}
}

// refusal fails every call, and sends nothing.
type refusal string

func (r refusal) Execute(context.Context, executor.Call) executor.Result {
	return executor.Failed(failure.New(failure.Misconfigured, "%s", string(r)))
}
