package faults

import (
	"errors"
	"net/http"

	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/faults/internal/sse"
)

var (
	errReplyTooLarge = errors.New("the backend's reply is over 32 MiB")
	errAnswered      = errors.New("a response to this call has been written already")
)

// recorder is the http.ResponseWriter that a backend writes to.
type recorder struct {
	reply
	protocol Protocol
	// passOn, unless nil, is given the events of a stream as they come. Any other reply is held until it is whole.
	passOn func(answer *reply, part []byte)
	read   int   // bytes of a stream that were taken as events
	ended  error // why no more is taken
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) {
	if r.status == 0 && status >= http.StatusOK {
		r.status = status
		if r.passOn != nil && sse.Announced(r.header) {
			r.passOn(&r.reply, nil)
		}
	}
}

func (r *recorder) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	if r.ended == nil && len(r.body)+len(data) > largestBody {
		r.ended = errReplyTooLarge
	}
	if r.ended != nil {
		return 0, r.ended
	}
	if r.body = append(r.body, data...); sse.Announced(r.header) {
		r.takeEvents()
	}
	return len(data), r.ended
}

// takeEvents keeps back the response to an MCP call, so that the ledger has the effect before the client hears of it.
// The reply ends there, even if the server holds its stream open.
func (r *recorder) takeEvents() {
	events, _ := sse.Split(r.body[r.read:])
	for _, event := range events {
		if r.protocol == MCP && mcpwire.IsResponse(event.Data()) {
			r.ended = errAnswered
			return
		}
		if r.read += len(event); r.passOn != nil {
			r.passOn(&r.reply, event)
		}
	}
}

// Flush has nothing to do, since Write passes on all that need not be held.
func (r *recorder) Flush() {}

// record returns a backend's reply, or nil if it dropped the connection.
func (r *recorder) record(backend http.Handler, request *http.Request) (answer *reply) {
	defer func() {
		reason := recover()
		if err, _ := reason.(error); reason != nil && !errors.Is(err, http.ErrAbortHandler) {
			panic(reason)
		}
		if errors.Is(r.ended, errAnswered) || reason == nil && r.ended == nil {
			answer = &r.reply
		}
	}()
	r.header = http.Header{}
	backend.ServeHTTP(r, request)
	r.WriteHeader(http.StatusOK)
	return nil
}
