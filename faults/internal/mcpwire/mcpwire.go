// Package mcpwire reads and writes the few MCP messages that stubs and faults need.
package mcpwire

import (
	"encoding/json"
	"strings"

	"github.com/skilldrill/skilldrill/faults/internal/sse"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// CallTool is the one method that can have an effect.
const CallTool = "tools/call"

// Request is a JSON-RPC request or notification.
type Request struct {
	ID     json.RawMessage `json:"id"` // nil for a notification
	Method string          `json:"method"`
	Params struct {
		Name            string          `json:"name"`
		Arguments       json.RawMessage `json:"arguments"`
		Meta            map[string]any  `json:"_meta"`
		ProtocolVersion string          `json:"protocolVersion"`
	} `json:"params"`
}

// Read returns a request, whose Method is empty if the body is not one.
func Read(body []byte) Request {
	var request Request
	if json.Unmarshal(body, &request) != nil {
		return Request{}
	}
	return request
}

// Arguments returns those of a call as a jsonvalue, or {}.
func (r Request) Arguments() any {
	if value, err := jsonvalue.Decode(r.Params.Arguments); err == nil && value != nil {
		return value
	}
	return map[string]any{}
}

// IdempotencyKey finds the key in _meta. MCP has no name for it, so any spelling and prefix will do.
func (r Request) IdempotencyKey() (key string) {
	for name, value := range r.Params.Meta {
		name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
		if name == "idempotency-key" || name == "idempotency_key" || name == "idempotencykey" {
			key = max(key, jsonvalue.Text(value))
		}
	}
	return key
}

// Answer returns the response that carries a result.
func (r Request) Answer(result any) []byte {
	return jsonvalue.Encode(map[string]any{"jsonrpc": "2.0", "id": r.id(), "result": result})
}

// Refuse returns the response that carries a JSON-RPC error.
func (r Request) Refuse(code int, message string) []byte {
	return jsonvalue.Encode(map[string]any{"jsonrpc": "2.0", "id": r.id(), "error": map[string]any{"code": code, "message": message}})
}

func (r Request) id() any {
	id, _ := jsonvalue.Decode(r.ID) // null when there is none
	return id
}

// IsResponse reports whether a message is the response to a request, and no notification or request of the server.
func IsResponse(message []byte) bool {
	var wire struct{ JSONRPC, Method string }
	return json.Unmarshal(message, &wire) == nil && wire.JSONRPC != "" && wire.Method == ""
}

// Result returns the result in a response, sent as JSON or as a stream of events, or nil.
func Result(body []byte) map[string]any {
	messages := [][]byte{body}
	events, rest := sse.Split(body)
	for _, event := range append(events, rest) {
		messages = append(messages, event.Data())
	}
	for _, text := range messages {
		value, _ := jsonvalue.Decode(text)
		message, _ := value.(map[string]any)
		if result, ok := message["result"].(map[string]any); ok {
			return result
		}
	}
	return nil
}

// ToolResult wraps data as a tool's result: as text, and as structured content if it is an object.
func ToolResult(data any) map[string]any {
	result := map[string]any{"content": []any{map[string]any{"type": "text", "text": jsonvalue.Text(data)}}}
	if _, isObject := data.(map[string]any); isObject {
		result["structuredContent"] = data
	}
	return result
}

// Data returns what a tool's result holds: its structured content, or else JSON in its first text.
func Data(result map[string]any) (data any, ok bool) {
	if data := result["structuredContent"]; data != nil {
		return data, true
	}
	content, _ := result["content"].([]any)
	for _, item := range content {
		part, _ := item.(map[string]any)
		if text, isText := part["text"].(string); isText {
			data, err := jsonvalue.Decode([]byte(text))
			return data, err == nil
		}
	}
	return nil, false
}
