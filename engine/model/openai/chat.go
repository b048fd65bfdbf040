package openai

import (
	"context"
	"errors"
	"slices"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
)

// unfinished holds the finish reasons by which providers say that the model did not get to its end.
var unfinished = []string{
	"length", "max_tokens", "model_length", "model_context_window_exceeded", "content_filter", "safety", "recitation",
	"error", "abort", "insufficient_system_resource",
}

func (p *provider) askChat(ctx context.Context, question model.Question, exchange *model.Exchange) (model.Reply, error) {
	exchange.Request = struct {
		Model    string        `json:"model"`
		Messages []chatMessage `json:"messages"`
		Stream   bool          `json:"stream"` // some servers stream unless told not to
	}{Model: p.config.ID, Messages: chatMessages(question)}
	response, err := p.client(exchange).CreateChatCompletion(ctx, sdk.ChatCompletionRequest{Model: p.config.ID})
	if errors.Is(err, sdk.ErrChatCompletionInvalidModel) {
		err = &model.Failure{Kind: model.Misconfigured, Message: err.Error()}
	}
	if err != nil {
		return model.Reply{}, err
	}
	usage := chatUsage(response.Usage, exchange.Reply)
	reply := model.Reply{Served: response.Model, Usage: usage}
	if len(response.Choices) == 0 {
		return reply, errNoAnswer
	}
	choice := response.Choices[0]
	reply.Text = choice.Message.Content + choice.Message.Refusal
	for _, part := range choice.Message.MultiContent {
		reply.Text += part.Text
	}
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, model.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	if call := choice.Message.FunctionCall; call != nil && call.Name != "" && len(reply.Calls) == 0 {
		reply.Calls = []model.Call{{Name: call.Name, Arguments: call.Arguments}}
	}
	// Gemini adds a detail, as in "content_filter: RECITATION".
	reason, _, _ := strings.Cut(strings.ToLower(string(choice.FinishReason)), ":")
	noCall := len(reply.Calls) == 0
	switch {
	case reason == "function_call_filter", reason == "malformed_function_call",
		noCall && brokenCallUpstream.Match(exchange.Reply):
		reply.CallLost = noCall
	case slices.Contains(unfinished, reason):
		return reply, model.CutOff(strings.ToLower(string(choice.FinishReason)))
	case reason == "tool_calls", reason == "function_call":
		reply.CallLost = noCall
	case noCall && strings.TrimSpace(reply.Text) == "":
		reply.CallLost = model.HoldsCall(reasoningIn(exchange.Reply), nil)
	}
	return reply, nil
}
