// Package model makes one call to an OpenAI-compatible endpoint, and reads what providers really send back.
package model

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/skilldrill/skilldrill/skills/budget"
)

// API is the wire protocol of an endpoint.
type API string

// The protocols.
const (
	Chat      API = "chat"
	Responses API = "responses"
)

// UnmarshalText accepts the names of the protocols.
func (a *API) UnmarshalText(text []byte) error {
	if *a = API(strings.ToLower(string(text))); *a != Chat && *a != Responses && *a != Embeddings {
		return fmt.Errorf("%q is not a protocol; use chat, responses or embeddings", text)
	}
	return nil
}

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

// ReservedSetting reports whether the client writes this field of a request itself.
func ReservedSetting(name string) bool {
	switch name {
	case "model", "messages", "input", "instructions", "tools", "functions", "stream", "background", "n":
		return true
	}
	return false
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Parameters  json.RawMessage // nil for a tool that takes nothing
	Strict      *bool
}

// Reply is a complete answer: it has text, calls or both.
type Reply struct {
	Calls  []Call
	Text   string
	Served string // the model that the endpoint says answered
	Usage  Usage
	Raw    []byte // the body, with the key masked; set on failures too, when one arrived
	// CallLost is set when the endpoint says that the model called a tool, yet gives no call.
	CallLost bool
	// Vectors answer a question's Texts, in their order.
	Vectors [][]float32
}

// Call is one tool call. Arguments is JSON text, unless the model got it wrong.
type Call struct {
	Name      string
	Arguments string
}

// Usage counts tokens. Zero means that the endpoint did not say.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}
