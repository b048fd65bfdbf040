package gateway

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/openai"
)

// chatFormat is OpenAI's chat completions.
func chatFormat() format {
	return format{
		maker: OpenAI,
		asks:  func(path string) bool { return strings.HasSuffix(path, "/chat/completions") },
		read:  readChat,
		results: func(request gjson.Result, found func(idOrName, text string)) {
			for _, message := range request.Get(`messages.#(role=="tool")#`).Array() {
				found(message.Get("tool_call_id").Str, textOf(message.Get("content")))
			}
		},
		plain: func(text string, streamed bool) []string {
			const head = `{"id":"chatcmpl-skilldrill","created":1,"model":"skilldrill",` +
				`"usage":{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0},`
			if streamed {
				const chunk = head + `"object":"chat.completion.chunk","choices":[{"index":0,"delta":{"role":"assistant"},"finish_reason":"stop"}]}`
				return []string{withText(chunk, "choices.0.delta.content", text), "[DONE]"}
			}
			const whole = head + `"object":"chat.completion","choices":[{"index":0,"message":{"role":"assistant"},"finish_reason":"stop"}]}`
			return []string{withText(whole, "choices.0.message.content", text)}
		},
	}
}

func readChat(r *reply, data gjson.Result) {
	r.servedAs(data.Get("model").Str)
	if usage := data.Get("usage"); usage.IsObject() {
		// Some servers leave reasoning out of the completion's count, but not out of the total.
		input := count(usage, "prompt_tokens")
		r.Tokens = model.Usage{
			Input: input, Output: max(count(usage, "completion_tokens"), count(usage, "total_tokens")-input),
			CacheRead:  max(count(usage, "prompt_tokens_details.cached_tokens"), count(usage, "prompt_cache_hit_tokens")),
			CacheWrite: count(usage, "prompt_tokens_details.cache_write_tokens"),
			Reasoning:  count(usage, "completion_tokens_details.reasoning_tokens"),
		}
	}
	choice := data.Get("choices.0")
	message := choice.Get("delta")
	if !message.Exists() {
		message = choice.Get("message")
		r.finished = r.finished || message.IsObject()
	}
	r.Text += textOf(message.Get("content")) + message.Get("refusal").Str
	for _, piece := range message.Get("tool_calls").Array() {
		index, id := piece.Get("index").Int(), piece.Get("id").Str
		// A whole reply has no indexes, and some streams give every call the same one.
		unindexed := !piece.Get("index").Exists() && piece.Get("function.name").Str != ""
		if call := r.callAt(index); call.Name != "" && (id != "" && id != call.ID || unindexed) {
			r.startCall(index)
		}
		call := r.callAt(index)
		call.ID, call.Name = cmp.Or(call.ID, id), cmp.Or(call.Name, piece.Get("function.name").Str, piece.Get("custom.name").Str)
		call.Arguments += piece.Get("function.arguments").String() + piece.Get("custom.input").Str
	}
	if old := message.Get("function_call"); old.IsObject() { // the form from before tool_calls
		call := r.callAt(0)
		call.Name, call.Arguments = cmp.Or(call.Name, old.Get("name").Str), call.Arguments+old.Get("arguments").String()
	}
	reason := choice.Get("finish_reason").Str
	if reason == "" {
		return
	}
	meantCall, cutOff := openai.ReadFinish(reason)
	r.finished, r.meantCall = true, meantCall || choice.Get("native_finish_reason").Str == "MALFORMED_FUNCTION_CALL"
	if cutOff && !r.meantCall {
		r.cutOff = reason
	}
}
