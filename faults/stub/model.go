package stub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/internal/document"
)

const modelPrefix = "/v1/"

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

func (s *Stubs) complete(asked modelstub.Request) modelstub.Reply {
	result := gjson.GetBytes(asked.Body, `[messages.@reverse.0].#(tool_call_id).content`)
	if !result.Exists() {
		result = gjson.GetBytes(asked.Body, `input.@reverse.0.output`)
	}
	for _, candidate := range s.model {
		if candidate.After != nil && (!result.Exists() || !strings.Contains(result.String(), *candidate.After)) {
			continue
		}
		if strings.Contains(asked.Input, candidate.Contains) || strings.Contains(asked.System, candidate.Contains) {
			reply := modelstub.Reply{Calls: candidate.Call, Arguments: string(candidate.Arguments)}
			if candidate.Text != nil {
				reply.Text = *candidate.Text
			}
			return reply
		}
	}
	// The prompt is not quoted, since it may hold sensitive fields.
	return modelstub.Reply{Wire: modelstub.Error(http.StatusNotFound, fmt.Sprintf("none of the %d stub replies under model matches the prompt", len(s.model)))}
}
