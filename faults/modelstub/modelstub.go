// Package modelstub stands in for a model in four APIs: chat completions, Responses, Messages and generateContent.
package modelstub

import (
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Request is what a client asked, whichever API it used.
type Request struct {
	Model  string
	System string
	Input  string // the last user message
	Tools  []Tool
	// Results counts the results of tool calls that the conversation holds.
	Results int
	Body    []byte
	HTTP    *http.Request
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
	FreeText  bool     // the calls are of a Responses tool that takes text, not JSON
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
	reply.earlierCalls = request.Results
	body := format.body(request, reply)
	if gjson.GetBytes(request.Body, "stream").Bool() || strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
		writeEvents(w, format.events(body))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func readRequest(r *http.Request) (Request, error) {
	var wire struct {
		Model, Instructions string
		Messages, Input     messages
		Contents            messages
		System              content
		SystemInstruction   message
		Tools               []struct {
			Tool
			Function             *Tool
			FunctionDeclarations []Tool
		}
	}
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &wire)
	}
	inPath, _, _ := strings.Cut(path.Base(r.URL.Path), ":")
	request := Request{
		Model: wire.Model, System: wire.Instructions + wire.System.text + wire.SystemInstruction.Parts.text,
		Body: body, HTTP: r,
	}
	if len(wire.Contents) > 0 {
		request.Model = inPath
	}
	for _, m := range slices.Concat(wire.Messages, wire.Input, wire.Contents) {
		results := m.results()
		request.Results += results
		switch {
		case m.Role == "system" || m.Role == "developer":
			request.System = m.Content.text
		case m.Role == "user" && results == 0:
			request.Input = m.Content.text + m.Parts.text
		}
	}
	for _, tool := range wire.Tools {
		if tool.Function != nil {
			tool.Tool = *tool.Function
		}
		if tool.FunctionDeclarations == nil {
			tool.FunctionDeclarations = []Tool{tool.Tool}
		}
		request.Tools = append(request.Tools, tool.FunctionDeclarations...)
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
