package stub

import (
	"bytes"
	"io"
	"net/http"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// anyReply holds a number, so that every field fault fits it.
const anyReply = `{"id":1,"ok":true}`

// ServeHTTP serves the routes, the model under /v1 and /v1beta, and an MCP server at /mcp.
func (s *Stubs) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestRequest))
	if err != nil {
		refusal(http.StatusBadRequest, "the request cannot be read: %v", err).write(w)
		return
	}
	if s.Empty() {
		answer{status: http.StatusOK, body: []byte(anyReply)}.write(w)
		return
	}
	switch t := s.targetOf(r, body); t.protocol {
	case faults.Model:
		if side := modelstub.SideAnswer(r, body); side != nil {
			answer{status: http.StatusOK, body: side}.write(w)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		modelstub.Model(s.complete).ServeHTTP(w, r)
	case faults.MCP:
		s.answerMCP(t).write(w)
	default:
		s.answer(t, readRequest(r, body)).write(w)
	}
}

func (s *Stubs) answer(t target, asked request) answer {
	if t.route != nil {
		return t.route.answer(asked)
	}
	if supplied := s.skills[t.skill].Reply; supplied != nil {
		return answer{status: http.StatusOK, body: supplied}
	}
	return refusal(http.StatusNotFound, "no stub is declared for %s", t.address)
}
