package gateway

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// responsesFormat is OpenAI's Responses.
func responsesFormat() format {
	return format{
		maker: OpenAI,
		asks:  func(path string) bool { return strings.HasSuffix(path, "/responses") },
		read:  readResponses,
		results: func(request gjson.Result, found func(idOrName, text string)) {
			for _, item := range request.Get(`input.#(type%"*_output")#`).Array() {
				found(item.Get("call_id").Str, textOf(item.Get("output")))
			}
		},
		plain: plainResponse,
	}
}

func readResponses(r *reply, data gjson.Result) {
	switch data.Get("type").Str {
	case "response.output_item.done":
		readItem(r, data.Get("item"))
		return
	case "response.completed", "response.incomplete", "response.failed":
		data = data.Get("response")
	case "":
	default:
		return
	}
	if data.Get("error").IsObject() {
		r.failure = []byte(data.Raw)
	}
	// The last event repeats every item, but not on every server.
	if items := data.Get("output").Array(); len(items) > 0 {
		r.Text, r.Calls = "", nil
		for _, item := range items {
			readItem(r, item)
		}
	}
	usage, status := data.Get("usage"), data.Get("status").Str
	r.servedAs(data.Get("model").Str)
	r.Tokens = model.Usage{
		Input: count(usage, "input_tokens"), CacheRead: count(usage, "input_tokens_details.cached_tokens"),
		Output: count(usage, "output_tokens"), Reasoning: count(usage, "output_tokens_details.reasoning_tokens"),
		CacheWrite: count(usage, "input_tokens_details.cache_write_tokens"),
	}
	if r.finished = data.Get("output").Exists() || data.Get("id").Exists(); status != "" && status != "completed" {
		r.cutOff = cmp.Or(data.Get("incomplete_details.reason").Str, status)
	}
}

func readItem(r *reply, item gjson.Result) {
	switch kind := item.Get("type").Str; {
	case kind == "message":
		r.Text += textOf(item.Get("content")) + item.Get("content.0.refusal").Str
	case strings.HasSuffix(kind, "_call"), kind == "mcp_approval_request": // also of the API's tools, such as shell_call
		r.byServer = r.byServer || kind != "function_call"
		r.Calls = append(r.Calls, transcript.ToolCall{
			ID: item.Get("call_id").Str, Name: cmp.Or(item.Get("name").Str, strings.TrimSuffix(kind, "_call")),
			Arguments: cmp.Or(item.Get("arguments").String(), item.Get("input").String(), item.Get("action").Raw),
		})
	}
}

func plainResponse(text string, streamed bool) []string {
	const (
		place = `"item_id":"msg_skilldrill","output_index":0,"content_index":0`
		head  = `{"id":"resp_skilldrill","object":"response","created_at":1,"model":"skilldrill","tools":[],` +
			`"tool_choice":"auto","parallel_tool_calls":false,`
		message = `{"type":"message","id":"msg_skilldrill","role":"assistant",`
		empty   = `{"type":"output_text","annotations":[],"text":""}`
	)
	item := message + `"status":"completed","content":[` + withText(empty, "text", text) + `]}`
	whole := head + `"status":"completed","output":[` + item + `],"usage":{"input_tokens":0,"output_tokens":0,"total_tokens":0,` +
		`"input_tokens_details":{"cached_tokens":0},"output_tokens_details":{"reasoning_tokens":0}}}`
	if !streamed {
		return []string{whole}
	}
	return []string{
		`{"type":"response.created","sequence_number":0,"response":` + head + `"status":"in_progress","output":[]}}`,
		`{"type":"response.output_item.added","sequence_number":1,"output_index":0,"item":` + message + `"status":"in_progress","content":[]}}`,
		`{"type":"response.content_part.added","sequence_number":2,` + place + `,"part":` + empty + `}`,
		withText(`{"type":"response.output_text.delta","sequence_number":3,"logprobs":[],`+place+`}`, "delta", text),
		`{"type":"response.output_item.done","sequence_number":4,"output_index":0,"item":` + item + `}`,
		`{"type":"response.completed","sequence_number":5,"response":` + whole + `}`,
	}
}
