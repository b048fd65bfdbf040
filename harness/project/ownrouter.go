package project

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const commandPrefix = "command:"

// OwnRouter is the part of a model's entry that makes it the user's own router.
type OwnRouter struct {
	Command   *document.Node `json:"command"`
	URL       string         `json:"url"`
	KeepAlive bool           `json:"keep_alive"`
	Env       []string       `json:"env"`
	Files     []string       `json:"files"`
}

func (r OwnRouter) named() bool { return r.Command != nil || r.URL != "" }

// SpellsRouter reports whether a model's name is itself a command or an address.
func SpellsRouter(name string) bool {
	return slices.ContainsFunc([]string{commandPrefix, "http://", "https://"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (p *Project) ownRouter(name string, entry modelEntry, problems *problem.List) Model {
	subject := "model " + name
	if line, isCommand := strings.CutPrefix(name, commandPrefix); !entry.named() && isCommand {
		entry.Command = &document.Node{Kind: document.String, Text: line}
	} else if !entry.named() {
		entry.URL, subject = name, "--model" // it may hold a secret
	}
	complain := func(format string, args ...any) {
		problems.Addf(entry.At, "%s: %s", subject, fmt.Sprintf(format, args...))
	}
	m := Model{Model: record.Model{Name: name, Prices: entry.Prices}, at: entry.At, Limits: p.limitsOf(entry), KeyEnv: entry.APIKeyEnv}
	m.Limits.Concurrency = cmp.Or(m.Limits.Concurrency, 1) // nothing says that it is safe to call side by side
	if p.keyIsForRouter(&record.Router{URL: entry.URL}) {
		m.KeyEnv = p.flags.APIKeyEnv
	}
	m.Key, m.keyRequired = strings.TrimSpace(p.getenv(m.KeyEnv)), m.KeyEnv != ""
	m.checkShared(entry, complain)
	if entry.Model+entry.BaseURL+string(entry.API)+entry.APIVersion+entry.SystemPrompt != "" || entry.Settings != nil || entry.Offer != nil || entry.Budget != nil {
		complain("a router with a command or url takes no model, base_url, api, api_version, system_prompt, settings, offer or listing_budget")
	}
	var router own.Router
	if entry.URL != "" {
		checkRouterURL(entry.OwnRouter, complain)
		m.Router, router = &record.Router{Kind: record.HTTPRouter, URL: entry.URL}, own.NewHTTP(entry.URL, m.Key)
	} else {
		command := p.commandOf(entry, complain)
		m.Router, router = &record.Router{Kind: record.CommandRouter, Command: command.Words}, command
		m.unstartable = p.findProgram(command.Words)
	}
	var err error
	if m.Router.Files, err = p.hashRouterFiles(m.Router.Command, entry.Files); err != nil {
		complain("files: %v", err)
	}
	m.Route = p.routers.share(name, router).Route
	return m
}

// keyIsForRouter reports whether --api-key-env can only be meant for this router's URL.
func (p *Project) keyIsForRouter(router *record.Router) bool {
	alone := len(p.DefaultModels) == 1 || len(p.DefaultModels) == 0 && len(p.entries) == 1
	return alone && p.flags.APIKeyEnv != "" && router != nil && router.URL != ""
}

func checkRouterURL(entry OwnRouter, complain func(string, ...any)) {
	switch address, err := url.Parse(entry.URL); {
	case entry.Command != nil || entry.KeepAlive || entry.Env != nil:
		complain("a router with a url takes no command, keep_alive or env")
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		complain("the url must look like http://127.0.0.1:8000/route")
	case address.User != nil || address.RawQuery != "":
		complain("the url may hold no password or query, since records store it; use api_key_env")
	}
}

func (p *Project) commandOf(entry modelEntry, complain func(string, ...any)) *own.Command {
	command := &own.Command{Dir: p.Dir, KeepAlive: entry.KeepAlive}
	var err error
	if entry.Command.Kind == document.String {
		command.Words, err = executor.SplitWords(entry.Command.Text)
	} else {
		err = document.Decode(entry.Command, &command.Words).Err()
	}
	if err != nil {
		complain("command: %v", err)
	} else if len(command.Words) == 0 {
		complain("the command is empty")
	}
	for _, name := range slices.Concat(strings.Fields(plainVariables), entry.Env, []string{entry.APIKeyEnv}) {
		if value := p.getenv(name); value != "" {
			if command.Env = append(command.Env, name+"="+value); !IsPlainVariable(name) {
				command.Secrets = append(command.Secrets, strings.TrimSpace(value))
			}
		}
	}
	if slices.ContainsFunc(entry.Env, func(name string) bool { return !variableName.MatchString(name) }) {
		complain("env takes the names of environment variables, not their values")
	}
	command.Env = append(command.Env, "PYTHONUNBUFFERED=1", "PYTHONUTF8=1") // or a printed line would wait in a buffer
	return command
}

func (p *Project) findProgram(words []string) error {
	if len(words) == 0 {
		return nil
	}
	program := words[0]
	if filepath.Base(program) != program {
		program, _ = filepath.Abs(p.resolve(program))
	}
	_, err := exec.LookPath(program)
	return err
}

// reachRouter asks a stored run's router only if the project names the same one, so that a record cannot run a command of its own.
func (p *Project) reachRouter(stored record.Model) Model {
	if entry := p.entries[stored.Name]; entry.named() || SpellsRouter(stored.Name) && slices.Contains(p.DefaultModels, stored.Name) {
		var problems problem.List
		if m := p.ownRouter(stored.Name, entry, &problems); len(problems) == 0 && reflect.DeepEqual(m.Router, stored.Router) {
			return m
		}
	}
	m := Model{Model: stored, Limits: p.limitsOf(modelEntry{})}
	m.Route = func(context.Context, route.Request) (own.Answer, error) {
		return own.Answer{}, &model.Failure{Kind: model.Misconfigured, Message: "the project file does not name this router as the shards ran it, so it is not asked"}
	}
	return m
}

// routers are those that a project has named, so that it can end them.
type routers struct {
	mu     sync.Mutex
	byName map[string]own.Router
}

func (r *routers) share(name string, router own.Router) own.Router {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byName[name] == nil {
		r.byName[name] = router
	}
	return r.byName[name]
}

func (r *routers) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, router := range r.byName {
		router.Close()
	}
}
