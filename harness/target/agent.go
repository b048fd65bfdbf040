package target

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

const (
	agentPrefix = "agent:"
	// defaultLookTurns is how many replies a routing trial waits for a choice, since an agent may look around first.
	defaultLookTurns = 4
	mostTurns        = 200
)

// Agent says which program stands between a case and the model.
type Agent struct {
	Host      hosts.Name `json:"host,omitempty"`
	Command   []string   `json:"command,omitempty"`
	Files     string     `json:"files,omitempty"` // a hash of the command's code
	LookTurns int        `json:"look_turns"`
	SignIn    bool       `json:"sign_in,omitempty"` // the host runs on its user's sign-in, with no gateway
}

func (a *Agent) String() string {
	if a == nil {
		return "none"
	}
	if a.SignIn {
		return fmt.Sprintf("%s on its own sign-in, choosing within %d turns", a.Host, a.LookTurns)
	}
	return fmt.Sprintf("%s, choosing within %d turns", cmp.Or(string(a.Host), phrase.Command(a.Command...)), a.LookTurns)
}

// AgentEntry is the part of an entry that makes it an agent.
type AgentEntry struct {
	Host      hosts.Name     `json:"host"`
	Agent     *document.Node `json:"agent"`
	LookTurns int            `json:"look_turns"`
	SignIn    bool           `json:"sign_in"`
}

// spelt reads what a name such as claude-code:MODEL or agent:COMMAND says into an entry that does not say it.
func (e Entry) spelt(name string) Entry {
	host, id, _ := strings.Cut(name, ":")
	_, isHost := hosts.Find(hosts.Name(host))
	switch command, isCommand := strings.CutPrefix(name, agentPrefix); {
	case e.isAgent() || e.named():
	case isCommand:
		e.Agent = &document.Node{Kind: document.String, Text: command}
	case isHost && (id != "" || e.At.Path == ""): // an entry may simply be called codex
		e.Host, e.Model = hosts.Name(host), cmp.Or(e.Model, id)
	}
	return e
}

func (e Entry) isAgent() bool { return e.Host != "" || e.Agent != nil }

// agentKind is a coding host, or the user's own agent, with its model behind a gateway.
func agentKind() kind {
	return kind{
		name: "agent", traits: Traits{Noisy: true},
		claims: func(name string, entry Entry) bool { return entry.spelt(name).isAgent() },
		define: defineAgent,
	}
}

func defineAgent(c *Config, t *Target, entry Entry, problems *problem.List) {
	entry = entry.spelt(t.Name)
	t.Agent = &Agent{Host: entry.Host, LookTurns: cmp.Or(entry.LookTurns, defaultLookTurns)}
	if entry.LookTurns < 0 || entry.LookTurns > mostTurns {
		t.complain(problems, "look_turns must be from 1 to %d, not %d", mostTurns, entry.LookTurns)
	}
	if entry.named() || entry.KeepAlive || entry.Host != "" && entry.Agent != nil || entry.Settings != nil || entry.Offer != nil ||
		entry.Budget != nil || entry.Tiers != nil || entry.SystemPrompt+entry.APIVersion != "" {
		t.complain(problems, "an agent makes its own requests, so beside its host or agent it takes no command, url, "+
			"keep_alive, settings, offer, listing_budget, tiers, system_prompt or api_version")
	}
	launcher := &launcher{upstreams: map[gateway.Maker]gateway.Upstream{}}
	makers := []gateway.Maker{gateway.OpenAI, gateway.Anthropic, gateway.Gemini}
	if entry.Host != "" {
		makers = []gateway.Maker{c.useHost(t, entry, launcher, problems)}
	} else {
		c.useCommand(t, entry, launcher, problems)
		// The entry's api says whose its key and prices are.
		named := slices.Index(makers, gateway.Maker(strings.TrimSuffix(providers.For(entry.api(), "").Prefix, ":")))
		makers[0], makers[named] = makers[named], makers[0]
	}
	if entry.SignIn || c.Flags.SignIn {
		c.useSignIn(t, entry, launcher, problems)
		return
	}
	for i, maker := range slices.Backward(makers) { // the first is the one that the record names
		c.addUpstream(t, entry, maker, i == 0, launcher, problems)
	}
	if entry.Host == "" && c.Flags.APIKeyEnv+entry.APIKeyEnv == "" {
		t.key.required = false // which maker it calls shows only when it does
	}
	t.launcher = launcher
	launcher.modelOpen = entry.Model+entry.BaseURL+entry.APIKeyEnv+c.Flags.BaseURL+c.Flags.APIKeyEnv == ""
	// Each trial is a process of some hundred megabytes, which mostly waits.
	t.Workers = cmp.Or(t.limits.Concurrency, min(2*runtime.GOMAXPROCS(0), 8))
	t.connect, t.Open = launcher.connect, func(options Options) (Session, error) { return launcher.open(t, options) }
}

