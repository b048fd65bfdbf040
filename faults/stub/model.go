package stub

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/internal/document"
)

const modelPrefix = "/v1/"

type modelReply struct {
	Contains string  `json:"contains"`
	Text     *string `json:"text"`
}

func (l *loader) modelReply(node *document.Node) {
	var written modelReply
	if l.decode(node, &written) && written.Text == nil {
		l.problems.Addf(node.At, "a reply of the model needs text")
	}
	l.stubs.model = append(l.stubs.model, written)
	l.stubs.written[""] = append(l.stubs.written[""], node.JSON())
}

func (s *Stubs) complete(asked modelstub.Request) modelstub.Reply {
	for _, candidate := range s.model {
		if strings.Contains(asked.Input, candidate.Contains) || strings.Contains(asked.System, candidate.Contains) {
			return modelstub.Reply{Text: *candidate.Text}
		}
	}
	// The prompt is not quoted, since it may hold sensitive fields.
	return modelstub.Reply{Wire: modelstub.Error(http.StatusNotFound, fmt.Sprintf("none of the %d stub replies under model matches the prompt", len(s.model)))}
}
