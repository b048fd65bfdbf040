package modelstub

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/faults/internal/sse"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Rewrite changes what a model said in its answer to a request, and keeps the rest, such as the counts of tokens.
// A stream stays one. Only the first call is read. It does not fit an answer that is no finished reply of a model.
func Rewrite(r *http.Request, asked, answer []byte, change func(Reply) Reply) (rewritten []byte, fits bool) {
	format, known := formatOf(r.URL.Path)
	if !known {
		return nil, false
	}
	whole, streamed := gjson.ParseBytes(answer), jsonvalue.CheckSyntax(answer) != nil
	pieces := whole.Array() // Gemini streams a list unless it is asked for events
	if streamed {
		events, rest := sse.Split(answer)
		pieces = nil
		for _, event := range append(events, rest) {
			pieces = append(pieces, gjson.ParseBytes(event.Data()))
		}
	}
	read := reading{body: object{}}
	for _, piece := range pieces {
		format.read(&read, piece)
	}
	if !read.found {
		return nil, false
	}
	request, _ := ReadRequest(r, asked) // it only numbers the call
	said := change(read.Reply)
	said.earlierCalls = request.Results
	switch body := format.into(said, read.body); {
	case streamed:
		return streamOf(format.events(body)), true
	case whole.IsArray():
		return jsonvalue.Encode([]any{body}), true
	default:
		return jsonvalue.Encode(body), true
	}
}

// Finishes reports whether an event of a stream, in any of the APIs, says that the model has finished.
func Finishes(data []byte) bool {
	event := gjson.ParseBytes(data)
	reason := cmp.Or(event.Get("choices.0.finish_reason").Str, event.Get("delta.stop_reason").Str,
		event.Get("candidates.0.finishReason").Str)
	kind := event.Get("type").Str
	return reason != "" || kind == "response.completed" || kind == "response.incomplete"
}

// reading is a reply as far as it has been read, from a whole body or from the events of a stream.
type reading struct {
	Reply
	body  object // the fields around what was said
	found bool
	calls int // how many have begun
}

func (r *reading) keep(fields gjson.Result) {
	value, _ := jsonvalue.Decode([]byte(fields.Raw))
	if fields, isObject := value.(object); isObject {
		maps.Copy(r.body, fields)
	}
}

// call takes the start of a call, which has its name, or else more of its arguments.
func (r *reading) call(name, arguments string) {
	if name != "" {
		if r.calls++; r.calls == 1 {
			r.Calls = []string{name}
		}
	}
	if r.calls == 1 {
		r.Arguments += arguments
	}
}

func readChat(r *reading, piece gjson.Result) {
	r.keep(piece)
	for _, message := range piece.Get("choices.0.[message,delta]").Array() {
		r.found, r.Text = true, r.Text+message.Get("content").Str
		for _, call := range message.Get("tool_calls.#.function").Array() {
			r.call(call.Get("name").Str, call.Get("arguments").Str)
		}
	}
}

func readResponses(r *reading, piece gjson.Result) {
	items := piece.Get("output").Array()
	switch kind := piece.Get("type").Str; {
	case kind == "response.output_item.done":
		items = piece.Get("[item]").Array()
	case Finishes([]byte(piece.Raw)):
		r.found = true
		r.keep(piece.Get("response"))
	case piece.Get("output").Exists():
		r.found = true
		r.keep(piece)
	}
	for _, item := range items {
		if strings.HasSuffix(item.Get("type").Str, "_call") {
			r.call(item.Get("name").Str, cmp.Or(item.Get("arguments").Str, item.Get("input").Str))
		} else if item.Get("type").Str == "message" {
			r.Text += item.Get("content.0.text").Str
		}
	}
}

func readMessages(r *reading, piece gjson.Result) {
	switch piece.Get("type").Str {
	case "message_start":
		r.keep(piece.Get("message"))
	case "content_block_start":
		r.call(piece.Get("content_block.name").Str, "")
	case "content_block_delta":
		r.Text += piece.Get("delta.text").Str
		r.call("", piece.Get("delta.partial_json").Str)
	case "message_delta":
		r.found = true
		if usage, isObject := r.body["usage"].(object); isObject {
			(&reading{body: usage}).keep(piece.Get("usage"))
		}
	case "message", "":
		r.found = r.found || piece.Get("stop_reason").Exists()
		r.keep(piece)
		for _, block := range piece.Get("content").Array() {
			r.Text += block.Get("text").Str
			r.call(block.Get("name").Str, block.Get("input").Raw)
		}
	}
}

func readGemini(r *reading, piece gjson.Result) {
	r.found = r.found || piece.Get("candidates").Exists()
	r.keep(piece)
	for _, part := range piece.Get("candidates.0.content.parts").Array() {
		r.call(part.Get("functionCall.name").Str, part.Get("functionCall.args").Raw)
		if !part.Get("thought").Bool() {
			r.Text += part.Get("text").Str
		}
	}
}
