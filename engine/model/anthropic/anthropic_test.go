package anthropic_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

const done = `{"content": [{"type": "text", "text": "Done."}], "stop_reason": "end_turn"}`

var _ = Describe("A request", func() {
	var e *endpoint
	BeforeEach(func() { e = &endpoint{reply: done, tools: []model.Tool{{Name: "a"}, {Name: "b", Description: "B."}}} })

	It("marks the end of the shared tools and system prompt for caching, and nothing after them", func() {
		e.config.SystemPrompt = "Be brief."
		Expect(e.ask(model.Prompt("Hi", model.Turn{Role: model.System, Content: "Today is Monday."}))).
			To(HaveField("Text", "Done."))
		Expect(e.sent).To(MatchJSON(`{"model": "m", "max_tokens": 8192,
			"tools": [{"name": "a", "input_schema": {"type": "object", "properties": {}}},
				{"name": "b", "description": "B.", "input_schema": {"type": "object", "properties": {}},
					"cache_control": {"type": "ephemeral"}}],
			"system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}},
				{"type": "text", "text": "Today is Monday."}],
			"messages": [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}]}`))
	})

	It("pays for no cache of a catalogue that is one question's own", func() {
		question := model.Prompt("Hi")
		question.System, question.Tools = "Skills: c", []model.Tool{{Name: "c"}}
		Expect(e.ask(question)).To(HaveField("Text", "Done."))
		Expect(string(e.sent)).To(And(ContainSubstring("Skills: c"), Not(ContainSubstring("cache_control"))))
	})

	It("leaves room for a budget of thinking, and names no tool_choice without tools", func() {
		e.tools, e.config.Settings = nil, model.Keywords{
			"thinking": []byte(`{"type": "enabled", "budget_tokens": 10000}`), "tool_choice": []byte(`{"type": "any"}`),
		}
		Expect(e.ask(model.Prompt("Hi"))).To(HaveField("Text", "Done."))
		Expect(e.field("max_tokens")).To(MatchJSON("18192"))
		Expect(e.field("tool_choice")).To(BeNil())
	})

	It("sends a turn back with its thinking, and all its results in one message", func() {
		const turn = `[{"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}, {"type": "text", "text": "On it."},
			{"type": "tool_use", "id": "t1", "name": "a", "input": {"_x24_top": 1}},
			{"type": "tool_use", "id": "t2", "name": "b", "input": {}}]`
		e.reply = `{"stop_reason": "tool_use", "content": ` + turn + `}`
		reply, err := e.ask(model.Prompt("Hi"))
		Expect(err).NotTo(HaveOccurred())
		Expect(reply.Calls[0].Arguments).To(MatchJSON(`{"$top": 1}`))

		Expect(e.ask(model.Question{Messages: []model.Message{
			{Role: model.User, Attachments: []model.Attachment{
				{Name: "a.pdf", MediaType: "application/pdf", Data: []byte("pdf")},
				{Name: "a.csv", MediaType: "text/csv", Data: []byte("a,b")},
			}},
			{Role: model.Assistant, Content: reply.Text, Calls: reply.Calls},
			{
				Role: model.ToolResult, CallID: "t1", Content: "A chart.",
				Attachments: []model.Attachment{{MediaType: "image/png", Data: []byte("png")}},
			},
			{Role: model.ToolResult, CallID: "t2"},
		}})).To(HaveField("Calls", HaveLen(2)))
		Expect(e.field("messages")).To(MatchJSON(`[
			{"role": "user", "content": [
				{"type": "document", "title": "a.pdf",
					"source": {"type": "base64", "media_type": "application/pdf", "data": "cGRm"}},
				{"type": "document", "title": "a.csv", "source": {"type": "text", "media_type": "text/plain", "data": "a,b"}}]},
			{"role": "assistant", "content": ` + turn + `},
			{"role": "user", "content": [
				{"type": "tool_result", "tool_use_id": "t1", "content": [{"type": "text", "text": "A chart."},
					{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "cG5n"}}]},
				{"type": "tool_result", "tool_use_id": "t2"}]}]`))
	})

	It("is not sent with a file that the API cannot read", func() {
		zip := model.Attachment{Name: "a.zip", MediaType: "application/zip", Data: []byte{0}}
		_, err := e.ask(model.Question{Messages: []model.Message{{Role: model.User, Attachments: []model.Attachment{zip}}}})
		Expect(err).To(MatchError(ContainSubstring("a.zip is application/zip")))
		Expect(e.sent).To(BeNil())
	})

	DescribeTable("respells what the API refuses in a schema", func(written, sent string) {
		e.tools = []model.Tool{{Name: "a", Parameters: json.RawMessage(written)}}
		Expect(e.ask(model.Prompt("Hi"))).To(HaveField("Text", "Done."))
		Expect(e.field("tools")).
			To(MatchJSON(`[{"name": "a", "cache_control": {"type": "ephemeral"}, "input_schema": ` + sent + `}]`))
	},
		Entry("names of properties", `{"properties": {"ids[]": {}, "a_x24_": {}}, "required": ["ids[]"]}`,
			`{"type": "object", "properties": {"ids_x5b5d_": {}, "a_x5f783234__": {}}, "required": ["ids_x5b5d_"]}`),
		Entry("a choice at the top", `{"properties": {"a": {}}, "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}`,
			`{"type": "object", "properties": {"a": {}}}`),
		Entry("forms of earlier drafts",
			`{"properties": {"at": {"items": [{"minimum": 0, "exclusiveMinimum": true}], "additionalItems": false}}}`,
			`{"type": "object", "properties": {"at": {"prefixItems": [{"exclusiveMinimum": 0}], "items": false}}}`),
	)
})

