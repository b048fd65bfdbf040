package gemini

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/skilldrill/skilldrill/engine/model"
)

type response struct {
	Model      string `json:"modelVersion"`
	Candidates []struct {
		Content      content `json:"content"`
		FinishReason string  `json:"finishReason"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage usage `json:"usageMetadata"`
}

// usage is the count of tokens as the API writes it. Its prompt includes what was cached, and thoughts are apart.
type usage struct {
	Prompt      int `json:"promptTokenCount"`
	ToolResults int `json:"toolUsePromptTokenCount"`
	Cached      int `json:"cachedContentTokenCount"`
	Candidates  int `json:"candidatesTokenCount"`
	Thoughts    int `json:"thoughtsTokenCount"`
}

func (u usage) tokens() model.Usage {
	return model.Usage{
		Input: u.Prompt + u.ToolResults, CacheRead: u.Cached, Output: u.Candidates + u.Thoughts, Reasoning: u.Thoughts,
	}
}

func (r response) read() (model.Reply, error) {
	reply := model.Reply{Served: r.Model, Usage: r.Usage.tokens()}
	if reason := r.Feedback.BlockReason; reason != "" {
		return reply, model.Failf(model.Refused, "Gemini blocked the input (%s)", reason)
	}
	if len(r.Candidates) == 0 {
		return reply, errors.New("the reply holds no answer")
	}
	candidate := r.Candidates[0]
	for _, p := range candidate.Content.Parts {
		if p.Call != nil {
			reply.Calls = append(reply.Calls, model.Call{
				ID:   cmp.Or(p.Call.ID, fmt.Sprintf("call_%d", len(reply.Calls))), // older models give none
				Name: p.Call.Name, Arguments: cmp.Or(string(p.Call.Arguments), "{}"), Thoughts: p.Signature,
			})
		} else if !p.Thought {
			reply.Text += p.Text
		}
	}
	switch candidate.FinishReason {
	case "STOP":
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL": // the model's own mistake, which must count against it
		reply.Calls, reply.CallLost = nil, true
	default:
		return reply, model.CutOff(cmp.Or(candidate.FinishReason, "no finishReason"))
	}
	return reply, nil
}
