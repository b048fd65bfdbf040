package project

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

const (
	openAIPrefix  = "openai:"
	openAIURL     = "https://api.openai.com/v1"
	openAIKeyEnv  = "OPENAI_API_KEY"
	openAIBaseEnv = "OPENAI_BASE_URL"
	maxOpenAITool = 128
)

// modelEntry is a model in the project file.
type modelEntry struct {
	OwnRouter
	At            problem.Position           `json:"-"`
	Model         string                     `json:"model"`
	BaseURL       string                     `json:"base_url"`
	API           model.API                  `json:"api"`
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
	Prices        *record.Prices             `json:"prices"`
	Tiers         *tiers.Config              `json:"tiers"`
	Concurrency   int                        `json:"concurrency"`
	Timeout       Duration                   `json:"timeout"`
	RateLimit     struct {
		RequestsPerMinute float64 `json:"requests_per_minute"`
		TokensPerMinute   float64 `json:"tokens_per_minute"`
	} `json:"rate_limit"`
}

// Model is a model under test, with what it takes to reach it.
type Model struct {
	record.Model
	KeyEnv  string // the variable that holds its key; empty when it gets none
	Key     string
	Limits  admission.Limits
	Route   own.Func // of a router by command or URL
	Ranking *Model   // draws up its shortlist, where builtin does not

	at          problem.Position
	keyRequired bool
	unstartable error // why its command cannot be run
}

// Models returns the models of a run: those asked for, or all in the project file, or builtin.
func (p *Project) Models() ([]Model, error) {
	names := p.DefaultModels
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(p.entries))
	}
	if len(names) == 0 {
		names = []string{route.BuiltinName}
	}
	var models []Model
	var problems problem.List
	for _, name := range names {
		entry, defined := p.entries[name]
		id, prefixed := strings.CutPrefix(name, openAIPrefix)
		switch {
		case slices.ContainsFunc(models, func(m Model) bool { return m.Name == name }):
		case name != route.BuiltinName && entry.named() || !defined && SpellsRouter(name):
			models = append(models, p.ownRouter(name, entry, &problems))
		case entry.KeepAlive || entry.Env != nil || entry.Files != nil:
			problems.Addf(entry.At, "model %s: keep_alive, env and files are for a router with a command or url", name)
		case entry.isBuiltin():
			models = append(models, Model{Model: record.Model{Name: name}})
		case name == route.BuiltinName && (entry.Model+entry.BaseURL != "" || entry.named()):
			problems.Addf(entry.At, "%q is the offline router; give this model another name", name)
		case name == route.BuiltinName:
			models = append(models, Model{Model: record.Model{Name: name}})
		case defined || prefixed && id != "":
			entry.Model = cmp.Or(entry.Model, id)
			models = append(models, p.languageModel(name, entry, &problems))
		default:
			known := append(slices.Sorted(maps.Keys(p.entries)), route.BuiltinName)
			problems.Addf(p.at("default_models", len(p.flags.DefaultModels) > 0), "unknown model %q%s (or %s%s for an OpenAI-compatible endpoint)",
				name, problem.Suggest(name, known), openAIPrefix, cmp.Or(id, "NAME"))
		}
	}
	p.addTiers(models, &problems)
	p.addThresholds(models, &problems)
	if len(problems) == 0 {
		p.checkEndpointFlags(models, &problems)
	}
	return models, problems.Err()
}

func (p *Project) checkEndpointFlags(models []Model, problems *problem.List) {
	keyUnused := p.flags.APIKeyEnv != "" && !p.keyIsForRouter(models[0].Router)
	models = slices.DeleteFunc(slices.Clone(models), func(m Model) bool { return m.Endpoint == nil })
	if (p.flags.BaseURL != "" || keyUnused) && len(models) == 0 {
		problems.Addf(problem.Position{}, "--base-url and --api-key-env need a language model; add --model openai:NAME")
	}
	if p.flags.Offering != (Offering{}) && len(models) == 0 {
		problems.Addf(problem.Position{}, "--offer and --listing-budget need a language model; add --model openai:NAME")
	}
	elsewhere := func(m Model) bool { return !sameHost(m.Endpoint.BaseURL, models[0].Endpoint.BaseURL) }
	if i := slices.IndexFunc(models, elsewhere); i >= 0 && p.flags.APIKeyEnv != "" {
		problems.Addf(problem.Position{}, "--api-key-env would send one key to the different hosts of %s and %s; give each model its api_key_env in the project file",
			models[0].Name, models[i].Name)
	}
}

func (p *Project) languageModel(name string, entry modelEntry, problems *problem.List) Model {
	config := model.Config{ID: entry.Model, API: entry.API, APIVersion: entry.APIVersion, Settings: entry.Settings}
	config.BaseURL = strings.TrimRight(cmp.Or(p.flags.BaseURL, entry.BaseURL, p.getenv(openAIBaseEnv), openAIURL), "/")
	p.chooseOffer(&config, entry, problems)
	if config.API == "" {
		config.ChooseAPI()
	}
	if path := cmp.Or(p.flags.SystemPrompt, p.resolve(entry.SystemPrompt), p.SystemPrompt); path != "" {
		text, err := textfile.Read(path)
		problems.Add(entry.At, err)
		config.SystemPrompt = string(text)
	}
	useEmbeddings(&config, name, entry, problems)
	m := Model{Model: record.Model{Name: name, Endpoint: &config, Prices: entry.Prices}, at: entry.At, Limits: p.limitsOf(entry)}
	p.chooseKey(&m, entry)
	m.check(entry, problems)
	return m
}

