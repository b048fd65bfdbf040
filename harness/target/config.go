package target

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// MaxConcurrency is the most calls that may be in flight for one target.
const MaxConcurrency = 1024

// kind is one sort of target.
type kind struct {
	name   string
	traits Traits
	// claims reports whether a name, or its entry in the project file, means a target of this kind.
	claims func(name string, entry Entry) bool
	// define fills in the target, and reports the entry's mistakes.
	define func(c *Config, t *Target, entry Entry, problems *problem.List)
}

// kinds is the table of targets. The first kind that claims a name gets it.
func kinds() []kind {
	return []kind{agentKind(), ownKind(), builtinKind(), embeddingsKind(), languageKind()}
}

// Entry is a model in the project file.
type Entry struct {
	OwnRouter
	AgentEntry
	At            problem.Position           `json:"-"`
	Model         string                     `json:"model"`
	BaseURL       string                     `json:"base_url"`
	API           providers.APIName          `json:"api"`
	APIVersion    string                     `json:"api_version"`
	APIKeyEnv     string                     `json:"api_key_env"`
	SystemPrompt  string                     `json:"system_prompt"`
	Settings      map[string]json.RawMessage `json:"settings"`
	Offer         *model.Offer               `json:"offer"`
	Budget        *document.Node             `json:"listing_budget"`
	Threshold     *float64                   `json:"threshold"`
	QueryPrefix   string                     `json:"query_prefix"`
	PassagePrefix string                     `json:"passage_prefix"`
	Fuse          *bool                      `json:"fuse"`
	Prices        *Prices                    `json:"prices"`
	Tiers         *tiers.Config              `json:"tiers"`
	Concurrency   int                        `json:"concurrency"`
	Timeout       skills.Seconds             `json:"timeout"`
	RateLimit     struct {
		RequestsPerMinute float64 `json:"requests_per_minute"`
		TokensPerMinute   float64 `json:"tokens_per_minute"`
	} `json:"rate_limit"`
}

func (e Entry) api() model.API { return model.API(e.API) }

// Overrides are settings that the project file gives to all its models, or that flags do. Zero is unset.
type Overrides struct {
	BaseURL      string
	APIKeyEnv    string
	SignIn       bool
	SystemPrompt string // a file
	Offering     Offering
	Concurrency  int
	Timeout      time.Duration
}

// Config is all that the project and the flags say about targets.
type Config struct {
	// Names are the targets that were asked for. With none, it is every entry, or else builtin.
	Names   []string
	NamesAt problem.Position
	Entries map[string]Entry
	// JudgeName is the judge that was asked for. FileJudge is the project file's, which is not tested unless it is named.
	JudgeName, FileJudge string
	JudgeAt              problem.Position
	WriterName           string // of --writer
	// An entry's own settings override Defaults, and Flags override both.
	Defaults, Flags Overrides
	Dir             string
	Resolve         func(path string) string // finds a path of the project file
	Getenv          func(string) string
	Processes       *Processes
}

// Known lists the entries of the project file, and builtin.
func (c *Config) Known() []string {
	names := append(slices.Collect(maps.Keys(c.Entries)), route.BuiltinName)
	slices.Sort(names)
	return slices.Compact(names)
}

// Knows reports whether a name means a target.
func (c *Config) Knows(name string) bool { return c.kindOf(name) != nil }

func (c *Config) kindOf(name string) *kind {
	for _, k := range kinds() {
		if k.claims(name, c.Entries[name]) {
			return &k
		}
	}
	return nil
}

// suggest says what an unknown name may have meant.
func (c *Config) suggest(name string) string {
	prefix, rest, _ := strings.Cut(name, ":")
	prefixes := []string{"openai", "anthropic", "gemini", "agent", "command"}
	for _, host := range hosts.All() {
		prefixes = append(prefixes, string(host.Name))
	}
	if meant := problem.Misspelling(prefix, prefixes); meant != "" && rest != "" {
		return fmt.Sprintf("; did you mean %q?", meant+":"+rest)
	}
	id := cmp.Or(strings.TrimPrefix(name, providers.For("", name).Prefix), "NAME")
	return fmt.Sprintf("%s (or anthropic:%[2]s, gemini:%[2]s, or openai:%[2]s for an OpenAI-compatible endpoint)",
		problem.Suggest(name, c.Known()), id)
}

