package model

import (
	"encoding/json"
	"errors"
	"maps"

	"github.com/sashabaranov/go-openai"
)

// ChooseAPI is for a config that names no protocol. It gets chat, unless go-openai knows that this model,
// with these settings, takes tools only through the Responses API.
func (c *Config) ChooseAPI() {
	request := openai.ChatCompletionRequest{Model: c.ID, Tools: make([]openai.Tool, 1)}
	_ = json.Unmarshal(c.Settings["reasoning_effort"], &request.ReasoningEffort) // absent means the default effort
	if c.API = Chat; errors.Is(openai.NewReasoningValidator().Validate(request), openai.ErrReasoningToolsRequireResponses) {
		c.API, c.Settings = Responses, forResponses(c.Settings)
	}
}

// forResponses respells the settings of chat that the Responses API refuses under those names.
// One that is written both ways stays, for the endpoint to refuse.
func forResponses(written map[string]json.RawMessage) map[string]json.RawMessage {
	settings := maps.Clone(written)
	for _, moved := range []struct{ from, to, within string }{
		{"reasoning_effort", "reasoning", "effort"},
		{"verbosity", "text", "verbosity"},
		{"max_completion_tokens", "max_output_tokens", ""},
	} {
		value := settings[moved.from]
		if value == nil || settings[moved.to] != nil {
			continue
		}
		if moved.within != "" {
			value, _ = json.Marshal(map[string]json.RawMessage{moved.within: value}) // it was read as JSON
		}
		settings[moved.to] = value
		delete(settings, moved.from)
	}
	return settings
}
