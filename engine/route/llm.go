package route

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/skills"
)

// Endpoint is a language model and the way to reach it.
type Endpoint struct {
	Config  model.Config
	Key     string
	Timeout time.Duration
	Limiter *admission.Limiter // shared by every router that calls the endpoint
	Meter   model.Meter
}

// LLM routes by offering the skills to a language model, in the way that its Config names.
type LLM struct {
	*model.Caller
	config model.Config
	own    offering
}

// NewLLM returns a router that offers all of the listings to the endpoint.
func NewLLM(endpoint Endpoint, listings []skills.Listing) (*LLM, error) {
	own := offer(endpoint.Config, listings)
	client, err := providers.NewClient(endpoint.Config, own.tools, endpoint.Key, endpoint.Timeout)
	if err != nil {
		return nil, err
	}
	caller := &model.Caller{Client: client.WithListing(own.listing), Limiter: endpoint.Limiter, Meter: endpoint.Meter}
	return &LLM{Caller: caller, config: endpoint.Config, own: own}, nil
}

// Route asks the model. Its errors are those of model.Caller.Call.
func (l *LLM) Route(ctx context.Context, request Request) (Decision, error) {
	question, offered := l.ask(request)
	outcome, err := l.Call(ctx, question)
	decision, err := offered.decide(outcome.Reply, err)
	decision.Attempts, decision.LatencyMS = outcome.Attempts, milliseconds(outcome.Latency)
	return decision, err
}

// Reread makes the decision again from the Raw of an earlier one.
func (l *LLM) Reread(ctx context.Context, request Request, raw string) (Decision, error) {
	question, offered := l.ask(request)
	reply, err := l.Replay(ctx, []byte(raw))
	if err == nil {
		err = l.CheckRead(question, reply.Usage)
	}
	return offered.decide(reply, err)
}

// Fingerprint identifies all that is sent with every request. It covers the host's view of skills that the
// whole list had no room for, since a case's shorter list may show them.
func (l *LLM) Fingerprint() string { return l.Caller.Fingerprint() + l.own.hostViews }

// Estimate guesses the input tokens of a request.
func (l *LLM) Estimate(request Request) int {
	question, _ := l.ask(request)
	return l.EstimateTokens(question)
}

func (l *LLM) ask(request Request) (model.Question, offering) {
	question, offered := model.Prompt(request.Input, request.History...), l.own
	if len(request.Skills) > 0 {
		offered = offer(l.config, request.Skills)
		question.System, question.Tools = offered.listing, append([]model.Tool{}, offered.tools...) // never nil, which means the router's own
	}
	return question, offered
}

func (o offering) decide(reply model.Reply, err error) (Decision, error) {
	decision := Decision{Text: reply.Text, Served: reply.Served, Tokens: reply.Usage, Raw: string(reply.Raw), Overrun: o.overrun}
	if err == nil {
		o.read(reply, &decision)
	}
	return decision, err
}

// readable accepts what servers send for a tool that takes nothing, as well as an object.
func readable(arguments string) bool {
	arguments = strings.TrimSpace(arguments)
	return arguments == "" || arguments == "null" || arguments[0] == '{' && json.Valid([]byte(arguments))
}
