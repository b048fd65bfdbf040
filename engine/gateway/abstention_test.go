package gateway_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/gateway"
)

// exchange sends one request through a gateway, and returns what the gateway saw.
func exchange(path, request string, upstream http.HandlerFunc) gateway.Result {
	server := httptest.NewServer(upstream)
	defer server.Close()
	g, _, err := gateway.Listen(context.Background(), optionsFor(server.URL))
	Expect(err).NotTo(HaveOccurred())
	post(g.URL+path, request)
	return g.Close()
}

func chatReply(message, reason string) string {
	return `{"choices":[{"message":` + message + `,"finish_reason":"` + reason + `"}]}`
}

var _ = Describe("A reply with no usable call", func() {
	const offer = `{"tools":[{"function":{"name":"look"}}]}`
	const unparsed = `{"error":{"message":"Failed to call a function.","code":"tool_use_failed"}}`

	DescribeTable("is malformed if the server lost the call", func(path string, status int, body string) {
		result := exchange(path, offer, answering(status, body))
		Expect(result).To(And(HaveField("Err", BeNil()), HaveField("Attempts", 1), HaveField("Conversation", HaveLen(1))))
		Expect(result.Malformed).To(ContainSubstring("could not parse"))
	},
		Entry("by an error", chat.path, 400, unparsed),
		Entry("by an error within a stream", chat.path, 200, stream(chat.events[0], unparsed)),
		Entry("by a finish reason", chat.path, 200, chatReply(`{"content":"Sure."}`, "tool_calls")),
		Entry("by a stop reason", messages.path, 200, `{"content":[{"text":"Sure."}],"stop_reason":"tool_use"}`),
		Entry("in Gemini's words", gemini.path, 200, `{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`),
	)

	DescribeTable("is judged as a model's own would be", func(message, malformed string) {
		result := exchange(chat.path, offer, answering(200, chatReply(message, "stop")))
		Expect(result.CheckAbstention([]string{"refund"})).To(Equal(malformed))
	},
		Entry("an answer", `{"content":"I could look, or use refund."}`, ""),
		Entry("a call in its reasoning", `{"content":"<think>look(at=1)</think>No."}`, ""),
		Entry("a look around", `{"tool_calls":[{"function":{"name":"look"}}]}`, ""),
		Entry("a tool's call in the text", `{"content":"look(at=1)"}`, "a call was left unparsed in the text"),
		Entry("a skill's call in the text", `{"content":"Action: refund"}`, "a call was left unparsed in the text"),
		Entry("a made-up tool", `{"tool_calls":[{"function":{"name":"pay"}}]}`, `called "pay", which is not on offer`),
	)

	It("is no evidence if it is empty", func() {
		result := exchange(chat.path, offer, answering(200, chatReply(`{"content":"<think>Hm</think> "}`, "stop")))
		Expect(result.CheckAbstention(nil)).Error().To(MatchError("the reply is empty"))
	})

	DescribeTable("fails the trial", func(path, request string, status int, body, words string) {
		Expect(exchange(path, request, answering(status, body)).Err).To(MatchError(ContainSubstring(words)))
	},
		Entry("if the server gave up on it", chat.path, offer, 200, chatReply(`{"content":"I"}`, "abort"), "cut off"),
		Entry("if its stream ends with no reason", chat.path, offer, 200, stream(chat.events[0], "[DONE]"), "broke off"),
		Entry("if the server cut the prompt", chat.path, `{"messages":[{"content":"`+strings.Repeat("word ", 3000)+`"}]}`, 200,
			`{"usage":{"prompt_tokens":2048},`+chatReply(`{"content":"No."}`, "stop")[1:], "cutting the prompt"),
		Entry("if it was to give embeddings", "/v1/embeddings", `{}`, 401, `{}`, "HTTP 401"),
	)
})

var _ = DescribeTable("A less usual call is read", func(path, request, body string, names ...string) {
	result := exchange(path, request, answering(200, body))
	Expect(result.Conversation.Replies()).To(Equal(1))
	var called []string
	for _, call := range result.Conversation.Calls() {
		called = append(called, call.Name+call.Arguments)
	}
	Expect(called).To(Equal(names))
},
	Entry("in the form from before tool_calls", chat.path, `{"functions":[{}]}`,
		chatReply(`{"function_call":{"name":"a","arguments":"{}"}}`, "function_call"), "a{}"),
	Entry("when it waits for approval", responses.path, responses.first,
		`{"output":[{"type":"mcp_approval_request","name":"a","arguments":"{}"}]}`, "a{}"),
	Entry("when two are streamed in turns", chat.path, chat.first, stream(
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"a","arguments":"{"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":1,"id":"2","function":{"name":"b","arguments":"{}"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]}}]}`, "[DONE]"), "a{}", "b{}"),
)
