package project

import (
	"cmp"
	"encoding/json"
	"maps"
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
	"github.com/skilldrill/skilldrill/skills"
)

const (
	openAIPrefix  = "openai:"
	openAIURL     = "https://api.openai.com/v1"
	openAIKeyEnv  = "OPENAI_API_KEY"
	openAIBaseEnv = "OPENAI_BASE_URL"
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
	Timeout       skills.Seconds             `json:"timeout"`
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
