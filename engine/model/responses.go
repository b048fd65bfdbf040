package model

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/sashabaranov/go-openai"
)

func (c *Client) askResponses(ctx context.Context, question Question) (Reply, error) {
	var messages []openai.ResponseInputMessage
	for _, turn := range question.turns() {
		messages = append(messages, openai.ResponseInputMessage{Role: turn.Role, Content: turn.Content})
	}
	request := openai.CreateResponseRequest{Model: c.config.ID, Instructions: question.system(c.config), Input: messages}
	if c.config.Settings["store"] == nil { // unlike chat completions, this API keeps every prompt unless told not to
		request.Store = new(false)
	}
	response, err := c.api.CreateResponse(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Served: response.Model}
	if response.Usage != nil {
		reply.Usage = Usage{Input: response.Usage.InputTokens, Output: response.Usage.OutputTokens}
	}
	if response.Error != nil || response.Output == nil {
		return reply, errNoAnswer
	}
	// go-openai leaves the items untyped.
	var items []openai.ResponseOutputItem
	encoded, _ := json.Marshal(response.Output)
	if err := json.Unmarshal(encoded, &items); err != nil {
		return reply, err
	}
	for _, item := range items {
		switch item.Type {
		case "function_call":
			reply.Calls = append(reply.Calls, Call{Name: item.Name, Arguments: item.Arguments})
		case "message":
			for _, part := range item.Content {
				reply.Text += part.Text + part.Refusal
			}
		}
	}
	if response.IncompleteDetails != nil && response.IncompleteDetails.Reason != "" {
		return reply, cutOff(response.IncompleteDetails.Reason)
	}
	if cmp.Or(response.Status, openai.ResponseStatusCompleted) != openai.ResponseStatusCompleted {
		return reply, cutOff(string(response.Status))
	}
	return reply, nil
}

// withoutEcho drops the copy of the request that this API returns, which would make
// every stored reply as large as the catalogue.
func withoutEcho(body []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil || fields["tools"] == nil && fields["instructions"] == nil {
		return body
	}
	delete(fields, "tools")
	delete(fields, "instructions")
	trimmed, _ := json.Marshal(fields)
	return trimmed
}
