package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// closeTimeout bounds the request that ends a session.
const closeTimeout = time.Second

// HTTP is a server at an address. No redirect is followed, so no other host is reached.
type HTTP struct {
	URL       string
	Header    http.Header
	Transport http.RoundTripper
}

func (HTTP) slowToStart() bool { return false }

func (h HTTP) open(context.Context) (link, *Fault) { //nolint:unparam // it is a Transport, and a Stdio can fail
	w := &httpLink{HTTP: h}
	w.life, w.end = context.WithCancel(context.Background())
	return w, nil
}

// httpLink stands between the SDK and the network. The SDK ends its session, and with it every call in
// flight, at one refusal or broken reply; so it is shown neither, and only that one request fails.
type httpLink struct {
	HTTP
	life    context.Context
	end     context.CancelFunc
	expired atomic.Bool
}

func (w *httpLink) Connect(ctx context.Context) (sdk.Connection, error) {
	transport := sdk.StreamableClientTransport{Endpoint: w.URL, HTTPClient: &http.Client{Transport: w}, MaxRetries: -1, DisableStandaloneSSE: true}
	return transport.Connect(ctx)
}

func (w *httpLink) alive() bool     { return !w.expired.Load() && w.life.Err() == nil }
func (w *httpLink) explain() *Fault { return nil }
func (w *httpLink) log() string     { return "" }
func (w *httpLink) close()          { w.end() }

func (w *httpLink) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodDelete {
		return w.endSession(request)
	}
	defer request.Body.Close()
	body, _ := io.ReadAll(request.Body) // the SDK's own, from memory
	message, _ := jsonrpc.DecodeMessage(body)
	exchange, id := exchangeOf(request.Context(), message)
	// Whatever the answer to its first request, a handshake tries a second.
	earlier := exchange.fault.Load()
	if earlier != nil && (earlier.Status == http.StatusTooManyRequests || earlier.Header.Get("Retry-After") != "") {
		return nil, earlier
	}
	exchange.begin()
	reply, fault := w.post(request, body, exchange, id)
	if fault != nil {
		exchange.fault.Store(fault)
		return nil, fault
	}
	return reply, nil
}

func (w *httpLink) post(request *http.Request, body []byte, exchange *exchange, id jsonrpc.ID) (*http.Response, *Fault) {
	ctx, cancel := context.WithCancel(w.life)
	detach := context.AfterFunc(request.Context(), cancel)
	release := func() { detach(); cancel() }
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { exchange.sent.Store(true) }}
	outgoing := w.withHeaders(httptrace.WithClientTrace(ctx, trace), request)
	// When a reused connection breaks, net/http repeats a request with an Idempotency-Key, if it can rewind the body.
	outgoing.Body, outgoing.GetBody = io.NopCloser(bytes.NewReader(body)), nil
	if exchange.idempotencyKey != "" {
		outgoing.Header.Set("Idempotency-Key", exchange.idempotencyKey)
	}
	reply, err := w.Transport.RoundTrip(outgoing)
	if err != nil {
		release()
		if exchange.sent.Load() {
			return nil, &Fault{Kind: failure.ConnectionLost, What: "lost its connection", Detail: err.Error()}
		}
		return nil, &Fault{Kind: failure.Unreachable, What: "cannot be reached: " + err.Error()}
	}
	if reply.StatusCode/100 != 2 {
		defer release()
		return nil, w.refusal(request, reply)
	}
	relay(reply, relayer{exchange: exchange, id: id, detach: detach}, release)
	return reply, nil
}

func (w *httpLink) refusal(request *http.Request, reply *http.Response) *Fault {
	defer reply.Body.Close()
	fault := &Fault{Status: reply.StatusCode, Header: reply.Header, What: fmt.Sprintf("answered %d", reply.StatusCode)}
	// A body that was cut off could end in half a secret, which would not be recognised.
	if body, err := io.ReadAll(io.LimitReader(reply.Body, largestReply)); err == nil && len(body) < largestReply {
		fault.Detail = string(body)
	}
	// The protocol says 404 for a session that is over. Servers built on the npm SDK's examples say 400.
	forgotten := reply.StatusCode == http.StatusNotFound || reply.StatusCode == http.StatusBadRequest && strings.Contains(strings.ToLower(fault.Detail), "session")
	switch {
	case forgotten && request.Header.Get("Mcp-Session-Id") != "":
		w.expired.Store(true)
		fault.Kind, fault.What = failure.ConnectionLost, "has ended the session"
	case reply.StatusCode/100 == 3:
		fault.Kind, fault.What, fault.Detail = failure.Forbidden, "redirects, which is not followed; correct the url", reply.Header.Get("Location")
	}
	return fault
}

func (w *httpLink) endSession(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), closeTimeout)
	defer cancel()
	reply, err := w.Transport.RoundTrip(w.withHeaders(ctx, request))
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, reply.Body.Close()
}

// withHeaders returns a copy of the SDK's request, with the declared headers under the protocol's own.
func (w *httpLink) withHeaders(ctx context.Context, request *http.Request) *http.Request {
	outgoing := request.Clone(ctx)
	outgoing.Header = http.Header{"User-Agent": {"skilldrill"}}
	maps.Copy(outgoing.Header, w.Header)
	maps.Copy(outgoing.Header, request.Header)
	return outgoing
}
