package target

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/openai"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// key is the secret that one endpoint gets.
type key struct {
	variable, value string
	required        bool
}

func (c *Config) keyIn(variable string, required bool) key {
	return key{variable: variable, value: strings.TrimSpace(c.Getenv(variable)), required: required}
}

// keyFor gives an endpoint only the key that was named for it.
func (c *Config) keyFor(vendor model.Vendor, base string, entry Entry) key {
	switch {
	case c.Flags.APIKeyEnv != "":
		return c.keyIn(c.Flags.APIKeyEnv, true)
	case entry.APIKeyEnv != "" && sameHost(base, cmp.Or(entry.BaseURL, c.Getenv(vendor.BaseURLEnv), vendor.BaseURL)):
		return c.keyIn(entry.APIKeyEnv, true)
	case sameHost(base, vendor.BaseURL):
		return c.keyIn(vendor.KeyEnv, true)
	case sameHost(base, c.Getenv(vendor.BaseURLEnv)):
		return c.keyIn(vendor.KeyEnv, false)
	default:
		return key{}
	}
}

func sameHost(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Host != "" &&
		first.Scheme == second.Scheme && strings.EqualFold(first.Host, second.Host)
}

func (c *Config) endpointConfig(name string, entry Entry) model.Config {
	vendor := providers.For(entry.api(), name)
	return model.Config{
		ID:      cmp.Or(entry.Model, strings.TrimPrefix(name, vendor.Prefix)),
		BaseURL: strings.TrimRight(cmp.Or(c.Flags.BaseURL, entry.BaseURL, c.Getenv(vendor.BaseURLEnv), vendor.BaseURL), "/"),
		API:     entry.api(), APIVersion: entry.APIVersion, Settings: entry.Settings,
	}
}

// requestPath is what providers add to a base URL.
var requestPath = lazy.Regexp(`/(chat/completions|responses|messages|models/[^/]*:generateContent)$`)

// useEndpoint is what language and embeddings models share.
func (c *Config) useEndpoint(t *Target, config *model.Config, entry Entry, problems *problem.List) {
	vendor := providers.For(config.API, t.Name)
	t.Endpoint, t.Prices, t.key = config, entry.Prices.At(vendor), c.keyFor(vendor, config.BaseURL, entry)
	// A fixed concurrency needs no more workers than that, and so none of them waits at the limiter.
	t.Workers = cmp.Or(t.limits.Concurrency, admission.MaxWindow+admission.MaxWindow/2)
	// The address is never quoted, since it may be a secret that was pasted in the wrong place.
	switch base, err := url.Parse(config.BaseURL); {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		t.complain(problems, "the base URL must look like http://127.0.0.1:8080/v1")
	case base.User != nil || base.RawQuery != "":
		t.complain(problems, "the base URL may hold no password or query, since records store it; use api_key_env and api_version")
	case requestPath().MatchString(base.Path):
		t.complain(problems, "the base URL must end before %s", requestPath().FindString(base.Path))
	}
	if config.APIVersion != "" && vendor.Prefix != openai.Vendor().Prefix {
		t.complain(problems, "api_version is for Azure's OpenAI, and not for the API %s", config.API)
	}
	for name := range entry.Settings {
		if slices.Contains(vendor.Reserved, name) {
			t.complain(problems, "settings cannot hold %q, which skilldrill sets itself", name)
		}
	}
	t.checkCalls(entry, problems)
}

// endpoint returns the way to the session's model, through the run's faults if it has any.
func (s *session) endpoint() (route.Endpoint, error) {
	endpoint := route.Endpoint{Config: *s.Endpoint, Key: s.key.value, Timeout: s.limits.Timeout, Limiter: s.limiter(), Meter: s.meter()}
	address, err := url.Parse(s.Endpoint.BaseURL)
	if err != nil || len(s.options.Faults) == 0 {
		return endpoint, err
	}
	proxy, err := faults.Listen(faults.Options{
		Backend: faults.Forward(&url.URL{Scheme: address.Scheme, Host: address.Host}), Faults: s.options.Faults, Seed: s.options.Seed,
		Route: func(*http.Request, []byte) faults.Route {
			return faults.Route{Name: stub.ModelRoute, Protocol: faults.Model}
		},
	})
	if err != nil {
		return endpoint, err
	}
	endpoint.Config.BaseURL = proxy.URL.String() + address.EscapedPath()
	s.closers = append(s.closers, func(usage *Usage) error {
		proxy.Close()
		countFired(proxy.Ledger(), usage)
		return nil
	})
	return endpoint, nil
}

func countFired(seen ledger.Ledger, usage *Usage) {
	if usage.Fired == nil {
		usage.Fired = map[string]int{}
	}
	for kind, count := range seen.Fired {
		usage.Fired[kind] += count
	}
	if len(seen.Closed) > 0 { // a closed port sees no request
		usage.Fired["refused"]++
	}
}
