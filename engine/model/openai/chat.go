package openai

import (
	"context"
	"encoding/json"
	"net/http"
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

// chatReply holds only what is used. go-openai's type reads each message three times or more, which took
// an eighth of a run's CPU.
type chatReply struct {
	Model   string
	Usage   sdk.Usage
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content      chatText
			Refusal      string
			FunctionCall *sdk.FunctionCall `json:"function_call"`
			ToolCalls    []struct {
				ID       string
				Function sdk.FunctionCall
			} `json:"tool_calls"`
		}
	}
}

// chatText is a message's content, which comes as text or as a list of parts.
type chatText string

func (t *chatText) UnmarshalJSON(written []byte) error {
	switch written[0] {
	case 'n': // null, as beside most calls
		return nil
	case '[':
		var parts []struct{ Text chatText }
		err := json.Unmarshal(written, &parts)
		for _, part := range parts {
			*t += part.Text
		}
		return err
	default:
		return json.Unmarshal(written, (*string)(t))
	}
}

// requestCatcher takes the place of an HTTP client, and keeps the request that go-openai would have sent.
type requestCatcher struct{ caught *http.Request }

func (c *requestCatcher) Do(request *http.Request) (*http.Response, error) {
	c.caught = request
	return nil, errNoAnswer
}

// newChatRequest has go-openai address and sign a chat request. All requests to one model are alike in that.
func (p *provider) newChatRequest() (*http.Request, error) {
	var catcher requestCatcher
	_, err := p.client(&catcher).CreateChatCompletion(context.Background(), sdk.ChatCompletionRequest{Model: p.config.ID})
	if catcher.caught == nil {
		return nil, model.Failf(model.Misconfigured, "%v", err)
	}
	return catcher.caught, nil
}

func (p *provider) askChat(ctx context.Context, question model.Question, exchange *model.Exchange) (model.Reply, error) {
	post, err := p.chatRequest()
	if err != nil {
		return model.Reply{}, err
	}
	request := struct {
		Model    string        `json:"model"`
		Messages []chatMessage `json:"messages"`
		Stream   bool          `json:"stream"` // some servers stream unless told not to
	}{Model: p.config.ID, Messages: chatMessages(question)}
	var response chatReply
	if err := exchange.Send(ctx, post, &request, &response); err != nil {
		return model.Reply{}, err
	}
	usage := chatUsage(response.Usage, exchange.Reply)
	reply := model.Reply{Served: response.Model, Usage: usage}
	if len(response.Choices) == 0 {
		return reply, errNoAnswer
	}
	choice := response.Choices[0]
	reply.Text = string(choice.Message.Content) + choice.Message.Refusal
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, model.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	if call := choice.Message.FunctionCall; call != nil && call.Name != "" && len(reply.Calls) == 0 {
		reply.Calls = []model.Call{{Name: call.Name, Arguments: call.Arguments}}
	}
	upstream := len(reply.Calls) == 0 && brokenCallUpstream.Match(exchange.Reply)
	meantCall, cutOff := ReadFinish(choice.FinishReason)
	switch {
	case meantCall, upstream:
		reply.CallLost = len(reply.Calls) == 0
	case cutOff:
		return reply, model.CutOff(strings.ToLower(choice.FinishReason))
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
