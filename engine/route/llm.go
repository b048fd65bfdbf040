package route

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/skills"
)

// Endpoint is a language model and the way to reach it.
type Endpoint struct {
	Config  model.Config
	Key     string
	Timeout time.Duration
	Valve   *admission.Valve // shared by every router that calls the endpoint
	Meter   model.Meter
}

// LLM routes by offering a language model each skill as one tool.
type LLM struct {
	*model.Caller
	skillOf map[string]string
}

// NewLLM returns a router that offers all of the listings to the endpoint.
func NewLLM(endpoint Endpoint, listings []skills.Listing) (*LLM, error) {
	tools, skillOf := Tools(listings)
	client, err := model.NewClient(endpoint.Config, tools, endpoint.Key, endpoint.Timeout)
	if err != nil {
		return nil, err
	}
	return &LLM{Caller: &model.Caller{Client: client, Valve: endpoint.Valve, Meter: endpoint.Meter}, skillOf: skillOf}, nil
}

// Route asks the model. Its errors are those of model.Caller.Call.
func (l *LLM) Route(ctx context.Context, request Request) (Decision, error) {
	question, skillOf := l.ask(request)
	outcome, err := l.Call(ctx, question)
	decision, err := decide(skillOf, outcome.Reply, err)
	decision.Attempts, decision.LatencyMS = outcome.Attempts, milliseconds(outcome.Latency)
	return decision, err
}

// Reread makes the decision again from the Raw of an earlier one.
func (l *LLM) Reread(ctx context.Context, request Request, raw string) (Decision, error) {
	_, skillOf := l.ask(request)
	reply, err := l.Replay(ctx, []byte(raw))
	return decide(skillOf, reply, err)
}

// Estimate guesses the input tokens of a request.
func (l *LLM) Estimate(request Request) int {
	question, _ := l.ask(request)
	return l.EstimateTokens(question)
}

func (l *LLM) ask(request Request) (question model.Question, skillOf map[string]string) {
	question, skillOf = model.Question{Input: request.Input, History: request.History}, l.skillOf
	if len(request.Skills) > 0 {
		question.Tools, skillOf = Tools(request.Skills)
	}
	return question, skillOf
}

func decide(skillOf map[string]string, reply model.Reply, err error) (Decision, error) {
	decision := Decision{Text: reply.Text, Served: reply.Served, Tokens: reply.Usage, Raw: string(reply.Raw)}
	if err != nil {
		return decision, err
	}
	for _, call := range reply.Calls {
		skill, offered := skillOf[call.Name]
		switch {
		case !offered:
			decision.Malformed = fmt.Sprintf("called %q, which is not on offer", call.Name)
			continue
		case !readable(call.Arguments):
			decision.Malformed = fmt.Sprintf("the arguments for %s are not a JSON object", skill)
		}
		decision.Calls = append(decision.Calls, Call{Skill: skill, Arguments: call.Arguments})
		if !slices.Contains(decision.Fired, skill) {
			decision.Fired = append(decision.Fired, skill)
		}
	}
	if len(reply.Calls) == 0 && (reply.CallLost || strandedCall(reply.Text, skillOf)) {
		decision.Malformed = "a call was left unparsed in the text"
	}
	return decision, nil
}

// readable accepts what servers send for a tool that takes nothing, as well as an object.
func readable(arguments string) bool {
	arguments = strings.TrimSpace(arguments)
	return arguments == "" || arguments == "null" || arguments[0] == '{' && json.Valid([]byte(arguments))
}
