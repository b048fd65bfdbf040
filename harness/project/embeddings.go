package project

import (
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// MaxThreshold is far above any confidence that a router gives.
const MaxThreshold = 100

// useEmbeddings takes from a config what only a language model reads. Flags and the project's system
// prompt may be meant for another model of the run, so only an entry's own keys are mistakes.
func useEmbeddings(config *model.Config, name string, entry modelEntry, problems *problem.List) {
	if config.API != model.Embeddings {
		return
	}
	if entry.SystemPrompt != "" || entry.Offer != nil || entry.Budget != nil {
		problems.Addf(entry.At, "model %s: system_prompt, offer and listing_budget are for language models, not for embeddings", name)
	}
	if _, set := entry.Settings["encoding_format"]; set {
		problems.Addf(entry.At, "model %s: settings cannot hold encoding_format, since vectors are read as numbers", name)
	}
	if strings.HasSuffix(config.BaseURL, "/embeddings") {
		problems.Addf(entry.At, "model %s: the base URL must end before /embeddings", name)
	}
	*config = model.Config{
		ID: config.ID, BaseURL: config.BaseURL, API: config.API, APIVersion: config.APIVersion, Settings: config.Settings,
		Embedding: model.Embedding{QueryPrefix: entry.QueryPrefix, PassagePrefix: entry.PassagePrefix, Alone: entry.Fuse != nil && !*entry.Fuse},
	}
}

// addThresholds gives each router that ranks the threshold of its entry, and refuses such keys on others.
func (p *Project) addThresholds(models []Model, problems *problem.List) {
	for i := range models {
		m, entry := &models[i], p.entries[models[i].Name]
		if !m.Embeds() && (entry.QueryPrefix+entry.PassagePrefix != "" || entry.Fuse != nil) {
			problems.Addf(entry.At, "model %s: query_prefix, passage_prefix and fuse need `api: embeddings`", m.Name)
		}
		switch {
		case entry.Threshold == nil:
		case !m.Ranks():
			problems.Addf(entry.At, "model %s: only builtin and embeddings models have a threshold", m.Name)
		case *entry.Threshold > 0 && *entry.Threshold <= MaxThreshold:
			m.Threshold = *entry.Threshold
		default:
			problems.Addf(entry.At, "model %s: threshold must be above 0 and at most %d, not %v; the default is 1", m.Name, MaxThreshold, *entry.Threshold)
		}
	}
}
