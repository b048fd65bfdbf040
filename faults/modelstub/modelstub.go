// Package modelstub stands in for an OpenAI-compatible model, by chat completions and the Responses API.
package modelstub

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Request is what a client asked, whichever API it used.
type Request struct {
	Model  string
	System string
	Input  string // the last user message
	Tools  []Tool
	Body   []byte
	HTTP   *http.Request
}

// Tool is a function on offer.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Reply is a well-formed answer, unless Wire is set.
type Reply struct {
	Calls     []string // names of the tools to call
	Arguments string   // of each call; empty for {}
	Text      string
	Served    string // empty for the model that was asked for
	CutOff    bool
	// Wire, when set, answers in place of all the above.
	Wire http.HandlerFunc
}

// Model decides each reply. It is called concurrently.
type Model func(Request) Reply

func (m Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	responses := strings.HasSuffix(r.URL.Path, "/responses")
	if !responses && !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		Error(http.StatusNotFound, "no such route")(w, r)
		return
	}
	request, err := readRequest(r)
	if err != nil {
		Error(http.StatusBadRequest, err.Error())(w, r)
		return
	}
	reply := m(request)
	if reply.Wire != nil {
		reply.Wire(w, r)
		return
	}
	body := chatBody
	if responses {
		body = responsesBody
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body(request, reply)) // the client may have gone
}

func readRequest(r *http.Request) (Request, error) {
	var wire struct {
		Model, Instructions string
		Messages, Input     messages
		Tools               []struct {
			Tool
			Function *Tool
		}
	}
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &wire)
	}
	request := Request{Model: wire.Model, System: wire.Instructions, Body: body, HTTP: r}
	for _, m := range append(wire.Messages, wire.Input...) {
		switch m.Role {
		case "system", "developer":
			request.System = string(m.Content)
		case "user":
			request.Input = string(m.Content)
		}
	}
	for _, tool := range wire.Tools {
		if tool.Function != nil {
			tool.Tool = *tool.Function
		}
		request.Tools = append(request.Tools, tool.Tool)
	}
	return request, err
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
