package faults

import (
	"cmp"
	"encoding/json"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// readMessage reads a reply of Anthropic's Messages API.
func readMessage(body []byte) (said completion) {
	var wire struct {
		Content []struct {
			Type, Text, Name string
			Input            json.RawMessage
		}
	}
	_ = json.Unmarshal(body, &wire) // a part of another shape is left empty
	for _, block := range wire.Content {
		if said.Text += block.Text; block.Type == "tool_use" && said.Calls == nil {
			said.Calls, said.Arguments = []string{block.Name}, string(block.Input)
		}
	}
	return said
}

// intoMessage gives broken arguments as a string, since this API holds them as JSON and not as text.
func intoMessage(said completion, body map[string]any) {
	blocks, reason := []any{}, "end_turn"
	if said.Text != "" {
		blocks = append(blocks, map[string]any{"type": "text", "text": said.Text})
	}
	if len(said.Calls) > 0 {
		input, err := jsonvalue.Decode([]byte(cmp.Or(said.Arguments, "{}")))
		if reason = "tool_use"; err != nil {
			input = said.Arguments
		}
		blocks = append(blocks, map[string]any{"type": "tool_use", "id": "call_0", "name": said.Calls[0], "input": input})
	}
	if said.CutOff {
		reason = "max_tokens"
	}
	body["content"], body["stop_reason"] = blocks, reason
}

// readCandidate reads a reply of Gemini's generateContent.
func readCandidate(body []byte) (said completion) {
	var wire struct {
		Candidates [1]struct {
			Content struct {
				Parts []struct {
					Text         string
					Thought      bool
					FunctionCall *struct {
						Name string
						Args json.RawMessage
					}
				}
			}
		}
	}
	_ = json.Unmarshal(body, &wire) // a part of another shape is left empty
	for _, part := range wire.Candidates[0].Content.Parts {
		if call := part.FunctionCall; call != nil && said.Calls == nil {
			said.Calls, said.Arguments = []string{call.Name}, string(call.Args)
		} else if !part.Thought {
			said.Text += part.Text
		}
	}
	return said
}

// intoCandidate reports a call with broken arguments and leaves it out, as Gemini does.
func intoCandidate(said completion, body map[string]any) {
	parts, reason := []any{}, "STOP"
	if said.Text != "" {
		parts = append(parts, map[string]any{"text": said.Text})
	}
	switch arguments, err := jsonvalue.Decode([]byte(cmp.Or(said.Arguments, "{}"))); {
	case said.CutOff:
		reason = "MAX_TOKENS"
	case err != nil:
		reason = "MALFORMED_FUNCTION_CALL"
	case len(said.Calls) > 0:
		parts = append(parts, map[string]any{"functionCall": map[string]any{"name": said.Calls[0], "args": arguments}})
	}
	content := map[string]any{"role": "model", "parts": parts}
	body["candidates"] = []any{map[string]any{"content": content, "finishReason": reason}}
}
