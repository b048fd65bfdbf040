package gateway

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// mostAttempts is low, since each trial holds a whole agent while it waits.
const mostAttempts = 3

var apiVersion = regexp.MustCompile(`/v1(?:beta|alpha)?$`)

// call is one request of an agent.
type call struct {
	*Gateway
	w       http.ResponseWriter
	request *http.Request
	path    string
	body    []byte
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
		c.path, c.body = withModel(c.maker, c.options.Model, c.path, c.body)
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
	failure := func(body []byte) error {
		return model.Classify(upstream.Provider, nil, response.StatusCode, response.Header, body)
	}
	if succeeded && c.format != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		c.sendHeader(response)
		if err = c.relayEvents(response.Body, key); c.reply.failure != nil {
			return true, failure(c.reply.failure)
		} else if unusable := c.reply.unusable(); unusable != nil {
			return true, cmp.Or(err, error(unusable))
		}
		return true, nil // the agent may hang up once it has the last event
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, mostBytes))
	if body = key.Bytes(body); err != nil {
		return false, err
	}
	if c.format != nil { // any other request may fail: an agent can do without a count of tokens
		if c.take(body); !succeeded || c.reply.failure != nil || !c.reply.finished {
			c.forget()
			return false, failure(body)
		} else if unusable := c.reply.unusable(); unusable != nil {
			return false, unusable
		}
	}
	c.sendHeader(response)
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
		address.Path = apiVersion.ReplaceAllString(base, "") + c.path
	}
	query := c.request.URL.Query()
	query.Del("key")
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, c.request.Method, address.String(), bytes.NewReader(c.body))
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

func (c *call) sendHeader(response *http.Response) {
	maps.Copy(c.w.Header(), response.Header)
	c.w.Header().Del("Content-Length") // masking the key may change it
	c.w.WriteHeader(response.StatusCode)
}

// relayEvents passes on each line as it comes. An event is read before its end goes out,
// so the conversation has it by the time that the agent acts on it.
func (c *call) relayEvents(stream io.Reader, key *secret.Masker) error {
	lines, out := bufio.NewReader(io.LimitReader(stream, mostBytes)), http.NewResponseController(c.w)
	var data []byte
	for {
		line, err := lines.ReadBytes('\n')
		line = key.Bytes(line)
		if more, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(data, more...)
		}
		if len(data) > 0 && (err != nil || len(bytes.TrimSpace(line)) == 0) {
			c.take(data)
			data = nil
		}
		_, _ = c.w.Write(line) // if the agent has gone, the request's context says so
		if waiting, _ := lines.Peek(lines.Buffered()); bytes.IndexByte(waiting, '\n') < 0 {
			_ = out.Flush()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// take reads a whole reply, or one event.
func (c *call) take(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch parsed := gjson.ParseBytes(data); {
	case string(bytes.TrimSpace(data)) == "[DONE]":
		c.reply.finished = true
	case !gjson.ValidBytes(data):
	case parsed.Get("error").Type != gjson.Null, parsed.Get("type").Str == "error":
		c.reply.failure = data
	default:
		c.format.read(c.reply, parsed)
	}
}

// forget drops what was read of a failed attempt.
func (c *call) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	*c.reply = reply{Turn: transcript.Turn{Role: model.Assistant, Aside: c.reply.Aside}}
}
