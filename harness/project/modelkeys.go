package project

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
)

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
