package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Client offers one set of tools to one model. It is safe for concurrent use.
type Client struct {
	config    Config
	provider  Provider
	transport *transport
	timeout   time.Duration
	fixed     []byte // the tools and settings, as the end of a JSON object
	tools     []Tool
	identity  []byte // fixed, as it would be with every schema as it was written
	listing   string // goes with the tools
	warmup    *warmup
	probe     *contextProbe
}

// NewClient returns a client that hides key in replies, and gives each call timeout to finish.
// providers.NewClient also chooses the provider.
func NewClient(provider Provider, config Config, tools []Tool, key string, timeout time.Duration) (*Client, error) {
	if tools = slices.Clone(tools); len(tools) > 0 {
		tools[len(tools)-1].EndsShared = true
	}
	identity, err := tail(provider.Fields(tools))
	fixed := identity
	if respelt, changed := portable(tools, config.API); changed && err == nil {
		fixed, err = tail(provider.Fields(respelt))
	}
	if err != nil {
		return nil, err
	}
	return &Client{
		config: config, provider: provider, transport: newTransport(len(fixed), key), timeout: timeout,
		tools: tools, fixed: fixed, identity: identity, warmup: newWarmup(timeout),
		probe: &contextProbe{cutAt: map[int]bool{}},
	}, nil
}

// tail returns some fields as the end of a JSON object.
func tail(fields map[string]any) ([]byte, error) {
	if len(fields) == 0 {
		return []byte("}"), nil
	}
	fixed, err := json.Marshal(fields)
	if err != nil {
		return nil, fmt.Errorf("tools and settings: %w", err)
	}
	fixed[0] = ','
	return fixed, nil
}

// Fingerprint identifies the endpoint and all of a request but its input.
// It goes by the schemas as written, so that a new way of respelling them loses no recording.
func (c *Client) Fingerprint() string {
	config, _ := json.Marshal(c.config) // NewClient marshalled the only part that can fail
	sum := sha256.Sum256(slices.Concat(config, c.identity, []byte(c.listing)))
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
	exchange := &Exchange{transport: c.transport, tail: c.fixed}
	whole := question
	if question.Tools == nil {
		whole.SystemShared = whole.System == ""
		whole.System = paragraphs(c.listing, whole.System)
	} else {
		whole.Tools, _ = portable(question.Tools, c.config.API)
		if exchange.tail, err = tail(c.provider.Fields(whole.Tools)); err != nil {
			return Reply{}, &Failure{Kind: Refused, Message: err.Error()}
		}
	}
	whole.System = paragraphs(c.config.SystemPrompt, whole.System)
	attempt, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	reply, err = c.send(attempt, whole, exchange)
	if cut := c.CheckRead(question, reply.Usage); cut != nil {
		return reply, cut
	}
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case attempt.Err() != nil:
		return reply, Failf(TimedOut, "no complete reply in %s; --timeout allows longer", c.timeout)
	}
	return reply, err
}

// Replay reads the Raw of an earlier reply, without the network.
func (c *Client) Replay(ctx context.Context, raw []byte) (Reply, error) {
	return c.send(ctx, Question{}, &Exchange{status: http.StatusOK, Reply: raw})
}

func (c *Client) send(ctx context.Context, question Question, exchange *Exchange) (Reply, error) {
	reply, err := c.provider.Send(ctx, question, exchange)
	if err == nil {
		err = reply.finish()
		return reply, err
	}
	reported := c.provider.ReadError(exchange.Reply)
	failure := classify(err, exchange, reported)
	if failure.CallLost && question.Texts == nil {
		return Reply{CallLost: true, Text: cmp.Or(reported.Output, reported.Message), Raw: exchange.Reply}, nil
	}
	return reply, failure
}

// finish drops reasoning that a server left in the text, and refuses a reply with nothing else.
func (r *Reply) finish() error {
	if _, answer, closed := strings.Cut(r.Text, "</think>"); closed {
		r.Text = answer
	} else if strings.HasPrefix(strings.TrimSpace(r.Text), "<think>") && len(r.Calls) == 0 {
		return CutOff("inside its reasoning")
	}
	if r.Text = strings.TrimSpace(r.Text); r.Text == "" && len(r.Calls)+len(r.Vectors) == 0 && !r.CallLost {
		return &Failure{Kind: Refused, Message: "the reply is empty", Empty: true}
	}
	return nil
}
