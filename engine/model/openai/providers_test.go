package openai_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func errorSaying(message string) string { return fmt.Sprintf(`{"error":{"message":%q}}`, message) }

func clientOf(reply func(modelstub.Request) modelstub.Reply, tools ...model.Tool) *model.Client {
	server := httptest.NewServer(modelstub.Model(reply))
	DeferCleanup(server.Close)
	config := model.Config{ID: "m", BaseURL: server.URL, API: model.Chat}
	client, err := providers.NewClient(config, tools, "", time.Minute)
	Expect(err).NotTo(HaveOccurred())
	return client
}

func sending(status int, body string) func(modelstub.Request) modelstub.Reply {
	return func(modelstub.Request) modelstub.Reply { return modelstub.Reply{Wire: modelstub.Raw(status, body)} }
}

var _ = Describe("What providers send", func() {
	DescribeTable("a broken call is the model's answer, in a recording too, and no text for a step",
		func(ctx SpecContext, status int, body string) {
			client := clientOf(sending(status, body))
			reply, err := client.Ask(ctx, model.Prompt("Hello"))
			Expect(err).NotTo(HaveOccurred())
			Expect(reply.CallLost).To(BeTrue())
			Expect(client.Replay(ctx, reply.Raw)).To(Equal(reply))
			_, failed := client.Complete(ctx, "Hello", false)
			Expect(failed).To(HaveField("Kind", failure.Malformed))
		},
		Entry("Groq", 400, `{"error":{"message":"No","code":"tool_use_failed","failed_generation":"context window"}}`),
		Entry("Groq through OpenRouter", 200,
			`{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":"{\"code\":\"tool_use_failed\"}"}}}`),
		Entry("Ollama", 500, errorSaying("error parsing tool call: raw='{'")),
		Entry("Ollama's XML", 500, `{"error":"XML syntax error on line 1: unexpected EOF"}`),
		Entry("vLLM", 500, `{"object":"error","message":"unexpected tokens remaining in message header"}`),
		Entry("llama.cpp", 500, errorSaying("Failed to parse input at pos 13: x")),
		Entry("Gemini", 200, `{"choices":[{"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"}]}`),
		Entry("Gemini through OpenRouter", 200,
			`{"choices":[{"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`),
		Entry("left in the reasoning", 200,
			`{"choices":[{"finish_reason":"stop","message":{"reasoning":"So: <tool_call>{}</tool_call>"}}]}`),
	)

	DescribeTable("the wording decides where the status misleads",
		func(status int, body string, kind model.Kind) {
			_, err := ask(model.Chat, status, body)
			Expect(err).To(HaveField("Kind", kind))
		},
		Entry("OpenRouter's moderation", 403, errorSaying("Your input was flagged"), model.Refused),
		Entry("OpenRouter's guardrail", 403, errorSaying("Request blocked: prompt injection"), model.Refused),
		Entry("xAI's filter", 403, `{"code":"x","error":"Content violates usage guidelines."}`, model.Refused),
		Entry("any other 403", 403, errorSaying("Your key may not use this model"), model.Misconfigured),
		Entry("an input that is repeated", 400,
			`{"error":{"message":"No","metadata":{"flagged_input":"tool_use_failed context window"}}}`, model.Refused),
		Entry("Gemini's filter", 200,
			`{"choices":[{"finish_reason":"content_filter: RECITATION","message":{"content":"It was"}}]}`, model.Refused),
		Entry("xAI's wrong key", 400, `{"code":"x","error":"Incorrect API key provided."}`, model.Misconfigured),
		Entry("Gemini's wrong key", 400, "["+errorSaying("Please pass a valid API key")+"]", model.Misconfigured),
		Entry("Anthropic's balance", 400, errorSaying("Your credit balance is too low"), model.Misconfigured),
		Entry("DeepSeek's balance", 402, errorSaying("Insufficient Balance"), model.Misconfigured),
		Entry("DeepSeek's unknown model", 400, errorSaying("Model Not Exist"), model.Misconfigured),
		Entry("Ollama without tools", 400, errorSaying("gemma3 does not support tools"), model.Misconfigured),
		Entry("vLLM without tools", 400, errorSaying("requires --enable-auto-tool-choice"), model.Misconfigured),
		Entry("xAI's overflow", 400, `{"error":"This model's maximum prompt length is 9"}`, model.TooLarge),
		Entry("Gemini's overflow", 400,
			"["+errorSaying("The input token count (9) exceeds the maximum number of tokens")+"]", model.TooLarge),
		Entry("Groq's overflow", 400, errorSaying("Please reduce the length of the messages"), model.TooLarge),
		Entry("Groq's full flex tier", 498, errorSaying("Capacity exceeded"), model.RateLimited),
	)

	It("does not blame a step's key for a flagged input", func() {
		_, err := ask(model.Chat, 403, errorSaying("Your input was flagged"))
		Expect(model.AsStepFailure(err)).To(HaveField("Kind", failure.Rejected))
	})

	DescribeTable("a wait may come in the message",
		func(message string, wait time.Duration) {
			_, err := ask(model.Chat, 429, errorSaying(message))
			Expect(err).To(HaveField("RetryAfter", wait))
		},
		Entry(nil, "Please try again in 1m2.5s. Need more?", 62500*time.Millisecond),
		Entry(nil, "Please try again in 20ms.", 20*time.Millisecond),
		Entry(nil, "Please retry after 6 seconds.", 6*time.Second),
		Entry(nil, "Please try again in a while.", time.Duration(0)),
	)

	DescribeTable("a prompt of 5,000 words",
		func(ctx SpecContext, read int, cut bool) {
			body := fmt.Sprintf(`{"choices":[{"message":{"content":"No."}}],"usage":{"prompt_tokens":%d}}`, read)
			client := clientOf(sending(200, body), model.Tool{Name: "f", Description: strings.Repeat("word ", 4998)})
			if _, err := client.Ask(ctx, model.Prompt("Hello")); cut {
				Expect(err).To(And(HaveField("Kind", model.TooLarge), MatchError(ContainSubstring("of at least 5000"))))
			} else {
				Expect(err).NotTo(HaveOccurred())
			}
		},
		Entry("was cut to the context", 4096, true),
		Entry("was cut to half of it", 2050, true),
		Entry("may happen to be as long as a context", 5120, false),
		Entry("may be counted without its cached part", 12, false),
		Entry("may not be counted at all", 0, false),
	)

	DescribeTable("a count that may be the context's size is settled by one longer request",
		func(ctx SpecContext, limit int, result OmegaMatcher) {
			var requests atomic.Int32
			client := clientOf(func(request modelstub.Request) modelstub.Reply {
				requests.Add(1)
				read := min(4096+strings.Count(string(request.Body), " ok"), limit)
				body := fmt.Sprintf(`{"choices":[{"message":{"content":"No."}}],"usage":{"prompt_tokens":%d}}`, read)
				return sending(200, body)(request)
			}, model.Tool{Name: "f", Description: strings.Repeat("word ", 3500)})
			caller := model.Caller{Client: client, Limiter: admission.NewLimiter(admission.Limits{})}
			for _, attempts := range []int{2, 1} {
				outcome, err := caller.Call(ctx, model.Prompt("Hello"))
				Expect(err).To(result)
				Expect(outcome.Attempts).To(Equal(attempts))
			}
			Expect(requests.Load()).To(BeEquivalentTo(3))
		},
		Entry("as a cut", 4096, MatchError(ContainSubstring("cutting the prompt"))),
		Entry("as chance", 8192, Succeed()),
	)

	DescribeTable("a schema that they refuse is respelt",
		func(ctx SpecContext, written, sent string) {
			bodies := make(chan string, 2)
			tool := model.Tool{Name: "f", Parameters: json.RawMessage(written)}
			client := clientOf(func(request modelstub.Request) modelstub.Reply {
				bodies <- string(request.Body)
				return modelstub.Reply{Text: "No."}
			}, tool)
			for _, ownTools := range [][]model.Tool{nil, {tool}} {
				Expect(client.Ask(ctx, model.Question{Tools: ownTools})).Error().NotTo(HaveOccurred())
				Expect(<-bodies).To(ContainSubstring(`"parameters":` + sent + "}"))
			}
		},
		Entry("no properties", `{"type":"object"}`, `{"properties":{},"type":"object"}`),
		Entry("nothing", `{}`, `{"properties":{},"type":"object"}`),
		Entry("an array without items, in a property called type",
			`{"type":"object","properties":{"type":{"type":["array","null"]}}}`,
			`{"type":"object","properties":{"type":{"type":["array","null"],"items":{}}}}`),
		Entry("Python's types and a tuple",
			`{"type":"dict","properties":{"a":{"type":"tuple","items":[{"type":"float"},{"type":"any"}],"required":true}}}`,
			`{"type":"object","properties":{"a":{"type":"array","items":{"anyOf":[{"type":"number"},{}]}}}}`),
		Entry("alternatives",
			`{"oneOf":[{"properties":{"k":{"const":1}},"required":["k"]},{"properties":{"k":{"const":2},"b":{}}}]}`,
			`{"properties":{"b":{},"k":{"anyOf":[{"const":1},{"const":2}]}},"type":"object"}`),
		Entry("a reference that leads in a circle",
			`{"$ref":"#/$defs/A","$defs":{"A":{"$ref":"#/$defs/A","properties":{"a":{}},"required":["a"]}}}`,
			`{"$defs":{"A":{"$ref":"#/$defs/A","properties":{"a":{}},"required":["a"]}},`+
				`"properties":{"a":{}},"required":["a"],"type":"object"}`),
		Entry("but not a value that looks like one",
			`{"properties":{"z":{"default":{"type":"array"}},"a":true},"type":"object"}`,
			`{"properties":{"z":{"default":{"type":"array"}},"a":true},"type":"object"}`),
	)
})
