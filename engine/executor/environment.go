package executor

import (
	"context"
	"net/url"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// Environment is what executors get from outside the manifest.
type Environment struct {
	Vars map[string]string
	// Secret returns "" for a secret that is not set. It is asked at each call, and only for declared names.
	Secret func(name string) string
	// Stub, when set, receives every HTTP request in place of the real backend, and no secret is read.
	Stub      *url.URL
	Model     Model
	Functions map[string]Func
	// Private keeps replies out of exchanges and messages, for a skill with sensitive fields.
	Private bool
}

// SkillHeader names the calling skill in each request to a stub.
const SkillHeader = "X-Skilldrill-Skill"

// New returns the executor of a spec. What the environment lacks is a failure of each call.
// Workflows are run by the engine, which supplies their executor itself.
func New(spec *Spec, env Environment) Executor {
	switch spec.Kind {
	case HTTP:
		return httpExecutor{spec: spec, env: env}
	case Prompt:
		if env.Model == nil {
			return unusable{failure.New(failure.Misconfigured, "%s needs a language model, and none is set", spec.skill)}
		}
		return promptExecutor{spec: spec, env: env}
	case Transform:
		return transformExecutor{template: spec.transform, env: env}
	case Function:
		if function := env.Functions[spec.Function]; function != nil {
			return function
		}
		return unusable{failure.New(failure.Misconfigured, "%s needs the Go function %q, which this program does not register", spec.skill, spec.Function)}
	default:
		return unusable{failure.New(failure.Misconfigured, "%s is a %s, which only the engine can run", spec.skill, spec.Kind)}
	}
}

// unusable fails every call in the same way.
type unusable struct{ reason *failure.Failure }

func (u unusable) Execute(context.Context, Call) Result {
	own := *u.reason
	return Failed(&own)
}

// detail returns a clause that quotes data, to end a message, unless the data is private.
func (env Environment) detail(text string) string {
	if env.Private || text == "" {
		return ""
	}
	return ": " + text
}
