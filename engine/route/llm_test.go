package route_test

import (
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func decide(api model.API, reply modelstub.Reply) (route.Decision, error) {
	server := httptest.NewServer(modelstub.Model(func(modelstub.Request) modelstub.Reply { return reply }))
	defer server.Close()
	router, err := route.NewLLM(route.Endpoint{
		Config: model.Config{ID: "stub", BaseURL: server.URL, API: api}, Timeout: time.Minute, Limiter: admission.NewLimiter(admission.Limits{}),
	}, listed("debug-error", "translate-text", "car.rental", "table"))
	Expect(err).NotTo(HaveOccurred())
	return router.Route(context.Background(), route.Request{Input: "Hello"})
}

var _ = Describe("Routing by a language model", func() {
	It("gives each skill that was called once, in order, under its own name", func() {
		Expect(decide(model.Chat, modelstub.Reply{Calls: []string{"table", "car_rental", "table"}})).
			To(And(HaveField("Fired", []string{"table", "car.rental"}), HaveField("Malformed", "")))
	})

	DescribeTable("takes a call left in the text as malformed",
		func(text string) {
			Expect(decide(model.Chat, modelstub.Reply{Text: text})).To(HaveField("Malformed", Not(BeEmpty())))
		},
		Entry(nil, `<tool_call>{"name":`),
		Entry(nil, `[TOOL_CALLS] debug-error`),
		Entry(nil, `<function=debug-error>{}</function>`),
		Entry(nil, "```json\n{\"name\": \"debug-error\"}\n```"),
		Entry(nil, `{"name": "invented", "parameters": {}}`),
		Entry(nil, `{"debug-error": {"log": "x"}}`),
		Entry(nil, `[translate-text(to="fr")]`),
		Entry(nil, `Sure! Calling translate-text(to="fr") now.`),
		Entry(nil, `<translate-text>Hello</translate-text>`),
		Entry(nil, "Action: debug-error\nAction Input: x"),
		Entry(nil, "`debug-error`"),
	)

	DescribeTable("takes prose as no skill, even when it mentions one",
		func(text string) {
			Expect(decide(model.Chat, modelstub.Reply{Text: text})).To(And(HaveField("Fired", BeEmpty()), HaveField("Malformed", "")))
		},
		Entry(nil, "I could use translate-text, but there is no need."),
		Entry(nil, "- translate-text (for other languages)\n- debug-error (for crashes)"),
		Entry(nil, `Here is your JSON: {"name": "Ada", "age": 36}`),
		Entry(nil, `print(end="")`),
		Entry(nil, "In HTML, rows go in a <table> element."),
		Entry(nil, `<think>Perhaps {"name": "debug-error"}? No.</think>Hello!`),
	)

	Describe("on replies recorded from llama.cpp", func() {
		recorded := func(api model.API, status int, name string) (route.Decision, error) {
			body, err := os.ReadFile(filepath.Join("testdata", "llama.cpp", name+".json"))
			Expect(err).NotTo(HaveOccurred())
			return decide(api, modelstub.Reply{Wire: modelstub.Raw(status, string(body))})
		}

		DescribeTable("decides",
			func(api model.API, name string, fired []string, malformed string) {
				decision, err := recorded(api, 200, name)
				Expect(err).NotTo(HaveOccurred())
				Expect(decision).To(And(HaveField("Fired", fired), HaveField("Served", HavePrefix("smollm2")), HaveField("Tokens.Input", BeNumerically(">", 1000))))
				Expect(decision.Malformed).To(Equal(malformed))
			},
			Entry("a call", model.Chat, "call.200", []string{"debug-error"}, ""),
			Entry("a call by the Responses API", model.Responses, "responses-call.200", []string{"translate-text"}, ""),
			Entry("text", model.Chat, "text.200", nil, ""),
			Entry("a refusal", model.Chat, "text-refusal.200", nil, ""),
			Entry("a call left in the text", model.Chat, "call-left-in-text.200", nil, "a call was left unparsed in the text"),
		)

		DescribeTable("makes no decision",
			func(status int, name, why string) {
				decision, err := recorded(model.Chat, status, name)
				Expect(err).To(MatchError(ContainSubstring(why)))
				Expect(decision).To(And(HaveField("Fired", BeEmpty()), HaveField("Attempts", 1), HaveField("Raw", Not(BeEmpty()))))
			},
			Entry(nil, 200, "calls-cut-off.200", "cut off"),
			Entry(nil, 400, "context-overflow.400", "does not fit this model"),
			Entry(nil, 404, "unknown-route.404", "the base URL"),
		)
	})
})
