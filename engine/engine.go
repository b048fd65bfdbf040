// Package engine runs one request: it plans, executes and checks. It knows nothing of testing.
//
// The rules are the reducer's, in package task. This package performs its commands, and drives it in memory.
package engine

import (
	"cmp"
	"net/url"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

// Config is what tasks share.
type Config struct {
	Library *workflow.Library
	Vars    map[string]string
	Secret  func(name string) string
	// Credentials renews secrets that have expired; nil renews none.
	Credentials *executor.Credentials
	Functions   map[string]executor.Func
	Model       executor.Model // for prompts and plans; nil when there is none
	Router      route.Router   // nil when there is none
	// OwnModel returns the model that a prompt skill asks for, or nil. When it is nil itself, Model answers them all.
	OwnModel func(executor.ModelChoice) executor.Model
	// Hidden names the skills that no plan may use for a user. Nil hides none.
	Hidden func(route.Context) []string
	// Stub returns the address that stands in for a skill's backend, or nil. It is asked once a skill.
	Stub func(skill string) *url.URL
	// Live lets a skill with side effects reach its real backend. Without it, only a stub.
	Live bool
	// LiveSkills reach their real backends even so, stub or no stub.
	LiveSkills []string
	// Unconfined runs every program outside the sandbox, whatever its scope.
	Unconfined bool
	Privacy    executor.Privacy
	// MCP keeps the servers of MCP skills. Engines may share it, and its owner closes it.
	MCP *executor.MCPServers
	// Programs finds and builds the programs of skills. Engines may share it; nil makes a new one.
	Programs *executor.Programs
	// Admission admits calls; engines that share backends share one. Nil makes a new one.
	Admission *admission.Controller
}

// Engine starts tasks. It is safe for concurrent use.
type Engine struct {
	Config
	vars     map[string]any
	bindings sync.Map // *workflow.Skill to *binding
}

// New returns an engine.
func New(config Config) *Engine {
	config.Admission = cmp.Or(config.Admission, admission.NewController(time.Now))
	config.Programs = cmp.Or(config.Programs, &executor.Programs{})
	if config.Secret == nil {
		config.Secret = func(string) string { return "" }
	}
	e := &Engine{Config: config, vars: map[string]any{}}
	for name, value := range config.Vars {
		e.vars[name] = value
	}
	return e
}
