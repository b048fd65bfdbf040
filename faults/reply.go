package faults

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// largestBody bounds a request or a reply that the proxy holds.
const largestBody = 32 << 20

var errReplyTooLarge = errors.New("the backend's reply is over 32 MiB")

// reply is a whole answer, held so that it can be damaged or replayed. It does not change once made.
type reply struct {
	status   int
	header   http.Header
	body     []byte
	replayed bool
}

// errorReply is in OpenAI's form, which suits any JSON API.
func errorReply(status int, code, message string) *reply {
	body := jsonvalue.Encode(errorObject(code, message))
	return &reply{status: status, header: http.Header{"Content-Type": {jsonType}}, body: body}
}

const jsonType = "application/json"

func errorObject(code, message string) map[string]any {
	return map[string]any{"error": map[string]any{"code": code, "message": message}}
}

func (r *reply) succeeded(protocol Protocol) bool {
	if protocol == MCP {
		result := mcpwire.Result(r.body)
		return r.status/100 == 2 && result != nil && result["isError"] != true
	}
	return r.status/100 == 2
}

// with returns the reply with another body.
func (r *reply) with(contentType string, body []byte) *reply {
	changed := &reply{status: r.status, header: r.header.Clone(), body: body}
	changed.header.Set("Content-Type", contentType)
	changed.header.Del("Content-Length")
	if changed.status == http.StatusNoContent {
		changed.status = http.StatusOK
	}
	return changed
}

// notBefore reads Retry-After as of now. It is zero if there is none.
func (r *reply) notBefore() time.Time {
	value := r.header.Get("Retry-After")
	if value == "" {
		return time.Time{}
	}
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	date, _ := http.ParseTime(value)
	return date
}

// recorder is the http.ResponseWriter that a backend writes to.
type recorder struct {
	reply
	overflowed bool
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) {
	if r.status == 0 && status >= http.StatusOK {
		r.status = status
	}
}

func (r *recorder) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	if len(r.body)+len(data) > largestBody {
		r.overflowed = true
		return 0, errReplyTooLarge
	}
	r.body = append(r.body, data...)
	return len(data), nil
}

// Flush lets a backend that streams be used. Its reply is still sent only when whole.
func (r *recorder) Flush() {}

// record returns a backend's reply, or nil if it dropped the connection.
func record(backend http.Handler, request *http.Request) (answer *reply) {
	defer func() {
		reason := recover()
		if err, _ := reason.(error); reason != nil && !errors.Is(err, http.ErrAbortHandler) {
			panic(reason)
		}
	}()
	written := &recorder{reply: reply{header: http.Header{}}}
	backend.ServeHTTP(written, request)
	written.WriteHeader(http.StatusOK)
	if written.overflowed {
		return nil
	}
	return &written.reply
}
