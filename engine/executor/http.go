package executor

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

const largestReply = 4 << 20

// httpExecutor calls a backend.
type httpExecutor struct {
	spec *Spec
	env  Environment
}

func (e httpExecutor) Execute(ctx context.Context, call Call) Result {
	if ctx.Err() != nil {
		return Failed(Interrupted(ctx))
	}
	if call.Input == nil {
		call.Input = map[string]any{}
	}
	attempt := httpAttempt{spec: e.spec.http, env: e.env, call: call}
	var data any
	first, failed := attempt.firstRequest(e.spec)
	if failed == nil {
		data, failed = attempt.run(ctx, first)
	}
	if failed != nil {
		failed.Message = attempt.secrets.Text(failed.Message)
	}
	return attempt.secrets.attachTo(resultOf(data, failed, attempt.exchanges))
}

type httpAttempt struct {
	spec      *httpSpec
	env       Environment
	call      Call
	secrets   secrets
	home      *url.URL    // of the first request
	connected atomic.Bool // from then on, something may have been sent
	exchanges []Exchange
}

// response is a reply that has been read.
type response struct {
	target  string
	status  int
	header  http.Header
	body    []byte
	flaw    string // why the body is not whole; empty if it is
	excerpt string // with no secret
}

func (a *httpAttempt) run(ctx context.Context, next request) (any, *failure.Failure) {
	a.home = next.url
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { a.connected.Store(true) }})
	if a.env.Stub != nil {
		ctx = context.WithValue(ctx, direct{}, true)
	}
	write := next.write
	for range mostRedirects + 1 {
		answer, failed := a.exchange(ctx, next)
		if failed != nil {
			return nil, failed
		}
		if !isRedirect(answer.status) {
			data, failed := a.interpret(answer)
			// Refusing to show the result of a write must not pass for refusing the write.
			if failed != nil && write && !next.write && !failed.LeavesDoubt() {
				failed = failure.New(failure.Malformed, "the write was accepted, but %s", failed.Message)
			}
			return data, failed
		}
		if next, failed = a.redirect(next, answer); failed != nil {
			return nil, failed
		}
	}
	return nil, failure.New(failure.Malformed, "more than %d redirects", mostRedirects)
}

// exchange sends one request, and logs it.
func (a *httpAttempt) exchange(ctx context.Context, r request) (response, *failure.Failure) {
	started := time.Now()
	answer, err := send(ctx, a.env.transport(), r)
	answer.target = a.target(r)
	// A body that was cut off could end in half a secret, which would not be recognised.
	if answer.flaw == "" {
		answer.excerpt = excerpt(a.secrets.Text(string(answer.body)))
	}
	a.exchanges = append(a.exchanges, Exchange{Target: answer.target, Status: answer.status, Took: time.Since(started), Body: a.env.loggable(answer.excerpt)})
	switch {
	case (err != nil || answer.flaw != "") && ctx.Err() != nil:
		failed := Interrupted(ctx)
		failed.Message = answer.target + ": " + failed.Message
		return answer, failed
	case err == nil:
		return answer, nil
	case a.connected.Load():
		return answer, failure.New(failure.ConnectionLost, "%s lost its connection%s", answer.target, a.env.detail(err.Error()))
	default:
		return answer, failure.New(failure.Unreachable, "%s: %v", answer.target, err)
	}
}

func (a *httpAttempt) target(r request) string {
	target := r.method + " " + r.url.Host
	if !a.env.Private { // the path may hold input
		target += r.url.EscapedPath()
	}
	return a.secrets.Text(target)
}

func send(ctx context.Context, transport *http.Transport, r request) (response, error) {
	outgoing := (&http.Request{Method: r.method, URL: r.url, Header: r.header.Clone(), ContentLength: int64(len(r.body))}).WithContext(ctx)
	// When a reused connection breaks, net/http silently repeats a GET, and any request with an
	// Idempotency-Key, unless it has a body that cannot be rewound. So a write always has one, if empty.
	if r.write || r.body != nil {
		outgoing.Body = io.NopCloser(bytes.NewReader(r.body))
	}
	if r.body == nil {
		outgoing.Header.Del("Content-Type")
	}
	incoming, err := transport.RoundTrip(outgoing)
	if err != nil {
		return response{}, err
	}
	defer incoming.Body.Close()
	answer := response{status: incoming.StatusCode, header: incoming.Header}
	answer.body, err = io.ReadAll(io.LimitReader(incoming.Body, largestReply+1))
	if err != nil {
		answer.flaw = "was cut off"
	} else if len(answer.body) > largestReply {
		answer.flaw = "is over the limit of 4 MiB"
	}
	return answer, nil
}
