// Package model calls a model through a Provider, and tries again where that can help.
// Its messages and replies belong to no provider.
package model

import (
	"bytes"
	"encoding/json"

	"github.com/skilldrill/skilldrill/skills/budget"
)

// API is the wire protocol of an endpoint.
type API string

// The protocols of OpenAI, which many servers copy. Other providers declare their own.
const (
	Chat       API = "chat"
	Responses  API = "responses"
	Embeddings API = "embeddings" // turns texts into vectors, and answers no prompt
)

// Config is everything that shapes a request, apart from the tools and the input.
// It holds no secret, because records and baselines store it.
type Config struct {
	ID           string                     `json:"model"`
	BaseURL      string                     `json:"base_url"`
	API          API                        `json:"api"`
	APIVersion   string                     `json:"api_version,omitempty"` // selects Azure's deployment URLs
	SystemPrompt string                     `json:"system_prompt,omitempty"`
	Settings     map[string]json.RawMessage `json:"settings,omitempty"` // added to the request as written
	Offer        Offer                      `json:"offer,omitempty"`
	Budget       budget.Budget              `json:"listing_budget,omitzero"` // of a list
	Embedding    Embedding                  `json:"embedding,omitzero"`
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Parameters  json.RawMessage // nil for a tool that takes nothing
	Strict      *bool
	// EndsShared is set by a client on the last of its own tools, which many requests share and a provider may cache.
	EndsShared bool
}

// Reply is a complete answer: it has text, calls or both, unless its call was lost.
type Reply struct {
	Calls  []Call
	Text   string
	Served string // the model that the endpoint says answered
	Usage  Usage
	Raw    []byte // the body, with the key masked; set on failures too, when one arrived
	// CallLost is set when the endpoint says that the model called a tool, yet gives no call,
	// or that it could not parse what the model wrote.
	CallLost bool
	// Vectors answer a question's Texts, in their order.
	Vectors [][]float32
}

// Call is one tool call. Arguments is JSON text, unless the model got it wrong.
type Call struct {
	ID        string // by which a result refers to it
	Name      string
	Arguments string
	// Thoughts is the signed reasoning that led to the call. Only its provider can read it, and needs it sent back.
	Thoughts string
}

// ArgumentsObject returns the arguments for an API that takes only an object. It is empty if they are not one.
func (c Call) ArgumentsObject() json.RawMessage {
	if arguments := bytes.TrimSpace([]byte(c.Arguments)); json.Valid(arguments) && arguments[0] == '{' {
		return arguments
	}
	return json.RawMessage("{}")
}
