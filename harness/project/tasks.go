package project

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Tasks are the project's defaults for steps.
type Tasks struct {
	Timeout    skills.Seconds `json:"timeout_seconds"`
	MaxRetries *int           `json:"max_retries"`
	Backoff    skills.Seconds `json:"backoff_seconds"`
	SmokeTest  bool           `json:"smoke_test"`
	Store      string         `json:"store"` // the SQLite file
	Temporal   Temporal       `json:"temporal"`
	// Refresh holds, for a secret, the command that prints a new value for it.
	Refresh map[string][]string `json:"refresh"`
}

// Sandbox is written as on or off.
type Sandbox struct{ Off bool }

// UnmarshalText also takes false and true, which is how some tools rewrite off and on.
func (s *Sandbox) UnmarshalText(text []byte) error {
	off, known := map[string]bool{"on": false, "true": false, "off": true, "false": true}[strings.ToLower(string(text))]
	if !known {
		return fmt.Errorf("%q is neither on nor off", text)
	}
	s.Off = off
	return nil
}

func (t Tasks) policy() workflow.Policy {
	policy := workflow.DefaultPolicy()
	return workflow.Policy{
		Timeout: cmp.Or(time.Duration(t.Timeout), policy.Timeout),
		Retries: *cmp.Or(t.MaxRetries, &policy.Retries),
		Backoff: cmp.Or(time.Duration(t.Backoff), policy.Backoff),
	}
}

// checkTasks also settles the environment. With several and none chosen there is none, so that
// production is never reached by accident.
func (p *Project) checkTasks(problems *problem.List) {
	p.Tasks.Store = cmp.Or(p.flags.Tasks.Store, p.resolve(p.Tasks.Store))
	p.checkTemporal(problems)
	p.checkRefresh(problems)
	names := slices.Sorted(maps.Keys(p.environments))
	switch _, known := p.environments[p.Environment]; {
	case p.Environment != "" && !known:
		problems.Addf(p.at("default_environment", p.flags.Environment != ""), "unknown environment %q%s", p.Environment, problem.Suggest(p.Environment, names))
	case p.Environment == "" && slices.Contains(names, "default"):
		p.Environment = "default"
	case p.Environment == "" && len(names) == 1:
		p.Environment = names[0]
	}
	if retries := p.Tasks.MaxRetries; retries != nil && (*retries < 0 || *retries > workflow.MostRetries) {
		problems.Addf(p.at("tasks", false), "max_retries must be from 0 to %d", workflow.MostRetries)
	}
}

// checkRefresh reads the commands that renew secrets.
func (p *Project) checkRefresh(problems *problem.List) {
	p.credentials = &executor.Credentials{Commands: map[string][]string{}, Dir: p.Dir, Now: time.Now}
	for _, name := range slices.Sorted(maps.Keys(p.Tasks.Refresh)) {
		command, err := p.Tasks.Refresh[name], error(nil)
		if len(command) == 1 {
			command, err = executor.SplitWords(command[0])
		}
		switch at := p.at("tasks", false); {
		case err != nil:
			problems.Addf(at, "refresh: %s: %v", name, err)
		case len(command) == 0 || command[0] == "":
			problems.Addf(at, "refresh: %s needs a command that prints its new value", name)
		case slices.Contains(p.PlainEnv, name):
			problems.Addf(at, "refresh: %s is a credential, so it cannot be under plain_env", name)
		default:
			p.credentials.Commands[name] = command
		}
	}
}

// EngineConfig is the project's part of an engine: no model, no stubs, and not live.
func (p *Project) EngineConfig(library *workflow.Library) engine.Config {
	store := p.TaskStore()
	private := []string{p.Store().Dir, store, store + "-wal", store + "-shm"}
	if key, err := TaskKeyFile(); err == nil {
		private = append(private, key)
	}
	return engine.Config{
		Library: library, Vars: p.environments[p.Environment], Secret: p.getenv, MCP: p.servers,
		Credentials: p.credentials,
		Unconfined:  p.Sandbox.Off, Privacy: executor.Privacy{PlainVariables: p.PlainEnv, Project: p.Dir, Files: private},
	}
}

// TaskStore is the path of the SQLite file of tasks.
func (p *Project) TaskStore() string {
	return cmp.Or(p.Tasks.Store, filepath.Join(p.Store().Dir, "tasks.db"))
}

// TaskKeyFile is the path of the user's key for encrypted tasks.
func TaskKeyFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "skilldrill", "task.key"), err
}

// LoadStubs reads the declared stubs.
func (p *Project) LoadStubs(catalogue *skills.Catalogue) (*stub.Stubs, error) {
	paths := p.Stubs
	if len(paths) == 0 && len(p.flags.Skills) == 0 {
		paths = existing(p.Dir, "stubs", "stubs.yaml", "stubs.yml")
	}
	stubs, err := stub.Load(paths...)
	if err != nil {
		return nil, err
	}
	var problems problem.List
	for name, at := range stubs.Skills() {
		if catalogue.Find(name) == nil {
			hint := problem.Suggest(name, catalogue.Names())
			problems.Add(at, problem.NewUnknownSkill(at, name, "the stub is for no skill: %q%s", name, hint))
		}
	}
	return stubs, problems.Err()
}
