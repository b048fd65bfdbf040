package target

import (
	"cmp"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/target/cache"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills"
)

// languageKind is a language model: any other entry of the project file, or a name with a provider's prefix, as openai:NAME.
func languageKind() kind {
	return kind{
		name:   "language_model",
		traits: Traits{Noisy: true, Prompts: true, Recorded: true},
		claims: func(name string, entry Entry) bool {
			id, prefixed := strings.CutPrefix(name, providers.For("", name).Prefix)
			return entry.At.Path != "" || prefixed && id != ""
		},
		define: func(c *Config, t *Target, entry Entry, problems *problem.List) {
			config := c.endpointConfig(t.Name, entry)
			c.chooseOffer(&config, entry, problems)
			if config.API == "" {
				providers.For("", t.Name).ChooseAPI(&config)
			}
			if path := cmp.Or(c.Flags.SystemPrompt, c.Resolve(entry.SystemPrompt), c.Defaults.SystemPrompt); path != "" {
				text, err := textfile.Read(path)
				problems.Add(entry.At, err)
				config.SystemPrompt = string(text)
			}
			c.useEndpoint(t, &config, entry, problems)
			t.connect = connectLanguageModel
		},
	}
}

func connectLanguageModel(s *session) (routerMaker, error) {
	endpoint, err := s.endpoint()
	maker := func(endpoint route.Endpoint, listings []skills.Listing) (*router, error) {
		llm, err := route.NewLLM(endpoint, listings)
		if err != nil {
			return nil, err
		}
		r := &router{inner: llm, llm: llm, offline: s.options.Offline}
		if s.options.Cache != "" {
			r.recording, err = cache.Open(s.options.Cache, s.Endpoint.ID, llm.Fingerprint())
		}
		return r, err
	}
	// A step's prompt is sent with no tools, and without the system prompt, which is for routing.
	s.newPrompter = func() (*router, error) {
		plain := endpoint
		plain.Config.SystemPrompt = ""
		return maker(plain, nil)
	}
	return func(listings []skills.Listing) (*router, error) { return maker(endpoint, listings) }, err
}