// Targets returns those of a run. Its error holds every mistake in their entries.
func (c *Config) Targets() ([]*Target, error) {
	names := c.Names
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(c.Entries))
		names = slices.DeleteFunc(names, func(name string) bool { return name == c.FileJudge && len(c.Entries) > 1 })
	}
	if len(names) == 0 {
		names = []string{route.BuiltinName}
	}
	var targets []*Target
	var problems problem.List
	for i, name := range names {
		switch k := c.kindOf(name); {
		case slices.Contains(names[:i], name):
		case k == nil:
			problems.Addf(c.NamesAt, "unknown model %q%s", name, c.suggest(name))
		default:
			t := c.define(*k, name, &problems)
			c.addTiers(t, &problems)
			c.addThreshold(t, &problems)
			targets = append(targets, t)
		}
	}
	if len(problems) == 0 {
		c.checkEndpointFlags(targets, &problems)
	}
	return targets, problems.Err()
}

func (c *Config) define(k kind, name string, problems *problem.List) *Target {
	entry := c.Entries[name]
	t := k.target(name)
	t.at, t.limits, t.config = entry.At, c.limits(entry), c
	if k.name != ownKind().name && k.name != agentKind().name && (entry.KeepAlive || entry.Env != nil || entry.Files != nil) {
		t.complain(problems, "keep_alive, env and files are for a router with a command or url")
	}
	if entry.SignIn && k.name != agentKind().name {
		t.complain(problems, "sign_in is for an entry with a host")
	}
	k.define(c, t, entry, problems)
	if t.key.variable != "" {
		t.Variables = append(t.Variables, t.key.variable)
	}
	return t
}

// target starts a target that routes, within its tiers, and lends its model to the workflow engine.
func (k kind) target(name string) *Target {
	t := &Target{Definition: Definition{Name: name, Kind: k.name, Traits: k.traits}}
	t.Open = func(options Options) (Session, error) { return t.open(options) }
	return t
}

func (c *Config) limits(entry Entry) admission.Limits {
	return admission.Limits{
		Concurrency:       cmp.Or(c.Flags.Concurrency, entry.Concurrency, c.Defaults.Concurrency),
		Timeout:           cmp.Or(c.Flags.Timeout, time.Duration(entry.Timeout), c.Defaults.Timeout),
		RequestsPerMinute: entry.RateLimit.RequestsPerMinute,
		TokensPerMinute:   entry.RateLimit.TokensPerMinute,
	}
}

// Reach returns the target of a stored run, with today's key and limits. A record's address counts as
// --base-url would, so a record cannot draw a key to a host that it was not named for.
func (c *Config) Reach(stored Definition) *Target {
	var t *Target
	switch {
	case stored.Agent != nil:
		t = c.reachAgent(stored)
	case stored.Router != nil:
		t = c.reachRouter(stored)
	case stored.Endpoint != nil:
		elsewhere := *c
		elsewhere.Flags.BaseURL = stored.Endpoint.BaseURL
		t = elsewhere.define(stored.impliedKind(), stored.Name, &problem.List{})
	case stored.Kind == builtinKind().name:
		t = Builtin()
	default:
		t = unreachable("only the program that defines this target can ask it")
	}
	t.Definition = stored
	if stored.Ranker != nil {
		withoutFlag := *c
		withoutFlag.Flags.APIKeyEnv = ""
		t.ranker = withoutFlag.Reach(*stored.Ranker)
	}
	return t
}

func unreachable(why string) *Target {
	return &Target{Open: func(Options) (Session, error) { return nil, errors.New(why) }}
}

// Definitions returns what a record keeps of each target.
func Definitions(targets []*Target) []Definition {
	definitions := make([]Definition, len(targets))
	for i, t := range targets {
		definitions[i] = t.Definition
	}
	return definitions
}
