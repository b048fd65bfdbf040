package faults

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/faults/internal/sse"
)

// exchange is one request on the wire, with the steps that faults are made of.
type exchange struct {
	delivery
	writer  http.ResponseWriter
	request *http.Request
	body    []byte
	call    mcpwire.Request // for MCP

	streaming bool // the reply is a stream that the client has begun to get
	passed    int  // how many of its bytes
}

// pass handles the request as if there were no fault.
func (x *exchange) pass() { x.send(x.ask(x.passOn)) }

// forward returns the backend's reply, or nil if there was none.
func (x *exchange) forward() *reply { return x.ask(nil) }

func (x *exchange) ask(passOn func(*reply, []byte)) *reply {
	written := &recorder{protocol: x.route.Protocol, passOn: passOn}
	answer := x.deliver(x.request.Context(), func() *reply { return x.askBackend(written) })
	if answer != nil && answer.replayed && x.route.Protocol == MCP {
		return answer.with(jsonType, x.call.Answer(mcpwire.Result(answer.body))) // under this request's id
	}
	return answer
}

func (x *exchange) askBackend(written *recorder) *reply {
	ctx := x.request.Context()
	if x.route.Effect {
		// A write may land after its client has left, and the ledger must see that.
		defer context.AfterFunc(ctx, x.left)()
		detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(x.proxy.life, cancel)()
		ctx = detached
	}
	request := x.request.WithContext(ctx)
	request.Body = io.NopCloser(bytes.NewReader(x.body))
	request.Header.Del("Accept-Encoding") // a compressed reply could not be read or damaged
	answer := written.record(x.proxy.options.Backend, request)
	if answer == nil && ctx.Err() == nil && !sse.Announced(written.header) {
		x.note(func(e *Entry) { e.Reached = false })
	}
	return answer
}

// land returns a reply that is worth damaging. Any other it sends as it is, and returns nil.
func (x *exchange) land() *reply {
	answer := x.forward()
	if answer == nil || !answer.succeeded(x.route.Protocol) || x.request.Method == http.MethodHead {
		x.send(answer)
		return nil
	}
	return answer
}

// send writes a whole reply. For nil, it drops the connection.
func (x *exchange) send(answer *reply) {
	if answer == nil || x.request.Context().Err() != nil {
		x.drop(false)
		return
	}
	if !x.streaming {
		x.begin(answer)
	}
	x.ended(false)
	_, _ = x.writer.Write(answer.body[x.passed:]) // the client may have gone
}

func (x *exchange) begin(answer *reply) {
	notBefore := answer.notBefore()
	x.note(func(e *Entry) { e.Status, e.NotBefore = answer.status, notBefore })
	maps.Copy(x.writer.Header(), answer.header)
	x.writer.WriteHeader(answer.status)
}

// sendHalf promises a whole reply, and sends half of it. Of a stream it sends whole events.
func (x *exchange) sendHalf(answer *reply) {
	answer = answer.with(answer.header.Get("Content-Type"), answer.body)
	half := answer.body[:len(answer.body)/2]
	if sse.Announced(answer.header) {
		half, _, _ = midway(answer)
	} else {
		answer.header.Set("Content-Length", strconv.Itoa(max(len(answer.body), 1)))
	}
	x.passOn(answer, half)
}

// hang holds the connection until the client leaves or the proxy closes.
func (x *exchange) hang() {
	<-x.request.Context().Done()
	x.drop(false)
}

// sleep waits, but no longer than the client does.
func (x *exchange) sleep(duration time.Duration) (clientWaits bool) {
	return Sleep(x.request.Context(), duration)
}

// left notes that the client has gone, which is its own doing unless the proxy is closing.
func (x *exchange) left() { x.ended(x.proxy.life.Err() == nil) }

// drop closes the connection: with a TCP reset, or else in the ordinary way.
func (x *exchange) drop(reset bool) {
	if x.request.Context().Err() != nil {
		x.left()
	}
	x.ended(false)
	connection, _, err := http.NewResponseController(x.writer).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if tcp, ok := connection.(*net.TCPConn); ok && reset {
		_ = tcp.SetLinger(0) // it fails only on a connection that is already gone
	}
	_ = connection.Close()
}
