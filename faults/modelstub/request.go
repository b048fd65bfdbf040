package modelstub

import (
	"cmp"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Request is what a client asked, whichever API it used.
type Request struct {
	Model    string
	System   string
	Input    string // the last user message
	Tools    []Tool
	Streamed bool
	// Results counts the results of tool calls that the conversation holds.
	Results int
	// Called names the tools that the model has called since Input.
	Called []string
	// Latest holds the results that the conversation ends with.
	Latest []Result
	Body   []byte
	HTTP   *http.Request
}

// Tool is a function on offer.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Namespace is the group that it is offered in, which only the Responses API has.
	Namespace string `json:"-"`
}

// Result is what a tool gave.
type Result struct {
	Text   string
	Failed bool // only Messages and generateContent can say so
}

// ReadRequest reads a request whose body has been taken from it.
func ReadRequest(r *http.Request, body []byte) (Request, error) {
	wire := gjson.ParseBytes(body)
	if jsonvalue.CheckSyntax(body) != nil || !wire.IsObject() {
		return Request{}, errors.New("the request is not a JSON object")
	}
	request := Request{
		Model: wire.Get("model").Str, Body: body, HTTP: r,
		System:   wire.Get("instructions").Str + textOf(wire.Get("[system,systemInstruction.parts]|@flatten")),
		Streamed: wire.Get("stream").Bool() || strings.HasSuffix(r.URL.Path, ":streamGenerateContent"),
	}
	if wire.Get("contents").Exists() {
		request.Model, _, _ = strings.Cut(path.Base(r.URL.Path), ":")
	}
	request.readTools(wire.Get("tools"), "")
	for _, message := range wire.Get("[messages,input,contents]|@flatten").Array() {
		request.readTools(message.Get("tools"), "") // Codex puts its tools inside its input
		request.readMessage(message)
	}
	return request, nil
}

func (r *Request) readTools(tools gjson.Result, namespace string) {
	for _, tool := range tools.Array() {
		switch {
		case tool.Get("tools").Exists():
			r.readTools(tool.Get("tools"), tool.Get("name").Str)
		case tool.Get("function").Exists(), tool.Get("functionDeclarations").Exists():
			r.readTools(tool.Get("[function,functionDeclarations]|@flatten"), "")
		default:
			r.Tools = append(r.Tools, Tool{tool.Get("name").Str, tool.Get("description").Str, namespace})
		}
	}
}

func (r *Request) readMessage(message gjson.Result) {
	role, kind := message.Get("role").Str, message.Get("type").Str
	parts := message.Get("[content,parts]|@flatten")
	text, results := textOf(parts), resultsIn(parts)
	switch {
	case message.Type == gjson.String:
		r.Input = message.Str
	case role == "system" || role == "developer":
		r.System = strings.TrimPrefix(r.System+"\n"+text, "\n")
	case role == "tool" || strings.HasSuffix(kind, "_call_output"):
		r.Results, r.Latest = r.Results+1, append(r.Latest, Result{Text: text + textOf(message.Get("output"))})
	case len(results) > 0:
		r.Results, r.Latest = r.Results+len(results), append(r.Latest, results...)
	case role == "user" && len(r.Latest) > 0 && strings.HasPrefix(text, "<"):
		// A host adds a note in tags after a result, such as the body of the skill that it loaded.
		r.Latest = append(r.Latest, Result{Text: withoutReminder(text)})
	case role == "user" || role == "" && message.Get("parts").Exists():
		r.Input, r.Called, r.Latest = text, nil, nil
	default:
		r.Latest = nil
		const names = "[name,tool_calls.#.function.name,content.#.name,parts.#.functionCall.name]|@flatten"
		for _, name := range message.Get(names).Array() {
			r.Called = append(r.Called, name.Str)
		}
	}
}

// resultsIn returns the results among the parts of a message. Text that follows a result counts as part of it.
func resultsIn(parts gjson.Result) (results []Result) {
	for _, part := range parts.Array() {
		switch response := part.Get("functionResponse.response"); {
		case part.Get("type").Str == "tool_result":
			results = append(results, Result{withoutReminder(textOf(part.Get("content"))), part.Get("is_error").Bool()})
		case part.Get("functionResponse").Exists():
			text := cmp.Or(response.Get("output").Str, response.Get("result").Str, response.Raw)
			results = append(results, Result{text, response.Get("error").Type != gjson.Null})
		case len(results) > 0:
			results[len(results)-1].Text += withoutReminder(part.Get("text").Str)
		}
	}
	return results
}

// withoutReminder drops the advice that a host appends, whose words a script must not take for the tool's.
func withoutReminder(text string) string {
	text, _, _ = strings.Cut(text, "<system-reminder>")
	return text
}

// textOf joins the text of a field that is a string, or a list of strings and parts.
func textOf(content gjson.Result) string {
	var text strings.Builder
	for _, part := range content.Array() {
		if part.Type == gjson.String {
			text.WriteString(part.Str)
		} else {
			text.WriteString(part.Get("text").Str)
		}
	}
	return text.String()
}
