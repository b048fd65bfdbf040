package target

import (
	"cmp"
	"context"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

const commandPrefix = "command:"

// ownKind is the user's own router. Like a language model, it may answer differently each time.
func ownKind() kind {
	return kind{
		name:   "router",
		traits: Traits{Noisy: true},
		claims: func(name string, entry Entry) bool {
			return name != route.BuiltinName && entry.named() || entry.At.Path == "" && SpellsRouter(name)
		},
		define: defineOwnRouter,
	}
}

// Router says how a user's own router is reached.
type Router struct {
	Kind    string   `json:"kind"` // command, http, or function for one in the Go program that runs the cases
	Command []string `json:"command,omitempty"`
	URL     string   `json:"url,omitempty"`
	Files   string   `json:"files,omitempty"` // a hash of its code
}

const functionRouter = "function"

func (r *Router) String() string {
	if r == nil {
		return "a model"
	}
	return cmp.Or(r.URL, phrase.Command(r.Command...), r.Kind)
}

// OwnRouter is the part of an entry that makes it the user's own router.
type OwnRouter struct {
	Command   *document.Node `json:"command"`
	URL       string         `json:"url"`
	KeepAlive bool           `json:"keep_alive"`
	Env       []string       `json:"env"`
	Files     []string       `json:"files"`
}

func (r OwnRouter) named() bool { return r.Command != nil || r.URL != "" }

// SpellsRouter reports whether a target's name is itself a command or an address.
func SpellsRouter(name string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.ContainsFunc([]string{commandPrefix, agentPrefix, "http://", "https://"}, starts)
}

// Function returns a target for a router in the calling Go program.
func (c *Config) Function(name string, function own.Func) *Target {
	t := ownKind().target(name)
	t.Router, t.limits = &Router{Kind: functionRouter}, c.limits(Entry{})
	t.useOwn(function)
	return t
}

func (t *Target) useOwn(ask own.Func) {
	t.Workers = cmp.Or(t.limits.Concurrency, 1) // nothing says that it is safe to call side by side
	t.connect = func(s *session) (routerMaker, error) {
		shared := &ownCaller{ask: ask, function: s.Router.Kind == functionRouter, timeout: s.limits.Timeout, limiter: s.limiter(), meter: s.meter()}
		return func(listings []skills.Listing) (*router, error) {
			return &router{inner: ownRouter{shared, route.Offered(listings)}}, nil
		}, nil
	}
}

func defineOwnRouter(c *Config, t *Target, entry Entry, problems *problem.List) {
	if line, isCommand := strings.CutPrefix(t.Name, commandPrefix); !entry.named() && isCommand {
		entry.Command = &document.Node{Kind: document.String, Text: line}
	} else if !entry.named() {
		entry.URL = t.Name
	}
	t.Prices, t.Variables = entry.Prices, slices.Clone(entry.Env)
	t.limits.Concurrency = cmp.Or(t.limits.Concurrency, 1)
	variable := entry.APIKeyEnv
	if alone := len(c.Names) == 1 || len(c.Names) == 0 && len(c.Entries) == 1; alone && entry.URL != "" {
		variable = cmp.Or(c.Flags.APIKeyEnv, variable) // the flag can be meant for nothing else
	}
	t.key = c.keyIn(variable, variable != "")
	t.checkCalls(entry, problems)
	texts := entry.Model + entry.BaseURL + string(entry.API) + entry.APIVersion + entry.SystemPrompt
	if texts != "" || entry.Settings != nil || entry.Offer != nil || entry.Budget != nil {
		t.complain(problems, "a router with a command or url takes no model, base_url, api, api_version, "+
			"system_prompt, settings, offer or listing_budget")
	}
	var process own.Router
	if entry.URL != "" {
		t.checkRouterURL(entry.OwnRouter, problems)
		t.Router, process = &Router{Kind: "http", URL: entry.URL}, own.NewHTTP(entry.URL, t.key.value)
	} else {
		command := c.commandOf(t, entry, problems)
		t.Router, process = &Router{Kind: "command", Command: command.Words}, command
		t.missing = c.findProgram(command.Words)
	}
	var err error
	if t.Router.Files, err = c.hashRouterFiles(t.Router.Command, entry.Files); err != nil {
		t.complain(problems, "files: %v", err)
	}
	t.useOwn(c.Processes.share(t.Name, process).Route)
}

func (t *Target) checkRouterURL(entry OwnRouter, problems *problem.List) {
	switch address, err := url.Parse(entry.URL); {
	case entry.Command != nil || entry.KeepAlive || entry.Env != nil:
		t.complain(problems, "a router with a url takes no command, keep_alive or env")
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		t.complain(problems, "the url must look like http://127.0.0.1:8000/route")
	case address.User != nil || address.RawQuery != "":
		t.complain(problems, "the url may hold no password or query, since records store it; use api_key_env")
	}
}

// reachRouter asks a stored run's router only if the project names the same one,
// so that a record cannot run a command of its own.
func (c *Config) reachRouter(stored Definition) *Target {
	if stored.Router.Kind == functionRouter {
		return unreachable("this is a custom router, which only the program that defines it can ask")
	}
	if c.Entries[stored.Name].named() || SpellsRouter(stored.Name) && slices.Contains(c.Names, stored.Name) {
		var problems problem.List
		if t := c.define(ownKind(), stored.Name, &problems); len(problems) == 0 && reflect.DeepEqual(t.Router, stored.Router) {
			return t
		}
	}
	return c.Function(stored.Name, func(context.Context, route.Request) (own.Answer, error) {
		return own.Answer{}, model.Failf(model.Misconfigured, "the project file does not name this router as the shards ran it, so it is not asked")
	})
}
