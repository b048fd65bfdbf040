package executor

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/expr"
)

// Environment is what executors get from outside the manifest.
type Environment struct {
	Vars map[string]string
	// Secret returns "" for a secret that is not set. It is asked at each call, and only for declared
	// names, which include the variables that a program has passed on to it.
	Secret func(name string) string
	// Credentials, when set, renews a secret that a real backend refuses.
	Credentials *Credentials
	// Stub, when set, receives every HTTP request in place of the real backend, and no secret is read.
	// It is the only port that is open to a confined program.
	Stub *url.URL
	// StubAsProxy names the stub as a program's HTTP proxy, so that requests for other addresses reach it too.
	StubAsProxy bool
	// Transport carries the requests of HTTP and MCP skills. Nil uses the connections that all skills share.
	Transport *http.Transport
	Model     Model
	Functions map[string]Func
	// Programs is shared by the executors of one run. Nil gives the executor its own.
	Programs *Programs
	// MCP is shared by the executors of one run, and closed by its owner. MCP skills need it.
	MCP *MCPServers
	// Unconfined turns the sandbox off.
	Unconfined bool
	// Disposable confines every program, whatever its scope, and has it write only to copies of its files.
	Disposable bool
	Privacy    Privacy
	// Private keeps replies out of exchanges and messages, for a skill with sensitive fields.
	Private bool
}

// SkillHeader names the calling skill in each request to a stub.
const SkillHeader = "X-Skilldrill-Skill"

// New returns the executor of a spec. What the environment lacks is a failure of each call.
// Workflows are run by the engine, which supplies their executor itself.
func New(spec *Spec, env Environment) Executor {
	if spec.unsupported != "" {
		return unusable{failure.New(failure.Misconfigured, "%s cannot be executed: %s", spec.skill, spec.unsupported)}
	}
	names := env.Credentials.renewable(spec, env.MCP)
	if len(names) == 0 || env.Stub != nil || env.Disposable {
		return ofKind(spec, env)
	}
	given := env
	env.Secret = func(name string) string { return cmp.Or(given.Credentials.value(name), given.secret(name)) }
	return refreshing{ofKind(spec, env), env.Credentials, names, spec.IsProgram()}
}

func ofKind(spec *Spec, env Environment) Executor {
	switch spec.Kind {
	case HTTP:
		return httpExecutor{spec: spec, env: env}
	case Command, Python:
		env.Programs = cmp.Or(env.Programs, &Programs{})
		return commandExecutor{spec: spec, env: env}
	case MCP:
		if env.MCP == nil {
			return unusable{failure.New(failure.Misconfigured, "%s needs an MCP server, and this program keeps none", spec.skill)}
		}
		return mcpExecutor{spec: spec, env: env}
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

// detail returns a clause to end a message, which quotes data or says why it does not.
func (env Environment) detail(text string) string {
	switch {
	case text == "":
		return ""
	case env.Private:
		return "; the details are withheld because of sensitive fields"
	default:
		return ": " + text
	}
}

// loggable returns what an exchange may keep of some data.
func (env Environment) loggable(text string) string {
	if env.Private {
		return ""
	}
	return text
}

// scope gathers what an executor's templates may read, and notes the secrets.
func (env Environment) scope(declared *Spec, call Call, noted *secrets) (expr.Scope, *failure.Failure) {
	noted.noteCall(call)
	vars, secrets := map[string]any{}, map[string]any{}
	var unset []string
	for _, name := range declared.vars {
		value, ok := env.Vars[name]
		if !ok && env.Stub != nil {
			value = "stub-" + name
		} else if !ok {
			unset = append(unset, varsName+"."+name)
		}
		vars[name] = value
	}
	for _, name := range declared.secrets {
		if env.Stub != nil {
			secrets[name] = "dummy-" + name
			continue
		}
		value := env.secret(name)
		if value == "" {
			unset = append(unset, secretName+"."+name)
		}
		secrets[name] = value
		noted.addCredential(value)
	}
	if len(unset) > 0 {
		return nil, failure.New(failure.Misconfigured, "%s needs what is not set: %s", declared.skill, strings.Join(unset, ", "))
	}
	return scopeOf(map[string]any{inputName: call.Input, varsName: vars, secretName: secrets}), nil
}

func (env Environment) secret(name string) string {
	if env.Secret == nil {
		return ""
	}
	return env.Secret(name)
}
