package faults

import (
	"net/http"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// largestBody bounds a request or a reply that the proxy holds.
const largestBody = 32 << 20

// reply is a whole answer, held so that it can be damaged or replayed. It does not change once made.
type reply struct {
	status   int
	header   http.Header
	body     []byte
	replayed bool
}

func jsonReply(status int, body []byte) *reply {
	return &reply{status: status, header: http.Header{"Content-Type": {jsonType}}, body: body}
}

// errorReply is in the provider's own form for a model, and else in one that suits any JSON API.
func (x *exchange) errorReply(code string, failure modelstub.Failure) *reply {
	if x.route.Protocol == Model {
		return jsonReply(failure.Status, failure.Body(x.request.URL.Path))
	}
	return jsonReply(failure.Status, jsonvalue.Encode(errorObject(code, failure.Message)))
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
