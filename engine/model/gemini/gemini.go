// Package gemini is the provider for the Gemini API's generateContent. docs/architecture.md says why it uses no SDK.
// Gemini caches the start of a prompt by itself, so nothing is marked.
package gemini

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// API is the protocol of this provider.
const API model.API = "gemini"

// Vendor describes this provider.
func Vendor() model.Vendor {
	return model.Vendor{
		Prefix: "gemini:", Telemetry: "gcp.gemini",
		APIs:       []model.API{API},
		BaseURL:    "https://generativelanguage.googleapis.com",
		BaseURLEnv: "GOOGLE_GEMINI_BASE_URL", KeyEnv: "GEMINI_API_KEY",
		Reserved:  []string{"model", "contents", "systemInstruction", "system_instruction", "tools"},
		ChooseAPI: func(config *model.Config) { config.API = API },
		New:       newProvider,
	}
}

type provider struct {
	settings map[string]json.RawMessage
	address  string
	header   http.Header
}

var endsInVersion = lazy.Regexp(`/v1(alpha|beta)?$`)

// newProvider takes a base URL as Google's SDKs do, or with the API's version at its end.
func newProvider(config model.Config, key string) model.Provider {
	base, name := config.BaseURL, config.ID
	if !endsInVersion().MatchString(base) {
		base += "/v1beta"
	}
	if !strings.HasPrefix(name, "models/") && !strings.HasPrefix(name, "tunedModels/") {
		name = "models/" + name
	}
	header := http.Header{}
	if key != "" {
		header.Set("X-Goog-Api-Key", key)
	}
	path := url.URL{Path: "/" + name + ":generateContent"}
	return &provider{settings: config.Settings, header: header, address: base + path.EscapedPath()}
}

// declaration has parametersJsonSchema, since parameters takes only a part of OpenAPI and refuses the rest.
type declaration struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Schema      model.Keywords `json:"parametersJsonSchema,omitempty"`
}

func (p *provider) Fields(tools []model.Tool) map[string]any {
	fields := map[string]any{}
	for name, value := range p.settings {
		fields[name] = value
	}
	if len(tools) == 0 {
		delete(fields, "toolConfig")
		delete(fields, "tool_config")
		return fields
	}
	declarations := make([]declaration, len(tools))
	for i, tool := range tools {
		declarations[i] = declaration{Name: tool.Name, Description: tool.Description}
		if tool.Parameters != nil {
			declarations[i].Schema = model.PlainObject(tool.Parameters)
		}
	}
	fields["tools"] = []any{map[string]any{"functionDeclarations": declarations}}
	return fields
}

func (p *provider) Send(ctx context.Context, question model.Question, exchange *model.Exchange) (model.Reply, error) {
	var answer response
	var reply model.Reply
	err := exchange.Post(ctx, p.address, p.header, newRequest(question), &answer)
	if err == nil {
		reply, err = answer.read()
	}
	reply.Raw = bytes.TrimSpace(exchange.Reply)
	return reply, err
}

func (*provider) ReadError(body []byte) *model.ReportedError {
	var reply struct {
		Error *struct {
			Code            int
			Status, Message string
			Details         []struct {
				Violations []struct{ QuotaID string }
			}
		}
	}
	if json.Unmarshal(body, &reply) != nil || reply.Error == nil {
		return nil
	}
	reported := &model.ReportedError{
		Message: reply.Error.Message, Status: reply.Error.Code, Overloaded: reply.Error.Status == "UNAVAILABLE",
		QuotaSpent: reply.Error.Status == "FAILED_PRECONDITION", // no billing, or a country that is not served
	}
	for _, detail := range reply.Error.Details {
		// A day's quota comes with a wait of seconds, though waiting that long cures nothing.
		for _, violation := range detail.Violations {
			reported.QuotaSpent = reported.QuotaSpent || strings.Contains(violation.QuotaID, "PerDay")
		}
	}
	return reported
}
