package openai

import (
	"encoding/json"
	"errors"
	"maps"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
)

// chooseAPI is for a config that names no protocol. It gets chat, unless go-openai knows that this model,
// with these settings, takes tools only through the Responses API.
func chooseAPI(c *model.Config) {
	request := sdk.ChatCompletionRequest{Model: c.ID, Tools: make([]sdk.Tool, 1)}
	_ = json.Unmarshal(c.Settings["reasoning_effort"], &request.ReasoningEffort) // absent means the default effort
	if c.API = model.Chat; errors.Is(sdk.NewReasoningValidator().Validate(request), sdk.ErrReasoningToolsRequireResponses) {
		c.API, c.Settings = model.Responses, forResponses(c.Settings)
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