var _ = Describe("A reply", func() {
	It("counts cached tokens as input", func() {
		e := endpoint{reply: `{"content": [{"type": "text", "text": "No."}], "stop_reason": "end_turn", "usage": {
			"input_tokens": 5, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 30, "output_tokens": 9,
			"cache_creation": {"ephemeral_1h_input_tokens": 10}, "output_tokens_details": {"thinking_tokens": 7}}}`}
		Expect(e.ask(model.Prompt("Hi"))).To(HaveField("Usage",
			model.Usage{Input: 135, CacheRead: 100, CacheWrite: 30, CacheWriteHour: 10, Output: 9, Reasoning: 7}))
	})

	refusal := func(kind, message string) string {
		return `{"type": "error", "error": {"type": "` + kind + `", "message": "` + message + `"}}`
	}
	stopped := func(reason string) string {
		return `{"content": [{"type": "text", "text": "I"}], "stop_reason": "` + reason + `"}`
	}
	DescribeTable("is no evidence", func(status int, body string, kind model.Kind) {
		_, err := (&endpoint{status: status, reply: body}).ask(model.Prompt("Hi"))
		Expect(err).To(HaveField("Kind", kind))
	},
		Entry("when overloaded", 529, refusal("overloaded_error", "Overloaded"), model.RateLimited),
		Entry("on a fault of the server", 500, refusal("api_error", "Internal"), model.Transient),
		Entry("on a wrong key", 401, refusal("authentication_error", "invalid x-api-key"), model.Misconfigured),
		Entry("with no credit", 400,
			refusal("invalid_request_error", "Your credit balance is too low"), model.Misconfigured),
		Entry("past the context", 400, refusal("invalid_request_error", "prompt is too long: 9 > 8"), model.TooLarge),
		Entry("from another API", 200, `{"choices": []}`, model.Transient),
		Entry("when empty", 200, `{"content": [], "stop_reason": "end_turn"}`, model.Refused),
		Entry("when cut off", 200, stopped("max_tokens"), model.Refused),
		Entry("when the context ran out", 200, stopped("model_context_window_exceeded"), model.Refused),
		Entry("when a filter stopped it", 200, stopped("refusal"), model.Refused),
	)
})
