package gemini_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

func candidate(reason, parts string) string {
	return `{"candidates": [{"finishReason": "` + reason + `", "content": {"role": "model", "parts": [` + parts + `]}}]}`
}

var _ = Describe("A request", func() {
	It("has the system prompt apart, and schemas that the API takes", func() {
		e := endpoint{
			config: model.Config{SystemPrompt: "Be brief.", Settings: model.Keywords{
				"generationConfig": []byte(`{"seed":0}`),
			}},
			tools: []model.Tool{{Name: "ask", Description: "Asks."}, {Name: "pay", Parameters: []byte(
				`{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"a": {"const": 1}}}`)}},
			reply: candidate("STOP", `{"functionCall": {"name": "ask"}}`),
		}
		Expect(e.ask(model.Prompt("Why?", model.Turn{Role: model.User, Content: "Hi"},
			model.Turn{Role: model.Assistant, Content: "Hello"}))).
			To(HaveField("Calls", []model.Call{{ID: "call_0", Name: "ask", Arguments: "{}"}}))
		Expect(e.sent).To(MatchJSON(`{"systemInstruction": {"parts": [{"text": "Be brief."}]},
			"contents": [{"role": "user", "parts": [{"text": "Hi"}]}, {"role": "model", "parts": [{"text": "Hello"}]},
				{"role": "user", "parts": [{"text": "Why?"}]}],
			"tools": [{"functionDeclarations": [{"name": "ask", "description": "Asks."},
				{"name": "pay", "parametersJsonSchema": {"type": "object", "properties": {"a": {"const": 1}}}}]}],
			"generationConfig": {"seed": 0}}`))
	})

	It("sends a turn back with its signature, and all its results in one message", func() {
		const calls = `{"functionCall": {"id": "c1", "name": "a", "args": {"n": 1}}, "thoughtSignature": "c2ln"},
			{"functionCall": {"id": "c2", "name": "b", "args": {}}}`
		e := endpoint{reply: candidate("STOP", calls)}
		reply, err := e.ask(model.Prompt("Hi"))
		Expect(err).NotTo(HaveOccurred())

		Expect(e.ask(model.Question{Messages: []model.Message{
			{Role: model.User, Attachments: []model.Attachment{{MediaType: "application/pdf", Data: []byte("pdf")}}},
			{Role: model.Assistant, Calls: reply.Calls},
			{
				Role: model.ToolResult, CallID: "c1", Content: "A chart.",
				Attachments: []model.Attachment{{MediaType: "image/png", Data: []byte("png")}},
			},
			{Role: model.ToolResult, CallID: "c2"},
			{Role: model.Assistant, Calls: []model.Call{{ID: "c3", Name: "a", Arguments: "{broken"}}},
		}})).To(HaveField("Calls", HaveLen(2)))
		Expect(e.sent).To(MatchJSON(`{"contents": [
			{"role": "user", "parts": [{"inlineData": {"mimeType": "application/pdf", "data": "cGRm"}}]},
			{"role": "model", "parts": [` + calls + `]},
			{"role": "user", "parts": [{"functionResponse": {"id": "c1", "name": "a", "response": {"output": "A chart."}}},
				{"inlineData": {"mimeType": "image/png", "data": "cG5n"}},
				{"functionResponse": {"id": "c2", "name": "b", "response": {"output": ""}}}]},
			{"role": "model", "parts": [{"functionCall": {"id": "c3", "name": "a", "args": {}},
				"thoughtSignature": "skip_thought_signature_validator"}]}]}`))
	})
})

var _ = Describe("A reply", func() {
	It("counts thoughts as output, and keeps them out of the text", func() {
		e := endpoint{reply: `{"candidates": [{"finishReason": "STOP", "content": {"parts": [
			{"text": "Hm.", "thought": true}, {"text": "No."}]}}], "usageMetadata": {"promptTokenCount": 100,
			"cachedContentTokenCount": 80, "candidatesTokenCount": 2, "thoughtsTokenCount": 50}}`}
		Expect(e.ask(model.Prompt("Hi"))).To(And(HaveField("Text", "No."),
			HaveField("Usage", model.Usage{Input: 100, CacheRead: 80, Output: 52, Reasoning: 50})))
	})

	It("with a broken call is the model's mistake, and no outage", func() {
		e := endpoint{reply: `{"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}`}
		Expect(e.ask(model.Prompt("Hi"))).To(HaveField("CallLost", true))
	})

	refusal := func(status, message, details string) string {
		return `{"error": {"status": "` + status + `", "message": "` + message + `", "details": [` + details + `]}}`
	}
	It("names its wait in the body", func() {
		e := endpoint{status: 429, reply: refusal("RESOURCE_EXHAUSTED", "Quota exceeded", `{"retryDelay": "17s"}`)}
		_, err := e.ask(model.Prompt("Hi"))
		Expect(err).To(And(HaveField("Kind", model.RateLimited), HaveField("RetryAfter", 17*time.Second)))
	})

	DescribeTable("is no evidence", func(status int, body string, kind model.Kind) {
		_, err := (&endpoint{status: status, reply: body}).ask(model.Prompt("Hi"))
		Expect(err).To(HaveField("Kind", kind))
	},
		Entry("when overloaded", 503, refusal("UNAVAILABLE", "The model is overloaded.", ""), model.RateLimited),
		Entry("on a wrong key", 400, refusal("INVALID_ARGUMENT", "API key not valid.", ""), model.Misconfigured),
		Entry("past the day's quota", 429, refusal("RESOURCE_EXHAUSTED", "No.",
			`{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}`), model.Misconfigured),
		Entry("past the context", 400, refusal("INVALID_ARGUMENT",
			"The input token count (9) exceeds the maximum number of tokens allowed (8).", ""), model.TooLarge),
		Entry("from another API", 200, `{"choices": []}`, model.Transient),
		Entry("for a blocked input", 200, `{"promptFeedback": {"blockReason": "SAFETY"}}`, model.Refused),
		Entry("when a filter stopped it", 200, candidate("SAFETY", `{"text": "I"}`), model.Refused),
		Entry("when cut off", 200, candidate("MAX_TOKENS", `{"text": "I"}`), model.Refused),
		Entry("when empty", 200, candidate("STOP", ""), model.Refused),
	)
})
