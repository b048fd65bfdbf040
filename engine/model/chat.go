package model

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

var errNoAnswer = errors.New("the reply holds no answer")

// unfinished holds the finish reasons by which providers say that the model did not get to its end.
var unfinished = []string{
	"length", "max_tokens", "model_length", "model_context_window_exceeded", "content_filter", "safety", "recitation",
	"error", "abort", "insufficient_system_resource",
}

func (c *Client) askChat(ctx context.Context, question Question) (Reply, error) {
	request := openai.ChatCompletionRequest{Model: c.config.ID}
	if system := question.system(c.config); system != "" {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: system})
	}
	for _, turn := range question.turns() {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: turn.Role, Content: turn.Content})
	}
	response, err := c.api.CreateChatCompletion(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Served: response.Model, Usage: Usage{Input: response.Usage.PromptTokens, Output: response.Usage.CompletionTokens}}
	if len(response.Choices) == 0 {
		return reply, errNoAnswer
	}
	choice := response.Choices[0]
	reply.Text = choice.Message.Content + choice.Message.Refusal
	for _, part := range choice.Message.MultiContent {
		reply.Text += part.Text
	}
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, Call{Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	if call := choice.Message.FunctionCall; call != nil && call.Name != "" && len(reply.Calls) == 0 {
		reply.Calls = []Call{{Name: call.Name, Arguments: call.Arguments}}
	}
	switch reason := strings.ToLower(string(choice.FinishReason)); {
	case slices.Contains(unfinished, reason):
		return reply, cutOff(reason)
	case reason == "tool_calls", reason == "function_call", strings.HasSuffix(reason, "malformed_function_call"):
		reply.CallLost = len(reply.Calls) == 0
	}
	return reply, nil
}
