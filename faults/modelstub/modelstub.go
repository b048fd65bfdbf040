// Package modelstub stands in for a model in four APIs: chat completions, Responses, Messages and generateContent.
package modelstub

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"github.com/skilldrill/skilldrill/faults/internal/sse"
)

// Reply is a well-formed answer, unless Wire is set.
type Reply struct {
	Calls     []string // names of the tools to call
	Arguments string   // of each call; empty for {}
	FreeText  bool     // the calls are of a Responses tool that takes text, not JSON
	Namespace string   // of the calls, for the Responses API
	Text      string
	Served    string // empty for the model that was asked for
	CutOff    bool
	// Wire, when set, answers in place of all the above.
	Wire http.HandlerFunc

	earlierCalls int
}

// Model decides each reply. It is called concurrently.
type Model func(Request) Reply

func (m Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	format, known := formatOf(r.URL.Path)
	if !known {
		Error(http.StatusNotFound, "no such route")(w, r)
		return
	}
	asked, _ := io.ReadAll(r.Body) // one that is cut off is not JSON
	request, err := ReadRequest(r, asked)
	if err != nil {
		Error(http.StatusBadRequest, err.Error())(w, r)
		return
	}
	reply := m(request)
	if reply.Wire != nil {
		reply.Wire(w, r)
		return
	}
	reply.earlierCalls = request.Results
	body := format.into(reply, format.envelope(request, reply))
	if request.Streamed {
		w.Header().Set("Content-Type", sse.ContentType)
		_, _ = w.Write(streamOf(format.events(body))) // the client may have gone
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// Error answers with a status and OpenAI's form of error.
func Error(status int, message string) http.HandlerFunc {
	return Raw(status, `{"error":{"message":`+strconv.Quote(message)+`}}`)
}

// Raw answers with exactly this status and body.
func Raw(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may have gone
	}
}
