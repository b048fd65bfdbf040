package gateway

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// geminiFormat is Google's generateContent.
func geminiFormat() format {
	return format{
		maker: Gemini,
		asks: func(path string) bool {
			return strings.HasSuffix(path, ":generateContent") || strings.HasSuffix(path, ":streamGenerateContent")
		},
		read: readGemini,
		results: func(request gjson.Result, found func(idOrName, text string)) {
			// Only the last message is new. An earlier result would be taken for that of a later call of the same tool.
			for _, result := range request.Get("contents.@reverse.0.parts.#.functionResponse").Array() {
				found(result.Get("name").Str, cmp.Or(result.Get("response.output").Str, result.Get("response").Raw))
			}
		},
		plain: func(text string, _ bool) []string {
			const whole = `{"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[{}]}}],` +
				`"usageMetadata":{"promptTokenCount":0,"candidatesTokenCount":0,"totalTokenCount":0}}`
			return []string{withText(whole, "candidates.0.content.parts.0.text", text)}
		},
	}
}

func readGemini(r *reply, data gjson.Result) {
	if data.IsArray() { // a stream that was asked for without alt=sse
		for _, chunk := range data.Array() {
			readGemini(r, chunk)
		}
		return
	}
	r.servedAs(data.Get("modelVersion").Str)
	if usage := data.Get("usageMetadata"); usage.Exists() {
		thoughts := count(usage, "thoughtsTokenCount")
		r.Tokens = model.Usage{
			Input:     count(usage, "promptTokenCount") + count(usage, "toolUsePromptTokenCount"),
			CacheRead: count(usage, "cachedContentTokenCount"),
			Output:    count(usage, "candidatesTokenCount") + thoughts, Reasoning: thoughts,
		}
	}
	for _, part := range data.Get("candidates.0.content.parts").Array() {
		if call := part.Get("functionCall"); call.Exists() {
			r.Calls = append(r.Calls, transcript.ToolCall{Name: call.Get("name").Str, Arguments: call.Get("args").Raw})
		} else if !part.Get("thought").Bool() {
			r.Text += part.Get("text").Str
		}
	}
	reason := cmp.Or(data.Get("candidates.0.finishReason").Str, data.Get("promptFeedback.blockReason").Str)
	if reason == "" || reason == "FINISH_REASON_UNSPECIFIED" {
		return
	}
	switch r.finished = true; reason {
	case "STOP":
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL":
		r.meantCall = true
	default:
		r.cutOff = reason
	}
}
