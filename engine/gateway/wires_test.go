package gateway_test

import "strings"

// wire is a conversation in one format: the model says "Looking", and calls look({"at":1}), which gives "seen".
type wire struct {
	path, streamPath  string
	first, second     string // requests; the second holds the result
	whole             string
	events            []string
	keyHeader, keyHas string
}

func stream(events ...string) string {
	return "data: " + strings.Join(events, "\r\n\r\ndata: ") + "\r\n\r\n"
}

var chat = wire{
	path: "/v1/chat/completions", keyHeader: "Authorization", keyHas: "Bearer ",
	first:  `{"model":"asked","tools":[{}],"messages":[]}`,
	second: `{"model":"asked","tools":[{}],"messages":[{"role":"tool","tool_call_id":"c1","content":[{"text":"seen"}]}]}`,
	whole: `{"model":"served","choices":[{"finish_reason":"tool_calls","message":{"content":"Looking","tool_calls":[
		{"id":"c1","function":{"name":"look","arguments":"{\"at\":1}"}}]}}],
		"usage":{"prompt_tokens":10,"completion_tokens":3,"prompt_tokens_details":{"cached_tokens":4}}}`,
	events: []string{
		`{"model":"served","choices":[{"delta":{"content":"Look"}}],"usage":null}`,
		`{"choices":[{"delta":{"content":"ing","tool_calls":[{"index":0,"id":"c1","function":{"name":"look","arguments":"{\"at\""}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]},"finish_reason":"tool_calls"}]}`,
		`{"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":3,"prompt_tokens_details":{"cached_tokens":4}}}`, `[DONE]`,
	},
}

const (
	responsesText  = `{"type":"message","content":[{"type":"output_text","text":"Looking"}]}`
	responsesCall  = `{"type":"function_call","call_id":"c1","name":"look","arguments":"{\"at\":1}"}`
	responsesUsage = `"model":"served","status":"completed","usage":{"input_tokens":10,"output_tokens":3,"input_tokens_details":{"cached_tokens":4}}`
)

var responses = wire{
	path: "/v1/responses", keyHeader: "Authorization", keyHas: "Bearer ",
	first:  `{"model":"asked","input":[{"role":"user"},{"tools":[{"name":"look"}]}]}`,
	second: `{"model":"asked","tools":[{}],"input":[{"type":"function_call_output","call_id":"c1","output":"seen"}]}`,
	whole:  `{"id":"r","error":null,"output":[` + responsesText + `,` + responsesCall + `],` + responsesUsage + `}`,
	events: []string{
		`{"type":"response.created","response":{"id":"r","status":"in_progress"}}`,
		`{"type":"response.output_item.done","item":` + responsesText + `}`,
		`{"type":"response.output_item.done","item":` + responsesCall + `}`,
		`{"type":"response.completed","response":{"id":"r","output":[],` + responsesUsage + `}}`,
	},
}

var messages = wire{
	path: "/v1/messages", keyHeader: "X-Api-Key",
	first: `{"model":"asked","tools":[{}],"messages":[]}`,
	second: `{"model":"asked","tools":[{}],"messages":[{"content":"Hello"},` +
		`{"content":[{"type":"text"},{"type":"tool_result","tool_use_id":"c1","content":"seen"}]}]}`,
	whole: `{"type":"message","model":"served","stop_reason":"tool_use","content":[{"type":"text","text":"Looking"},
		{"type":"tool_use","id":"c1","name":"look","input":{"at":1}}],"usage":{"input_tokens":6,"cache_read_input_tokens":4,"output_tokens":3}}`,
	events: []string{
		`{"type":"message_start","message":{"model":"served","usage":{"input_tokens":6,"cache_read_input_tokens":4,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"text":"Looking"}}`, `{"type":"ping"}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"c1","name":"look","input":{}}}`,
		`{"type":"content_block_delta","index":1,"delta":{"partial_json":"{\"at\""}}`,
		`{"type":"content_block_delta","index":1,"delta":{"partial_json":":1}"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":3}}`, `{"type":"message_stop"}`,
	},
}

const geminiEnd = `{"functionCall":{"name":"look","args":{"at":1}}}]},"finishReason":"STOP"}],"modelVersion":"served",` +
	`"usageMetadata":{"promptTokenCount":10,"cachedContentTokenCount":4,"candidatesTokenCount":3}}`

var gemini = wire{
	path: "/v1beta/models/asked:generateContent", streamPath: "/v1beta/models/asked:streamGenerateContent", keyHeader: "X-Goog-Api-Key",
	first:  `{"tools":[{}],"contents":[]}`,
	second: `{"tools":[{}],"contents":[{"parts":[]},{"parts":[{"functionResponse":{"id":"own","name":"look","response":{"output":"seen"}}}]}]}`,
	whole:  `{"candidates":[{"content":{"parts":[{"text":"Looking"},` + geminiEnd,
	events: []string{
		`{"candidates":[{"content":{"parts":[{"text":"Hm","thought":true},{"text":"Looking"}]}}]}`,
		`{"candidates":[{"content":{"parts":[` + geminiEnd,
	},
}