func (p *Project) limitsOf(entry modelEntry) admission.Limits {
	return admission.Limits{
		Concurrency:       *cmp.Or(p.flags.Concurrency, nonZero(entry.Concurrency), p.Concurrency, new(0)),
		Timeout:           time.Duration(cmp.Or(p.flags.Timeout, entry.Timeout, p.Timeout)),
		RequestsPerMinute: entry.RateLimit.RequestsPerMinute, TokensPerMinute: entry.RateLimit.TokensPerMinute,
	}
}

func nonZero(value int) *int {
	if value == 0 {
		return nil
	}
	return &value
}

// chooseKey gives an endpoint only the key that was named for it.
func (p *Project) chooseKey(m *Model, entry modelEntry) {
	base := m.Endpoint.BaseURL
	switch {
	case p.flags.APIKeyEnv != "":
		m.KeyEnv, m.keyRequired = p.flags.APIKeyEnv, true
	case entry.APIKeyEnv != "" && sameHost(base, cmp.Or(entry.BaseURL, p.getenv(openAIBaseEnv), openAIURL)):
		m.KeyEnv, m.keyRequired = entry.APIKeyEnv, true
	case sameHost(base, openAIURL):
		m.KeyEnv, m.keyRequired = openAIKeyEnv, true
	case sameHost(base, p.getenv(openAIBaseEnv)):
		m.KeyEnv = openAIKeyEnv
	default:
		return
	}
	m.Key = strings.TrimSpace(p.getenv(m.KeyEnv))
}

func sameHost(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Host != "" && first.Scheme == second.Scheme && strings.EqualFold(first.Host, second.Host)
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (m *Model) check(entry modelEntry, problems *problem.List) {
	complain := func(format string, args ...any) {
		problems.Addf(m.at, "model %s: "+format, append([]any{m.Name}, args...)...)
	}
	// Neither value is quoted: either may be a secret that was pasted in the wrong place.
	switch base, err := url.Parse(m.Endpoint.BaseURL); {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		complain("the base URL must look like http://127.0.0.1:8080/v1")
	case base.User != nil || base.RawQuery != "":
		complain("the base URL may hold no password or query, since records store it; use api_key_env and api_version")
	case strings.HasSuffix(base.Path, "/chat/completions") || strings.HasSuffix(base.Path, "/responses"):
		complain("the base URL must end before /chat/completions or /responses")
	}
	m.checkShared(entry, complain)
}

// checkShared is for routers too.
func (m *Model) checkShared(entry modelEntry, complain func(string, ...any)) {
	if m.KeyEnv != "" && !variableName.MatchString(m.KeyEnv) {
		complain("api_key_env takes the name of an environment variable, not the key")
		m.keyRequired = false
	}
	for name := range entry.Settings {
		if model.ReservedSetting(name) {
			complain("settings cannot hold %q, which skilldrill sets itself", name)
		}
	}
	if entry.Concurrency < 0 || entry.Concurrency > maxConcurrency {
		complain("concurrency must be from 1 to %d, not %d", maxConcurrency, entry.Concurrency)
	}
	if m.Limits.RequestsPerMinute < 0 || m.Limits.TokensPerMinute < 0 || m.Prices != nil && (m.Prices.Input < 0 || m.Prices.Output < 0) {
		complain("rate limits and prices cannot be negative")
	}
}

// CheckCallable refuses a model that is sure to turn down every request for so many skills.
func (m *Model) CheckCallable(offered int) error {
	var problems problem.List
	if offered = m.mostOffered(offered); m.Ranking != nil {
		problems.Add(m.at, m.Ranking.CheckCallable(0))
	}
	if m.unstartable != nil {
		problems.Addf(m.at, "model %s: %v", m.Name, m.unstartable)
	}
	if m.keyRequired && m.Key == "" {
		problems.Addf(m.at, "model %s: the environment variable %s, which holds its key, is not set", m.Name, m.KeyEnv)
	}
	if m.Endpoint != nil && m.Endpoint.Offer == model.AsTools && offered > maxOpenAITool && m.Endpoint.API == model.Chat && sameHost(m.Endpoint.BaseURL, openAIURL) {
		problems.Addf(m.at, "model %s: OpenAI takes at most %d tools, and there are %d skills; list them with --offer list or --offer json, "+
			"offer fewer with --skills, or hide some with disable-model-invocation",
			m.Name, maxOpenAITool, offered)
	}
	return problems.Err()
}

// Reach works out the key and limits for a model of a stored run. The record's address counts as
// --base-url would, so a record cannot draw a key to a host that it was not named for.
func (p *Project) Reach(stored record.Model) Model {
	if stored.Router != nil {
		return p.reachRouter(stored)
	}
	elsewhere := *p
	elsewhere.flags.BaseURL = stored.Endpoint.BaseURL
	reached := elsewhere.languageModel(stored.Name, p.entries[stored.Name], &problem.List{})
	if stored.Ranker != nil && stored.Ranker.Endpoint != nil {
		plain := *p
		plain.flags.APIKeyEnv = ""
		reached.Ranking = new(plain.Reach(*stored.Ranker))
	}
	return reached
}
