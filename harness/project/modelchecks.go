package project

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const maxOpenAITool = 128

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
