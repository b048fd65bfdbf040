package gateway

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// messagesFormat is Anthropic's Messages.
func messagesFormat() format {
	return format{
		maker: Anthropic,
		asks:  func(path string) bool { return strings.HasSuffix(path, "/v1/messages") },
		read:  readMessages,
		results: func(request gjson.Result, found func(idOrName, text string)) {
			for _, block := range request.Get(`messages.#.content.#(type=="tool_result")#|@flatten`).Array() {
				found(block.Get("tool_use_id").Str, textOf(block.Get("content")))
			}
		},
		plain: plainMessage,
	}
}

func readMessages(r *reply, data gjson.Result) {
	index := data.Get("index").Int()
	switch data.Get("type").Str {
	case "message_start":
		readEnding(r, data.Get("message"), data.Get("message.usage"))
	case "content_block_start":
		readBlock(r, index, data.Get("content_block"))
	case "content_block_delta":
		r.Text += data.Get("delta.text").Str
		if piece := data.Get("delta.partial_json").Str; piece != "" {
			call := r.callAt(index)
			if call.Arguments == "{}" { // as the block's start gave them
				call.Arguments = ""
			}
			call.Arguments += piece
		}
	case "message_delta":
		readEnding(r, data.Get("delta"), data.Get("usage"))
	default:
		for i, block := range data.Get("content").Array() {
			readBlock(r, int64(i), block)
		}
		readEnding(r, data, data.Get("usage"))
		r.finished = r.finished || data.Get("content").IsArray()
	}
}

func readBlock(r *reply, index int64, block gjson.Result) {
	if r.Text += block.Get("text").Str; strings.HasSuffix(block.Get("type").Str, "tool_use") {
		call := r.callAt(index)
		call.ID, call.Name, call.Arguments = block.Get("id").Str, block.Get("name").Str, block.Get("input").Raw
		r.byServer = r.byServer || block.Get("type").Str != "tool_use"
	}
}

// readEnding takes the counts, which only grow in a stream, and the reason for stopping.
func readEnding(r *reply, message, usage gjson.Result) {
	r.servedAs(message.Get("model").Str)
	t := &r.Tokens
	fresh := max(t.Input-t.CacheRead-t.CacheWrite, count(usage, "input_tokens"))
	t.CacheRead = max(t.CacheRead, count(usage, "cache_read_input_tokens"))
	t.CacheWrite = max(t.CacheWrite, count(usage, "cache_creation_input_tokens"))
	t.CacheWriteHour = max(t.CacheWriteHour, count(usage, "cache_creation.ephemeral_1h_input_tokens"))
	t.Input, t.Output = fresh+t.CacheRead+t.CacheWrite, max(t.Output, count(usage, "output_tokens"))
	reason := message.Get("stop_reason").Str
	r.finished, r.meantCall = r.finished || reason != "", r.meantCall || reason == "tool_use"
	if slices.Contains([]string{"max_tokens", "refusal", "model_context_window_exceeded"}, reason) {
		r.cutOff = reason
	}
}

func plainMessage(text string, streamed bool) []string {
	const head = `{"id":"msg_skilldrill","type":"message","role":"assistant","model":"skilldrill",` +
		`"usage":{"input_tokens":0,"output_tokens":0},"stop_sequence":null,`
	if !streamed {
		return []string{withText(head+`"stop_reason":"end_turn","content":[{"type":"text"}]}`, "content.0.text", text)}
	}
	return []string{
		`{"type":"message_start","message":` + head + `"stop_reason":null,"content":[]}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
		withText(`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta"}}`, "delta.text", text),
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn","stop_sequence":null},"usage":{"output_tokens":0}}`,
		`{"type":"message_stop"}`,
	}
}
