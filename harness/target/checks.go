package target

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/openai"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const maxOpenAITools = 128

var variableName = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (t *Target) complain(problems *problem.List, format string, args ...any) {
	subject := "model " + t.Name
	if strings.Contains(t.Name, "://") { // an address may hold a secret
		subject = "--model"
	}
	problems.Addf(t.at, "%s: %s", subject, fmt.Sprintf(format, args...))
}

// checkCalls finds the mistakes that any target which makes calls can have.
func (t *Target) checkCalls(entry Entry, problems *problem.List) {
	if t.key.variable != "" && !variableName().MatchString(t.key.variable) {
		t.complain(problems, "api_key_env takes the name of an environment variable, not the key")
		t.key.required = false
	}
	if entry.Concurrency < 0 || entry.Concurrency > MaxConcurrency {
		t.complain(problems, "concurrency must be from 1 to %d, not %d", MaxConcurrency, entry.Concurrency)
	}
	prices := cmp.Or(t.Prices, &Prices{})
	if min(t.limits.RequestsPerMinute, t.limits.TokensPerMinute, prices.lowest()) < 0 {
		t.complain(problems, "rate limits and prices cannot be negative")
	}
}

// CheckCallable refuses a target that is sure to turn down every request for so many skills.
func (t *Target) CheckCallable(offered int) error {
	var problems problem.List
	if list := t.Tiers.Shortlisted(); list != nil {
		offered = min(offered, list.Size)
	}
	if t.ranker != nil {
		problems.Add(t.at, t.ranker.CheckCallable(0))
	}
	if t.missing != nil {
		t.complain(&problems, "%v", t.missing)
	}
	if t.key.required && t.key.value == "" {
		t.complain(&problems, "the environment variable %s, which holds its key, is not set", t.key.variable)
	}
	asTools := t.Endpoint != nil && t.Endpoint.Offer == model.AsTools && t.Endpoint.API == model.Chat
	if asTools && offered > maxOpenAITools && sameHost(t.Endpoint.BaseURL, openai.BaseURL) {
		t.complain(&problems, "OpenAI takes at most %d tools, and there are %d skills; list them with --offer list or "+
			"--offer json, offer fewer with --skills, or hide some with disable-model-invocation", maxOpenAITools, offered)
	}
	return problems.Err()
}

func (c *Config) checkEndpointFlags(targets []*Target, problems *problem.List) {
	var nowhere problem.Position
	if c.Flags.SignIn && !slices.ContainsFunc(targets, func(t *Target) bool { return t.Agent != nil }) {
		problems.Addf(nowhere, "--sign-in needs a host; add --model claude-code:MODEL or codex:MODEL")
	}
	keyUnused := c.Flags.APIKeyEnv != "" && targets[0].key.variable == ""
	targets = slices.DeleteFunc(slices.Clone(targets), func(t *Target) bool { return t.Endpoint == nil })
	if (c.Flags.BaseURL != "" || keyUnused) && len(targets) == 0 && c.JudgeName == "" && c.WriterName == "" {
		problems.Addf(nowhere, "--base-url and --api-key-env need a language model; add --model openai:NAME")
	}
	if c.Flags.Offering != (Offering{}) && len(targets) == 0 {
		problems.Addf(nowhere, "--offer and --listing-budget need a language model; add --model openai:NAME")
	}
	elsewhere := func(t *Target) bool { return !sameHost(t.Endpoint.BaseURL, targets[0].Endpoint.BaseURL) }
	if i := slices.IndexFunc(targets, elsewhere); i >= 0 && c.Flags.APIKeyEnv != "" {
		problems.Addf(nowhere, "--api-key-env would send one key to the different hosts of %s and %s; "+
			"give each model its api_key_env in the project file", targets[0].Name, targets[i].Name)
	}
}
