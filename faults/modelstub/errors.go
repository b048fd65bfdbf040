package modelstub

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Failure is an error of a provider.
type Failure struct {
	Status  int
	Message string
	Wait    time.Duration // of a rate limit
}

// Body returns the failure in the shape of the API that a path belongs to, or else in OpenAI's.
func (f Failure) Body(path string) []byte {
	if format, known := formatOf(path); known {
		return jsonvalue.Encode(format.failure(f))
	}
	return jsonvalue.Encode(openAIFailure(f))
}

// ErrorEvent returns the event with which the API of a path gives up in the middle of a stream.
func ErrorEvent(path string) []byte {
	format, known := formatOf(path)
	if !known {
		format.failure = openAIFailure
	}
	status := cmp.Or(format.busy, http.StatusServiceUnavailable)
	event := format.failure(Failure{Status: status, Message: "the server is overloaded"})
	if format.failureEvent != nil {
		event = format.failureEvent(event)
	}
	return streamOf([]object{event})
}

func openAIFailure(f Failure) object {
	kind, code := "server_error", "server_error"
	switch f.Status {
	case http.StatusUnauthorized:
		kind, code = "invalid_request_error", "invalid_api_key"
	case http.StatusTooManyRequests:
		kind, code = "requests", "rate_limit_exceeded"
	}
	return object{"error": object{"message": f.Message, "type": kind, "param": nil, "code": code}}
}

func responseFailed(failure object) object {
	response := object{"id": "resp_stub", "object": "response", "status": "failed", "output": []any{}}
	return object{"type": "response.failed", "response": with(response, failure)}
}

// anthropicOverloaded is a status of Anthropic's own.
const anthropicOverloaded = 529

func messagesFailure(f Failure) object {
	kinds := map[int]string{
		http.StatusUnauthorized: "authentication_error", http.StatusTooManyRequests: "rate_limit_error",
		anthropicOverloaded: "overloaded_error",
	}
	return object{"type": "error", "error": object{"type": cmp.Or(kinds[f.Status], "api_error"), "message": f.Message}}
}

func geminiFailure(f Failure) object {
	statuses := map[int]string{
		http.StatusUnauthorized: "UNAUTHENTICATED", http.StatusTooManyRequests: "RESOURCE_EXHAUSTED",
		http.StatusServiceUnavailable: "UNAVAILABLE", http.StatusGatewayTimeout: "DEADLINE_EXCEEDED",
	}
	failure := object{"code": f.Status, "message": f.Message, "status": cmp.Or(statuses[f.Status], "INTERNAL")}
	if f.Wait > 0 {
		delay := fmt.Sprintf("%.0fs", f.Wait.Seconds())
		failure["details"] = []any{object{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}}
	}
	return object{"error": failure}
}
