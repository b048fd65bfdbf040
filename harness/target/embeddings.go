package target

import (
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/target/cache"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// embeddingsKind is a model that routes by vectors.
func embeddingsKind() kind {
	return kind{
		name:   "embeddings",
		traits: Traits{Ranks: true, Recorded: true},
		claims: func(_ string, entry Entry) bool { return entry.api() == model.Embeddings },
		define: defineEmbeddings,
	}
}

// defineEmbeddings ignores the flags and the project's system prompt, which may be meant for another model of the run.
func defineEmbeddings(c *Config, t *Target, entry Entry, problems *problem.List) {
	config := c.endpointConfig(t.Name, entry)
	config.Embedding = model.Embedding{
		QueryPrefix: entry.QueryPrefix, PassagePrefix: entry.PassagePrefix, Alone: entry.Fuse != nil && !*entry.Fuse,
	}
	if entry.SystemPrompt != "" || entry.Offer != nil || entry.Budget != nil {
		t.complain(problems, "system_prompt, offer and listing_budget are for language models, not for embeddings")
	}
	if _, set := entry.Settings["encoding_format"]; set {
		t.complain(problems, "settings cannot hold encoding_format, since vectors are read as numbers")
	}
	if strings.HasSuffix(config.BaseURL, "/embeddings") {
		t.complain(problems, "the base URL must end before /embeddings")
	}
	c.useEndpoint(t, &config, entry, problems)
	t.connect = connectEmbeddings
}

// connectEmbeddings gives all of the session's catalogues one source of vectors.
func connectEmbeddings(s *session) (routerMaker, error) {
	endpoint, err := s.endpoint()
	if err != nil {
		return nil, err
	}
	var store route.VectorStore
	if s.options.Cache != "" {
		if store, err = cache.OpenVectors(s.options.Cache, *s.Endpoint); err != nil {
			return nil, err
		}
	}
	embedder, err := route.NewEmbedder(endpoint, store, s.options.Offline)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, func(usage *Usage) error {
		use, err := embedder.Use()
		usage.AddVectors(s.Name, use)
		return err
	})
	return func(listings []skills.Listing) (*router, error) {
		vectors := route.NewEmbeddings(embedder, listings).WithBar(s.Bar())
		withBar := func(bar float64) route.Router { return vectors.WithBar(bar) }
		return &router{inner: vectors, vectors: vectors, withBar: withBar}, nil
	}, nil
}