func (c *Config) useHost(t *Target, entry Entry, l *launcher, problems *problem.List) gateway.Maker {
	if _, known := hosts.Find(entry.Host); !known {
		var names []string
		for _, host := range hosts.All() {
			names = append(names, string(host.Name))
		}
		t.complain(problems, "unknown host %q%s", entry.Host, problem.Suggest(string(entry.Host), names))
	} else if entry.Model == "" {
		t.complain(problems, "name its model, as in %s:MODEL", entry.Host)
	}
	if entry.Env != nil || entry.Files != nil {
		t.complain(problems, "a host takes no env or files, since it starts with nothing of yours")
	}
	l.agent, t.missing = agent.NewHost(entry.Host, c.Getenv), agent.MissingHost(entry.Host, c.Getenv)
	switch entry.Host {
	case hosts.ClaudeCode:
		return gateway.Anthropic
	case hosts.GeminiCLI:
		return gateway.Gemini
	default:
		return gateway.OpenAI
	}
}

func (c *Config) useCommand(t *Target, entry Entry, l *launcher, problems *problem.List) {
	entry.Command, entry.APIKeyEnv = entry.Agent, "" // the key stays in the gateway
	command := c.commandOf(t, entry, problems)
	dir, _ := filepath.Abs(c.Dir)
	l.agent, l.secrets = &agent.Command{Words: command.Words, Dir: dir, Env: command.Env}, command.Secrets
	t.Agent.Command, t.Variables, t.missing = command.Words, slices.Clone(entry.Env), c.findProgram(command.Words)
	var err error
	if t.Agent.Files, err = c.hashRouterFiles(command.Words, entry.Files); err != nil {
		t.complain(problems, "files: %v", err)
	}
}

// addUpstream says where an agent's requests in one maker's API go. With no address given, a named
// key goes only to the first maker: it is one maker's key, and the others must not see it.
func (c *Config) addUpstream(t *Target, entry Entry, maker gateway.Maker, first bool, l *launcher, problems *problem.List) {
	own := *c
	if !first && c.Flags.BaseURL+entry.BaseURL == "" {
		own.Flags.APIKeyEnv, entry.APIKeyEnv = "", ""
	}
	vendor := providers.For("", string(maker)+":")
	entry.API = providers.APIName(vendor.APIs[0])
	config := own.endpointConfig(t.Name, entry)
	config.ID = entry.Model
	if !first {
		problems = &problem.List{} // they are those of the first
	}
	own.useEndpoint(t, &config, entry, problems)
	upstream := gateway.Upstream{Key: t.key.value, Provider: vendor.New(config, "")}
	upstream.BaseURL, upstream.Unusable = url.Parse(config.BaseURL)
	if t.key.required && t.key.value == "" {
		upstream.Unusable = fmt.Errorf("the environment variable %s, which holds its key, is not set", t.key.variable)
	}
	l.upstreams[maker], t.Endpoint = upstream, &model.Config{ID: config.ID, BaseURL: config.BaseURL, API: config.API}
}

// reachAgent starts a stored run's agent only if it is a host, or the project names the same command.
func (c *Config) reachAgent(stored Definition) *Target {
	elsewhere := *c
	if stored.Endpoint != nil && !sameHost(stored.Endpoint.BaseURL, providers.For(stored.Endpoint.API, "").BaseURL) {
		elsewhere.Flags.BaseURL = stored.Endpoint.BaseURL
	}
	if c.Entries[stored.Name].At.Path != "" || stored.Agent.Host != "" && !SpellsRouter(stored.Name) || slices.Contains(c.Names, stored.Name) {
		var problems problem.List
		if t := elsewhere.define(agentKind(), stored.Name, &problems); len(problems) == 0 && reflect.DeepEqual(t.Agent, stored.Agent) {
			return t
		}
	}
	return unreachable("the project file does not name this agent as the shards ran it, so it is not started")
}
