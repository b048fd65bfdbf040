package target

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/secret"
)

func (c *Config) commandOf(t *Target, entry Entry, problems *problem.List) *own.Command {
	command := &own.Command{Dir: c.Dir, KeepAlive: entry.KeepAlive}
	var err error
	if entry.Command.Kind == document.String {
		command.Words, err = executor.SplitWords(entry.Command.Text)
	} else {
		err = document.Decode(entry.Command, &command.Words).Err()
	}
	if err != nil {
		t.complain(problems, "command: %v", err)
	} else if len(command.Words) == 0 {
		t.complain(problems, "the command is empty")
	}
	for _, name := range slices.Concat(secret.MachineVariables(), entry.Env, []string{entry.APIKeyEnv}) {
		value := c.Getenv(name)
		if value == "" {
			continue
		}
		command.Env = append(command.Env, name+"="+value)
		if !secret.IsMachineVariable(name) {
			command.Secrets = append(command.Secrets, strings.TrimSpace(value))
		}
	}
	if slices.ContainsFunc(entry.Env, func(name string) bool { return !variableName().MatchString(name) }) {
		t.complain(problems, "env takes the names of environment variables, not their values")
	}
	command.Env = append(command.Env, "PYTHONUNBUFFERED=1", "PYTHONUTF8=1") // or a printed line would wait in a buffer
	return command
}

func (c *Config) findProgram(words []string) error {
	if len(words) == 0 {
		return nil
	}
	program := words[0]
	if filepath.Base(program) != program {
		program, _ = filepath.Abs(c.Resolve(program))
	}
	_, err := exec.LookPath(program)
	return err
}

// Processes are the routers that a project has started, so that each starts once and all can be ended.
type Processes struct {
	mu     sync.Mutex
	byName map[string]own.Router
}

func (p *Processes) share(name string, router own.Router) own.Router {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byName == nil {
		p.byName = map[string]own.Router{}
	}
	if p.byName[name] == nil {
		p.byName[name] = router
	}
	return p.byName[name]
}

// Close ends them all.
func (p *Processes) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, router := range p.byName {
		router.Close()
	}
}

// IsVariableName tells the name of an environment variable from a key that was pasted in its place.
func IsVariableName(name string) bool { return variableName().MatchString(name) }
