package stub

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// JSON-RPC's error codes.
const (
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
)

type object = map[string]any

// answerMCP is a stateless server over streamable HTTP. A client of a later version than those
// here is told that server/discover is unknown, and falls back.
func (s *Stubs) answerMCP(t target) answer {
	call := t.call
	ok := func(body []byte) answer { return answer{status: http.StatusOK, body: body} }
	switch {
	case t.method != http.MethodPost:
		return answer{status: http.StatusMethodNotAllowed, headers: map[string]string{"Allow": http.MethodPost}}
	case call.Method == "":
		return answer{status: http.StatusBadRequest, body: call.Refuse(invalidRequest, "the body is not one JSON-RPC request")}
	case call.ID == nil:
		return answer{status: http.StatusAccepted}
	case call.Method == "initialize":
		return ok(call.Answer(object{
			"protocolVersion": agreeVersion(call.Params.ProtocolVersion),
			"capabilities":    object{"tools": object{}},
			"serverInfo":      object{"name": "skilldrill-stub", "version": "1"},
		}))
	case call.Method == "ping":
		return ok(call.Answer(object{}))
	case call.Method == "tools/list":
		return ok(call.Answer(object{"tools": s.tools()}))
	case call.Method != mcpwire.CallTool:
		return ok(call.Refuse(methodNotFound, "the stub has no method "+call.Method))
	case !s.Serves(t.skill):
		return ok(call.Refuse(invalidParams, "no stub is declared for skill "+t.skill))
	default:
		return toolAnswer(call, s.answer(t, request{path: t.path, query: object{}, body: call.Arguments()}))
	}
}

func agreeVersion(asked string) string {
	versions := []string{"2025-11-25", "2025-06-18", "2025-03-26"}
	return versions[max(slices.Index(versions, asked), 0)]
}

func (s *Stubs) tools() []any {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.Skills())), maps.Keys(s.skills))
	slices.Sort(names)
	tools := []any{}
	for _, name := range slices.Compact(names) {
		if !s.Serves(name) {
			continue
		}
		skill := s.skills[name]
		if skill.InputSchema == nil {
			skill.InputSchema = json.RawMessage(`{"type":"object"}`)
		}
		tools = append(tools, object{"name": name, "description": skill.Description, "inputSchema": skill.InputSchema})
	}
	return tools
}

// toolAnswer carries a declared reply over MCP. A status that is about the server or the
// credentials stays one; any other failure is the tool's own.
func toolAnswer(call mcpwire.Request, declared answer) answer {
	if declared.status >= 500 || slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}, declared.status) {
		return declared
	}
	var data any = object{}
	if declared.body != nil {
		data, _ = jsonvalue.Decode(declared.body) // a declared body is JSON
	}
	result := mcpwire.ToolResult(data)
	if declared.status/100 != 2 {
		result["isError"] = true
	}
	return answer{status: http.StatusOK, headers: declared.headers, body: call.Answer(result)}
}
