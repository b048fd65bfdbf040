package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// mostAttempts is low, since each trial holds a whole agent while it waits.
const mostAttempts = 3

var apiVersion = lazy.Regexp(`/v1(?:beta|alpha)?$`)

// call is one request of an agent.
type call struct {
	*Gateway
	w       http.ResponseWriter
	request *http.Request
	path    string
	body    string
	outline outline
	maker   Maker
	format  *format // nil, like reply, if it asks no model to reply
	reply   *reply
}

// forward asks upstream. The gateway does the retrying, so that all trials share what it learns of a rate limit.
func (c *call) forward() {
	upstream := c.options.Upstreams[c.maker]
	if upstream.BaseURL == nil || upstream.Unusable != nil {
		c.fail(model.Failf(model.Misconfigured, "the agent called %s's API: %v", c.maker, cmp.Or(upstream.Unusable, errors.ErrUnsupported)))
		return
	}
	if c.format != nil && c.options.Model != "" {
		c.askFor(c.options.Model)
	}
	outcome, err := model.Retrier{
		Limiter: c.options.Limiter, Meter: c.options.Meter, Tokens: len(c.body) / 4, Most: mostAttempts,
		Try: func(ctx context.Context) (model.Reply, error) {
			err := c.attempt(ctx, upstream)
			return model.Reply{Usage: c.tokens()}, err
		},
	}.Run(c.request.Context())
	c.mu.Lock()
	c.result.Attempts += outcome.Attempts
	c.result.Latency += outcome.Latency
	c.mu.Unlock()
	// An agent may drop an aside when it has its answer, but not a turn of the conversation.
	if abandoned := errors.Is(err, context.Canceled); abandoned && c.reply != nil && !c.reply.Aside {
		c.fail(model.Failf(model.Refused, "the agent did not wait for the model's reply"))
	} else if err != nil && !abandoned {
		c.fail(err)
	}
}

func (c *call) tokens() model.Usage {
	if c.reply == nil || !c.reply.Tokens.Valid() {
		return model.Usage{}
	}
	return c.reply.Tokens
}

// fail ends the trial. The agent is being stopped, so it gets no reply that it might act on.
func (c *call) fail(err error) {
	c.mu.Lock()
	c.result.Err = cmp.Or(c.result.Err, err)
	c.mu.Unlock()
	c.stop(err)
	panic(http.ErrAbortHandler)
}

func (c *call) attempt(ctx context.Context, upstream Upstream) error {
	bounded, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	started, err := c.exchange(bounded, upstream)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case bounded.Err() != nil:
		err = model.Failf(model.TimedOut, "no complete reply in %s; --timeout allows longer", c.options.Timeout)
	}
	failure := model.Classify(upstream.Provider, err, 0, nil, nil)
	if started { // part of the reply has reached the agent, so it cannot be asked for again
		failure.Kind = model.Refused
	}
	return failure
}

func (c *call) exchange(ctx context.Context, upstream Upstream) (started bool, err error) {
	request, err := c.outgoing(ctx, upstream)
	if err != nil {
		return false, err
	}
	response, err := c.options.Client.Do(request)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	key, succeeded := secret.ForKeys(upstream.Key), response.StatusCode/100 == 2
	failure := func(body []byte) *model.Failure {
		return model.Classify(upstream.Provider, nil, response.StatusCode, response.Header, body)
	}
	if succeeded && c.format != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		c.sendHeader(response, key)
		err = c.relayEvents(response.Body, key)
		if c.reply.failure != nil && !c.takeLostCall(failure(c.reply.failure)) {
			return true, failure(c.reply.failure)
		} else if unusable := c.reply.unusable(); unusable != nil {
			return true, cmp.Or(err, unusable)
		}
		return true, nil // the agent may hang up once it has the last event
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, mostBytes))
	if body = key.Bytes(body); err != nil {
		return false, err
	}
	switch {
	case c.format == nil && !succeeded && embeds(c.path): // an agent may pick its tools by their embeddings
		return false, failure(body)
	case c.format == nil: // it can do without a list of models, or a count of tokens
	case c.takeWhole(body) && succeeded:
		if unusable := c.reply.unusable(); unusable != nil {
			return false, unusable
		}
	default:
		if c.forget(); !c.takeLostCall(failure(body)) {
			return false, failure(body)
		}
		c.replyPlainly()
		return true, nil
	}
	c.sendHeader(response, key)
	_, _ = c.w.Write(body) // the agent may have gone
	return true, nil
}

// outgoing is the agent's request with the real address and key.
func (c *call) outgoing(ctx context.Context, upstream Upstream) (*http.Request, error) {
	address := *upstream.BaseURL
	// An OpenAI base URL holds the API's version. The others' clients add it, though people often write it too.
	if base := strings.TrimRight(address.Path, "/"); c.maker == OpenAI && base != "" {
		address.Path = base + strings.TrimPrefix(c.path, "/v1")
	} else {
		address.Path = apiVersion().ReplaceAllString(base, "") + c.path
	}
	query := c.request.URL.Query()
	query.Del("key")
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, c.request.Method, address.String(), strings.NewReader(c.body))
	if err != nil {
		return nil, err
	}
	request.Header = c.request.Header.Clone()
	// Without Accept-Encoding, the client unpacks the reply, so that it can be read.
	for _, name := range []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key", "Api-Key", "Cookie", "Accept-Encoding", "Connection", "Expect"} {
		request.Header.Del(name)
	}
	switch {
	case upstream.Key == "":
	case c.maker == Anthropic:
		request.Header.Set("X-Api-Key", upstream.Key)
	case c.maker == Gemini:
		request.Header.Set("X-Goog-Api-Key", upstream.Key)
	default:
		request.Header.Set("Authorization", "Bearer "+upstream.Key)
	}
	return request, nil
}

func (c *call) sendHeader(response *http.Response, key *secret.Masker) {
	for name, values := range response.Header {
		for _, value := range values {
			c.w.Header().Add(name, key.Text(value))
		}
	}
	c.w.Header().Del("Content-Length") // masking the key may change it
	c.w.WriteHeader(response.StatusCode)
}
