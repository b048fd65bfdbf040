package model

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/sashabaranov/go-openai"
)

// Client offers one set of tools to one model. It is safe for concurrent use.
type Client struct {
	config  Config
	api     *openai.Client
	timeout time.Duration
	fixed   []byte // the tools and settings, as the end of a JSON object
	listing string // goes with the tools
}

// NewClient returns a client that sends key to config.BaseURL alone, and gives each call timeout to finish.
func NewClient(config Config, tools []Tool, key string, timeout time.Duration) (*Client, error) {
	fixed, err := tail(config, tools)
	if err != nil {
		return nil, err
	}
	settings := openai.DefaultConfig(key)
	if config.APIVersion != "" {
		settings.APIType, settings.APIVersion = openai.APITypeAzure, config.APIVersion
	}
	settings.BaseURL = config.BaseURL
	settings.HTTPClient = newWire(len(fixed), key)
	return &Client{config: config, api: openai.NewClientWithConfig(settings), timeout: timeout, fixed: fixed}, nil
}

// tail returns the tools and settings, as the end of a JSON object.
func tail(config Config, tools []Tool) ([]byte, error) {
	fields := map[string]json.RawMessage{}
	maps.Copy(fields, config.Settings)
	var err error
	if len(tools) == 0 { // OpenAI refuses these settings in a request that has no tools
		delete(fields, "tool_choice")
		delete(fields, "parallel_tool_calls")
	} else {
		if fields["tools"], err = json.Marshal(wireTools(config.API, tools)); err != nil {
			return nil, fmt.Errorf("tools: %w", err)
		}
	}
	fixed, err := json.Marshal(fields)
	if err != nil {
		return nil, fmt.Errorf("settings: %w", err)
	}
	if fixed[0] = ','; len(fields) == 0 {
		fixed = []byte("}")
	}
	return fixed, nil
}

func wireTools(api API, tools []Tool) []openai.Tool {
	wired := make([]openai.Tool, len(tools))
	for i, tool := range tools {
		function := openai.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters,
			Strict: tool.Strict != nil && *tool.Strict,
		}
		if tool.Parameters == nil {
			function.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		if api == Responses {
			wired[i] = openai.NewResponseFunctionTool(function)
			// Left out, this API would turn strict mode on, and rewrite the schema for it.
			wired[i].Parameters["strict"] = function.Strict
		} else {
			wired[i] = openai.Tool{Type: openai.ToolTypeFunction, Function: &function}
		}
	}
	return wired
}

// Fingerprint identifies the endpoint and every byte of a request but its input.
func (c *Client) Fingerprint() string {
	config, _ := json.Marshal(c.config) // NewClient marshalled the only part that can fail
	sum := sha256.Sum256(slices.Concat(config, c.fixed, []byte(c.listing)))
	return hex.EncodeToString(sum[:12])
}

// EstimateTokens guesses the input tokens of a request at four bytes each.
func (c *Client) EstimateTokens(question Question) int {
	size := len(c.config.SystemPrompt) + question.size()
	if question.Tools == nil {
		size += len(c.fixed) + len(c.listing)
	}
	return (size + 3) / 4
}

// Ask makes one attempt. Its error is a *Failure, or the context's when that ended.
func (c *Client) Ask(ctx context.Context, question Question) (reply Reply, err error) {
	call := &exchange{tail: c.fixed}
	if question.Tools == nil {
		question.System = paragraphs(c.listing, question.System)
	} else if call.tail, err = tail(c.config, question.Tools); err != nil {
		return Reply{}, &Failure{Kind: Refused, Message: err.Error()}
	}
	attempt, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	reply, err = c.send(attempt, question, call)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case attempt.Err() != nil:
		return reply, &Failure{Kind: TimedOut, Message: fmt.Sprintf("no complete reply in %s; --timeout allows longer", c.timeout)}
	}
	return reply, err
}

// Replay reads the Raw of an earlier reply, without the network.
func (c *Client) Replay(ctx context.Context, raw []byte) (Reply, error) {
	return c.send(ctx, Question{}, &exchange{status: http.StatusOK, body: raw})
}

func (c *Client) send(ctx context.Context, question Question, call *exchange) (Reply, error) {
	ask := c.askChat
	switch c.config.API {
	case Responses:
		ask = c.askResponses
	case Embeddings:
		ask = c.askEmbeddings
	default:
	}
	ctx = context.WithValue(ctx, exchangeKey{}, call)
	reply, err := ask(ctx, question)
	raw := call.body
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped && call.succeeded() {
		call.body = conform(raw)
		reply, err = ask(ctx, question)
	}
	if reply.Raw = bytes.TrimSpace(raw); c.config.API == Responses {
		reply.Raw = withoutEcho(reply.Raw)
	}
	if err == nil && failedMidway(raw) {
		err = cutOff("the endpoint reports an error")
	}
	if err != nil {
		return reply, classify(err, call)
	}
	return reply, reply.finish()
}
