package anthropic

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/skilldrill/skilldrill/engine/model"
)

type response struct {
	Model      string            `json:"model"`
	Content    []json.RawMessage `json:"content"`
	StopReason string            `json:"stop_reason"`
	Usage      usage             `json:"usage"`
}

// usage is the count of tokens as the API writes it. Its input leaves out all that was cached.
type usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Written    struct {
		Hour int `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
	Details struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

func (u usage) tokens() model.Usage {
	return model.Usage{
		Input: u.Input + u.CacheRead + u.CacheWrite, Output: u.Output, Reasoning: u.Details.Thinking,
		CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, CacheWriteHour: u.Written.Hour,
	}
}

func (r response) read() (model.Reply, error) {
	reply := model.Reply{Served: r.Model, Usage: r.Usage.tokens()}
	if r.Content == nil {
		return reply, errors.New("the reply holds no answer")
	}
	var thoughts []json.RawMessage
	for _, raw := range r.Content {
		var b block
		if err := json.Unmarshal(raw, &b); err != nil {
			return reply, err
		}
		switch b.Type {
		case "text":
			reply.Text += b.Text
		case "thinking", "redacted_thinking":
			thoughts = append(thoughts, raw)
		case "tool_use":
			arguments := string(renameKeys(b.Input, unescapeKey))
			reply.Calls = append(reply.Calls, model.Call{ID: b.ID, Name: b.Name, Arguments: arguments})
		}
	}
	if len(thoughts) > 0 && len(reply.Calls) > 0 {
		encoded, _ := json.Marshal(thoughts) // they were read as JSON
		reply.Calls[0].Thoughts = string(encoded)
	}
	switch r.StopReason {
	case "end_turn", "stop_sequence":
	case "tool_use":
		reply.CallLost = len(reply.Calls) == 0
	case "refusal":
		return reply, model.Failf(model.Refused, "Anthropic's safety filter stopped the reply (refusal)")
	default:
		return reply, model.CutOff(cmp.Or(r.StopReason, "no stop_reason"))
	}
	return reply, nil
}
