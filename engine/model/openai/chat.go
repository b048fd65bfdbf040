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
	upstream := len(reply.Calls) == 0 && brokenCallUpstream.Match(exchange.Reply)
	meantCall, cutOff := ReadFinish(string(choice.FinishReason))
	switch {
	case meantCall, upstream:
		reply.CallLost = len(reply.Calls) == 0
	case cutOff:
		return reply, model.CutOff(strings.ToLower(string(choice.FinishReason)))
	case len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "":
		reply.CallLost = model.HoldsCall(reasoningIn(exchange.Reply), nil)
	}
	return reply, nil
}

// ReadFinish tells from a chat completion's finish reason whether the model meant to make a call, or was cut off.
func ReadFinish(reason string) (meantCall, cutOff bool) {
	reason, _, _ = strings.Cut(strings.ToLower(reason), ":") // Gemini adds a detail, as in "content_filter: RECITATION"
	ofCalls := []string{"tool_calls", "function_call", "function_call_filter", "malformed_function_call"}
	return slices.Contains(ofCalls, reason), slices.Contains(unfinished, reason)
}
