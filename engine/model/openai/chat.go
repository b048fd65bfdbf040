package openai

import (
	"context"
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
	if err := exchange.Send(ctx, post, &request); err != nil {
		return model.Reply{}, err
	}
	return readChat(exchange.Reply)
}

// ReadFinish tells from a chat completion's finish reason whether the model meant to make a call, or was cut off.
func ReadFinish(reason string) (meantCall, cutOff bool) {
	reason, _, _ = strings.Cut(strings.ToLower(reason), ":") // Gemini adds a detail, as in "content_filter: RECITATION"
	ofCalls := []string{"tool_calls", "function_call", "function_call_filter", "malformed_function_call"}
	return slices.Contains(ofCalls, reason), slices.Contains(unfinished, reason)
}
