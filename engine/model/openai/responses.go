package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
)

func (p *provider) askResponses(ctx context.Context, question model.Question, exchange *model.Exchange) (model.Reply, error) {
	request := sdk.CreateResponseRequest{Model: p.config.ID, Instructions: question.System, Input: responsesInput(question.Messages)}
	if p.config.Settings["store"] == nil { // unlike chat completions, this API keeps every prompt unless told not to
		request.Store = new(false)
	}
	response, err := p.client(exchange).CreateResponse(ctx, request)
	if err != nil {
		return model.Reply{}, err
	}
	reply := model.Reply{Served: response.Model}
	if response.Usage != nil {
		reply.Usage = responsesUsage(response.Usage)
	}
	if response.Error != nil || response.Output == nil {
		return reply, errNoAnswer
	}
	// go-openai leaves the items untyped.
	var items []sdk.ResponseOutputItem
	encoded, _ := json.Marshal(response.Output)
	if err := json.Unmarshal(encoded, &items); err != nil {
		return reply, err
	}
	for _, item := range items {
		switch item.Type {
		case "function_call":
			reply.Calls = append(reply.Calls, model.Call{ID: item.CallID, Name: item.Name, Arguments: item.Arguments})
		case "message":
			for _, part := range item.Content {
				reply.Text += part.Text + part.Refusal
			}
		}
	}
	if response.IncompleteDetails != nil && response.IncompleteDetails.Reason != "" {
		return reply, model.CutOff(response.IncompleteDetails.Reason)
	}
	if cmp.Or(response.Status, sdk.ResponseStatusCompleted) != sdk.ResponseStatusCompleted {
		return reply, model.CutOff(string(response.Status))
	}
	return reply, nil
}

// withoutEcho drops the copy of the request that this API returns, which would make
// every stored reply as large as the catalogue.
func withoutEcho(body []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil || fields["tools"] == nil && fields["instructions"] == nil {
		return bytes.TrimSpace(body)
	}
	delete(fields, "tools")
	delete(fields, "instructions")
	trimmed, _ := json.Marshal(fields)
	return trimmed
}
