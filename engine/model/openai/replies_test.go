package openai_test

import (
	"context"
	"net/http/httptest"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func ask(api model.API, status int, body string) (model.Reply, error) {
	server := httptest.NewServer(modelstub.Raw(status, body))
	defer server.Close()
	client, err := providers.NewClient(model.Config{ID: "stub", BaseURL: server.URL, API: api}, nil, "", time.Minute)
	Expect(err).NotTo(HaveOccurred())
	return client.Ask(context.Background(), model.Prompt("Hello"))
}

var _ = Describe("A client", func() {
	DescribeTable("tells failures apart",
		func(status int, body string, kind model.Kind) {
			for _, api := range []model.API{model.Chat, model.Responses} {
				_, err := ask(api, status, body)
				Expect(err).To(HaveField("Kind", kind))
			}
		},
		Entry("a proxy's page", 502, "<html>Bad gateway</html>", model.Transient),
		Entry("a page with status 200", 200, "<html>Sign in</html>", model.Transient),
		Entry("no body", 200, "", model.Transient),
		Entry("null", 200, "null", model.Transient),
		Entry("half a body", 200, `{"choices":[{"message":{"content":"Hel`, model.Transient),
		Entry("calls that are no list", 200, `{"choices":[{"message":{"tool_calls":{"function":{"name":"f"}}}}]}`, model.Transient),
		Entry("a message that is no object", 200, `{"choices":[{"message":"f"}]}`, model.Transient),
		Entry("a number for text", 200, `{"choices":[{"message":{"content":5}}]}`, model.Transient),
		Entry("lists in lists without end", 200, strings.Repeat("[", 4<<20), model.Transient),
		Entry("a limit", 429, `{"error":{"message":"Rate limit reached"}}`, model.RateLimited),
		Entry("a limit on tokens", 429, `{"message":"Too many tokens, please wait before trying again."}`, model.RateLimited),
		Entry("a limit inside a 200", 200, `{"error":{"message":"Slow down","code":429}}`, model.RateLimited),
		Entry("a request above any minute's limit", 429, `{"error":{"message":"Request too large for gpt-4o on tokens per min"}}`, model.TooLarge),
		Entry("a spent quota", 429, `{"error":{"message":"Pay up","code":"insufficient_quota"}}`, model.Misconfigured),
		Entry("an error that is a string", 404, `{"error":"model not found"}`, model.Misconfigured),
		Entry("a rejected request", 400, `{"error":{"message":"Filtered"}}`, model.Refused),
	)

	DescribeTable("finds the text",
		func(api model.API, body string) { Expect(ask(api, 200, body)).To(HaveField("Text", "No.")) },
		Entry("in parts", model.Chat, `{"choices":[{"message":{"content":[{"type":"text","text":"No."}]}}]}`),
		Entry("in a refusal", model.Chat, `{"choices":[{"message":{"content":null,"refusal":"No."}}]}`),
		Entry("beside a time with a fraction", model.Chat, `{"created":1.5,"choices":[{"message":{"content":"No."}}]}`),
		Entry("beside a numeric id", model.Chat, `{"id":7,"choices":[{"message":{"content":"No."}}]}`),
		Entry("after reasoning", model.Responses, `{"output":[{"type":"reasoning","summary":[]},{"type":"message","content":[{"type":"output_text","text":"No."}]}]}`),
	)

	DescribeTable("finds the call",
		func(api model.API, body string) {
			Expect(ask(api, 200, body)).To(HaveField("Calls", []model.Call{{Name: "f", Arguments: `{"a":1}`}}))
		},
		Entry("in the older field", model.Chat, `{"choices":[{"message":{"function_call":{"name":"f","arguments":"{\"a\":1}"}}}]}`),
		Entry("with an object for arguments", model.Responses, `{"output":[{"type":"function_call","name":"f","arguments":{"a":1}}]}`),
	)

	It("notices a call that the endpoint announces and does not give", func() {
		Expect(ask(model.Chat, 200, `{"choices":[{"finish_reason":"tool_calls","message":{"content":"On it."}}]}`)).To(HaveField("CallLost", true))
	})

	It("notices a call that the endpoint could not read", func() {
		Expect(ask(model.Chat, 200, `{"choices":[{"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL","message":{"content":"On it."}}]}`)).
			To(HaveField("CallLost", true))
	})

	DescribeTable("takes no answer from text that was cut off",
		func(reason string) {
			_, err := ask(model.Chat, 200, `{"choices":[{"finish_reason":"`+reason+`","message":{"content":"Let me"}}]}`)
			Expect(err).To(HaveField("Kind", model.Refused))
		},
		Entry(nil, "MAX_TOKENS"), Entry(nil, "insufficient_system_resource"), Entry(nil, "model_context_window_exceeded"),
	)

	It("takes no answer from a choice that holds an error", func() {
		_, err := ask(model.Chat, 200, `{"choices":[{"finish_reason":"stop","error":{"code":502},"message":{"content":"Let me"}}]}`)
		Expect(err).To(HaveField("Kind", model.Refused))
	})

	It("keeps no copy of the catalogue that the Responses API echoes", func() {
		Expect(ask(model.Responses, 200, `{"tools":[],"instructions":"x","output":[{"type":"function_call","name":"f"}]}`)).
			To(HaveField("Raw", MatchJSON(`{"output":[{"type":"function_call","name":"f"}]}`)))
	})
})
