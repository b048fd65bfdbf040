package stub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/toolname"
)

func isModelPath(path string) bool {
	return strings.HasPrefix(path, "/v1/") || strings.HasPrefix(path, "/v1beta/")
}

type modelReply struct {
	Contains  string          `json:"contains"`
	After     *string         `json:"after"` // the request ends with a tool's result that holds this
	Text      *string         `json:"text"`
	Call      []string        `json:"call"`
	Arguments json.RawMessage `json:"arguments"`
}

func (l *loader) modelReply(node *document.Node) {
	var written modelReply
	switch {
	case !l.decode(node, &written), len(written.Call) > 0:
	case written.Text == nil:
		l.problems.Addf(node.At, "a reply of the model needs text or call")
	case written.Arguments != nil:
		l.problems.Addf(node.At, "arguments need a call")
	}
	l.stubs.model = append(l.stubs.model, written)
	l.stubs.written[""] = append(l.stubs.written[""], node.JSON())
}

// lastWords end a conversation that the script has no more to say to. They claim nothing.
const lastWords = "I have nothing more to say."

func (s *Stubs) complete(asked modelstub.Request) modelstub.Reply {
	// Hosts ask for titles and summaries in a stream with no tools. A call would mean nothing there.
	aside := asked.Streamed && len(asked.Tools) == 0
	for _, candidate := range s.model {
		if candidate.applies(asked) && (!aside || len(candidate.Call) == 0) {
			return candidate.reply(asked.Tools)
		}
	}
	if aside || len(asked.Latest) > 0 {
		return modelstub.Reply{Text: lastWords}
	}
	// The prompt is not quoted, since it may hold sensitive fields.
	message := fmt.Sprintf("none of the %d stub replies under model matches the prompt", len(s.model))
	return modelstub.Reply{Wire: modelstub.Error(http.StatusNotFound, message)}
}

func (m modelReply) applies(asked modelstub.Request) bool {
	switch {
	case !strings.Contains(asked.Input, m.Contains) && !strings.Contains(asked.System, m.Contains):
		return false
	case m.After != nil:
		return slices.ContainsFunc(asked.Latest, m.follows)
	default:
		return !slices.ContainsFunc(m.Call, func(name string) bool {
			return slices.Contains(asked.Called, offered(name, asked.Tools).Name)
		})
	}
}

// follows takes "error" to mean any failure, since each agent words and marks one in its own way.
func (m modelReply) follows(result modelstub.Result) bool {
	if *m.After == "error" {
		return result.Failed || strings.Contains(strings.ToLower(result.Text), "error")
	}
	return strings.Contains(result.Text, *m.After)
}

func (m modelReply) reply(tools []modelstub.Tool) modelstub.Reply {
	reply := modelstub.Reply{Arguments: string(m.Arguments)}
	for _, name := range m.Call {
		tool := offered(name, tools)
		reply.Calls, reply.Namespace = append(reply.Calls, tool.Name), tool.Namespace
	}
	if m.Text != nil {
		reply.Text = *m.Text
	}
	return reply
}

// offered finds a tool by its name, or else behind the prefix of an MCP server.
// A name that is not on offer is called as it is.
func offered(name string, tools []modelstub.Tool) modelstub.Tool {
	found := modelstub.Tool{Name: name}
	for _, tool := range slices.Backward(tools) {
		if tool.Name == name {
			return tool
		}
		if toolname.Prefixed(tool.Name, name) {
			found = tool
		}
	}
	return found
}
