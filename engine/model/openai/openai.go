// Package openai is the provider for OpenAI's chat, Responses and embeddings APIs, and for the many servers
// that copy them. It is built on go-openai.
package openai

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"sync"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
)

// BaseURL is the address of OpenAI's own service.
const BaseURL = "https://api.openai.com/v1"

var errNoAnswer = errors.New("the reply holds no answer")

// Vendor describes this provider.
func Vendor() model.Vendor {
	return model.Vendor{
		Prefix: "openai:", Telemetry: "openai",
		APIs:    []model.API{model.Chat, model.Responses, model.Embeddings},
		BaseURL: BaseURL, BaseURLEnv: "OPENAI_BASE_URL", KeyEnv: "OPENAI_API_KEY",
		Reserved: []string{
			"model", "messages", "input", "instructions", "tools", "functions", "stream", "background", "n",
		},
		ChooseAPI: chooseAPI,
		New:       newProvider,
	}
}

type provider struct {
	config model.Config
	access sdk.ClientConfig
	// chatRequest has no body, and is never changed.
	chatRequest func() (*http.Request, error)
}

func newProvider(config model.Config, key string) model.Provider {
	access := sdk.DefaultConfig(key)
	access.BaseURL = config.BaseURL
	if config.APIVersion != "" {
		access.APIType, access.APIVersion = sdk.APITypeAzure, config.APIVersion
	}
	p := &provider{config: config, access: access}
	p.chatRequest = sync.OnceValues(p.newChatRequest)
	return p
}

// client returns a go-openai client for one exchange. It holds no connection, so it is cheap to make.
func (p *provider) client(exchange sdk.HTTPDoer) *sdk.Client {
	access := p.access
	access.HTTPClient = exchange
	return sdk.NewClientWithConfig(access)
}

// Fields keeps the settings as they were written, since go-openai would drop a temperature of 0.
func (p *provider) Fields(tools []model.Tool) map[string]any {
	fields := map[string]any{}
	for name, value := range p.config.Settings {
		fields[name] = value
	}
	if len(tools) == 0 { // OpenAI refuses these settings in a request that has no tools
		delete(fields, "tool_choice")
		delete(fields, "parallel_tool_calls")
		return fields
	}
	written := make([]sdk.Tool, len(tools))
	for i, tool := range tools {
		written[i] = p.tool(tool)
	}
	fields["tools"] = written
	return fields
}

func (p *provider) tool(tool model.Tool) sdk.Tool {
	function := sdk.FunctionDefinition{
		Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters,
		Strict: tool.Strict != nil && *tool.Strict,
	}
	if tool.Parameters == nil {
		function.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	if p.config.API != model.Responses {
		return sdk.Tool{Type: sdk.ToolTypeFunction, Function: &function}
	}
	flat := sdk.NewResponseFunctionTool(function)
	// Left out, this API would turn strict mode on, and rewrite the schema for it.
	flat.Parameters["strict"] = function.Strict
	return flat
}

func (p *provider) Send(ctx context.Context, question model.Question, exchange *model.Exchange) (model.Reply, error) {
	ask, trim := p.askChat, bytes.TrimSpace
	switch p.config.API {
	case model.Responses:
		ask, trim = p.askResponses, withoutEcho
	case model.Embeddings:
		ask = p.askEmbeddings
	default:
	}
	reply, err := ask(ctx, question, exchange)
	raw := exchange.Reply
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped && exchange.Succeeded() {
		exchange.Reply = conform(raw)
		reply, err = ask(ctx, question, exchange) // it only reads the reply again
	}
	reply.Raw = trim(raw)
	return reply, err
}

func dataURL(attachment model.Attachment) string {
	return "data:" + attachment.MediaType + ";base64," + base64.StdEncoding.EncodeToString(attachment.Data)
}
