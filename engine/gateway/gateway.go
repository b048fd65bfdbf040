// Package gateway is the loopback endpoint between an agent and its model, for one trial. It forwards the bytes
// as they are, holds the real key, counts the calls against the caps, and reads the conversation from the wire.
package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

const (
	// DummyKey is what an agent is given in place of a key.
	DummyKey = "skilldrill-dummy-key"
	// mostBytes bounds a request, and a reply or one event of it.
	mostBytes = 32 << 20
	plainText = "Done."
)

// Upstream is where one maker's requests go.
type Upstream struct {
	BaseURL  *url.URL
	Key      string
	Provider model.Provider // reads its errors
	// Unusable says why no request can be sent there, such as a missing key.
	Unusable error
}

// Options say where requests go, and for how long.
type Options struct {
	// Upstreams may be empty. Every request then gets a plain reply, and no model is asked.
	Upstreams map[Maker]Upstream
	Client    *http.Client
	// Model, unless empty, replaces the model that the agent asks for.
	Model   string
	Timeout time.Duration // of one call
	Limiter *admission.Limiter
	Meter   model.Meter
	// Enough, unless nil, is asked before each request. Once it holds, the gateway gives plain replies itself.
	Enough func(transcript.Conversation) bool
	// Lossy is set when a reply may be damaged on its way to the agent. One that is asked for again is then no turn.
	Lossy bool
}

// Result is what went through a gateway.
type Result struct {
	Conversation transcript.Conversation
	Served       string
	Tokens       model.Usage
	Attempts     int
	Latency      time.Duration // spent waiting for the model
	// Malformed says why one of the model's calls could not be used.
	Malformed string
	// Opening is the first request that offered tools, which shows what the agent tells its model.
	Opening []byte
	// Ended is set if the gateway gave a plain reply, so that the agent did not run to its own end.
	Ended bool
	// Err is the first failure upstream. It makes the trial an error, whatever the agent went on to do.
	Err error

	replies []*reply
}

// Gateway serves one trial.
type Gateway struct {
	// URL has a secret path, so that no other program on this machine can use the key. OpenAI's clients add /v1.
	URL  string
	Port int

	options  Options
	prefix   string
	server   *http.Server
	stop     context.CancelCauseFunc
	handlers sync.WaitGroup

	mu      sync.Mutex
	closed  bool
	replies []*reply
	result  Result
}

// Listen starts a gateway. The context that it returns ends at the first failure upstream: an agent would
// otherwise retry for minutes. Close must follow.
func Listen(ctx context.Context, options Options) (*Gateway, context.Context, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	g := &Gateway{options: options, prefix: "/" + strings.ToLower(rand.Text()), Port: listener.Addr().(*net.TCPAddr).Port}
	g.URL = "http://" + listener.Addr().String() + g.prefix
	ctx, g.stop = context.WithCancelCause(ctx)
	g.server = &http.Server{
		Handler: http.HandlerFunc(g.serve), ReadHeaderTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	go func() { _ = g.server.Serve(listener) }() // it ends when it is closed
	return g, ctx, nil
}

// Close stops the gateway, and says what it saw.
func (g *Gateway) Close() Result {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.stop(nil)
	_ = g.server.Close()
	g.handlers.Wait()
	g.result.Conversation, g.result.replies = g.conversation(), g.replies
	for _, r := range g.replies {
		g.result.Tokens.Add(r.Tokens)
		if r.lostCall() {
			g.result.Malformed = "the endpoint could not parse the model's call"
		}
		if !r.Aside && g.result.Opening == nil {
			g.result.Opening = []byte(r.request)
		}
		if !r.Aside || g.result.Served == "" {
			g.result.Served = cmp.Or(r.served, g.result.Served)
		}
	}
	return g.result
}

func (g *Gateway) conversation() (turns transcript.Conversation) {
	for _, r := range g.replies {
		if r.finished && !r.lost {
			turns = append(turns, r.Turn)
		}
	}
	return turns
}

func (g *Gateway) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.closed {
		g.handlers.Add(1)
	}
	return !g.closed
}

func (g *Gateway) serve(w http.ResponseWriter, r *http.Request) {
	path, ours := strings.CutPrefix(r.URL.Path, g.prefix)
	c := &call{Gateway: g, w: w, request: r, path: path, maker: makerOfOther(r, path)}
	if format := formatOf(path); format != nil && r.Method == http.MethodPost { // a GET would list stored replies
		c.format, c.maker = format, format.maker
	}
	open := c.format != nil || c.maker != "" && len(g.options.Upstreams) > 0
	if !ours || !open || strings.Contains(path, "..") || !g.enter() {
		http.NotFound(w, r)
		return
	}
	defer g.handlers.Done()
	var err error
	if c.body, err = readBody(w, r); err != nil {
		c.fail(model.Failf(model.TooLarge, "the agent's request could not be read, within the limit of 32 MiB: %v", err))
	} else if c.format != nil && !c.begin() {
		c.replyPlainly()
	} else {
		c.forward()
	}
}

// begin notes what a request tells the model. It reports false if the model is not to be asked.
func (c *call) begin() bool {
	c.outline = outlineOf(c.path, c.body)
	c.reply = &reply{Turn: transcript.Turn{Role: model.Assistant, Aside: !c.outline.offersTools}, request: c.body}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.options.Lossy {
		c.reply.question = Question(c.body)
		for _, earlier := range c.replies {
			earlier.lost = earlier.lost || earlier.question == c.reply.question
		}
	}
	c.replies = append(c.replies, c.reply)
	if c.unanswered(func(*transcript.ToolCall) bool { return true }) != nil {
		c.format.results(gjson.Parse(c.body), c.noteResult)
	}
	enough := c.options.Enough
	c.result.Ended = c.result.Ended || len(c.options.Upstreams) == 0 || enough != nil && enough(c.conversation())
	return !c.result.Ended
}

func (g *Gateway) noteResult(idOrName, text string) {
	if call := g.unanswered(func(call *transcript.ToolCall) bool { return cmp.Or(call.ID, call.Name) == idOrName }); call != nil {
		call.Result, call.Answered = text, true
	}
}

// unanswered returns the first of the wanted calls that has no result yet, or nil.
func (g *Gateway) unanswered(wanted func(*transcript.ToolCall) bool) *transcript.ToolCall {
	for _, r := range g.replies {
		if i := slices.IndexFunc(r.Calls, func(c transcript.ToolCall) bool { return !c.Answered && wanted(&c) }); i >= 0 && !r.lost {
			return &r.Calls[i]
		}
	}
	return nil
}

func (c *call) replyPlainly() {
	parts := c.format.plain(plainText, c.outline.streamed)
	if !c.outline.streamed {
		c.w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(c.w, parts[0]) // the agent may have gone
		return
	}
	c.w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range parts {
		if kind := gjson.Get(event, "type"); kind.Exists() {
			fmt.Fprintf(c.w, "event: %s\n", kind.Str)
		}
		fmt.Fprintf(c.w, "data: %s\n\n", event)
	}
}
