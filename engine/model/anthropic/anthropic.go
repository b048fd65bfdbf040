// Package anthropic is the provider for Anthropic's Messages API. docs/architecture.md says why it uses no SDK.
package anthropic

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
)

// API is the protocol of this provider.
const API model.API = "anthropic"

const (
	version = "2023-06-01"
	// The API needs a limit on the reply. This one leaves room for a model that thinks unasked.
	defaultMaxTokens = 8192
)

// Vendor describes this provider.
func Vendor() model.Vendor {
	return model.Vendor{
		Prefix: "anthropic:", Telemetry: "anthropic",
		APIs:    []model.API{API},
		BaseURL: "https://api.anthropic.com", BaseURLEnv: "ANTHROPIC_BASE_URL", KeyEnv: "ANTHROPIC_API_KEY",
		Reserved:        []string{"model", "messages", "system", "tools", "stream"},
		CacheReadFactor: 0.1,
		ChooseAPI:       func(config *model.Config) { config.API = API },
		New:             newProvider,
	}
}

type provider struct {
	config  model.Config
	address string
	header  http.Header
}

// newProvider takes a base URL as Anthropic's SDKs do, or with the /v1 that OpenAI's have.
func newProvider(config model.Config, key string) model.Provider {
	header := http.Header{"Anthropic-Version": {version}}
	if key != "" {
		header.Set("X-Api-Key", key)
	}
	return &provider{config: config, header: header, address: strings.TrimSuffix(config.BaseURL, "/v1") + "/v1/messages"}
}

// cacheMark asks that the request be cached up to the part that has the mark. Tools come first, then the system prompt.
type cacheMark struct {
	Type string `json:"type"`
}

func markIf(shared bool) *cacheMark {
	if shared {
		return &cacheMark{Type: "ephemeral"}
	}
	return nil
}

type tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Schema      model.Keywords `json:"input_schema"`
	Cache       *cacheMark     `json:"cache_control,omitempty"`
}

func (p *provider) Fields(tools []model.Tool) map[string]any {
	var thinking struct {
		Budget int `json:"budget_tokens"` // counts towards max_tokens
	}
	model.Keywords(p.config.Settings).Get("thinking", &thinking)
	fields := map[string]any{"max_tokens": defaultMaxTokens + thinking.Budget}
	for name, value := range p.config.Settings {
		fields[name] = value
	}
	if len(tools) == 0 {
		delete(fields, "tool_choice")
		return fields
	}
	written := make([]tool, len(tools))
	for i, t := range tools {
		written[i] = tool{t.Name, t.Description, inputSchema(t.Parameters), markIf(t.EndsShared)}
	}
	fields["tools"] = written
	return fields
}

func (p *provider) Send(ctx context.Context, question model.Question, exchange *model.Exchange) (model.Reply, error) {
	request, err := newRequest(p.config.ID, question)
	if err != nil {
		return model.Reply{}, err
	}
	var answer response
	var reply model.Reply
	if err = exchange.Post(ctx, p.address, p.header, request, &answer); err == nil {
		reply, err = answer.read()
	}
	reply.Raw = bytes.TrimSpace(exchange.Reply)
	return reply, err
}

func (*provider) ReadError(body []byte) *model.ReportedError {
	var reply struct {
		Error *struct{ Type, Message string }
	}
	if json.Unmarshal(body, &reply) != nil || reply.Error == nil {
		return nil
	}
	kind, message := reply.Error.Type, reply.Error.Message
	return &model.ReportedError{
		Message: message, Overloaded: kind == "overloaded_error",
		// A limit on spending arrives as a plain invalid_request_error.
		QuotaSpent: kind == "billing_error" || strings.Contains(message, "API usage limits"),
	}
}
