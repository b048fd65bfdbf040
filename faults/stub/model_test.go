package stub_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const script = `model:
  - {contains: Refund, call: get_order}
  - {after: error, text: It failed.}
  - {after: total, call: pay_back}
  - {after: R-1, text: Paid.}
`

func served(method, path, body string) string {
	reply := httptest.NewRecorder()
	load(script).ServeHTTP(reply, httptest.NewRequest(method, path, strings.NewReader(body)))
	Expect(reply).To(HaveHTTPStatus(http.StatusOK))
	return reply.Body.String()
}

// conversation holds one API's templates: a request takes tools and turns, and a step takes a tool and its result.
type conversation struct{ path, request, tool, user, step string }

var _ = DescribeTableSubtree("the model's script", func(c conversation) {
	step := func(tool, result string) string { return fmt.Sprintf(c.step, tool, result) }
	user := func(text string) string { return fmt.Sprintf(c.user, text) }
	ask := func(tool string, turns ...string) string {
		if tool != "" {
			tool = fmt.Sprintf(c.tool, tool)
		}
		return served(http.MethodPost, c.path, fmt.Sprintf(c.request, tool, strings.Join(turns, ",")))
	}
	const nothingMore = "nothing more to say"

	DescribeTable("goes on",
		func(wanted string, turns ...string) {
			reply := ask("get_order", append([]string{user("Refund 7")}, turns...)...)
			Expect(reply).To(And(ContainSubstring("data: "), ContainSubstring(wanted)))
		},
		Entry("with its first call", `"name":"get_order"`),
		Entry("by the result of that", `"name":"pay_back"`, step("get_order", "total 5")),
		Entry("by the latest result alone", "Paid.", step("get_order", "total 5"), step("pay_back", "R-1")),
		Entry("by a failure", "It failed.", step("get_order", "Error: no")),
		Entry("to its end when nothing matches", nothingMore, step("get_order", "odd")),
		Entry("past a host's reminder", nothingMore, step("get_order", "odd"), user("<system-reminder>No error.")),
		Entry("by a skill that the host adds", `"name":"pay_back"`, step("get_order", "ok"), user("<skill>total")),
		Entry("afresh for the next request", `"name":"get_order"`, step("get_order", "total 5"), user("Refund 8")),
	)

	DescribeTable("calls a tool once, as it is offered", func(offered string) {
		Expect(ask(offered, user("Refund 7"))).To(ContainSubstring(`"name":%q`, offered))
		Expect(ask(offered, user("Refund 7"), step(offered, "odd"))).To(ContainSubstring(nothingMore))
	}, Entry(nil, "mcp__shop__get_order"), Entry(nil, "mcp_shop_get_order"), Entry(nil, "stubs-get_order"))

	It("does not take another tool for the one that it names", func() {
		Expect(ask("never_get_order", user("Refund 7"))).To(ContainSubstring(`"name":"get_order"`))
	})

	It("answers a host's request for a title with no call", func() {
		Expect(ask("", user("Give a title to: Refund 7"))).To(ContainSubstring(nothingMore))
	})
},
	Entry("by chat completions", conversation{
		"/v1/chat/completions", `{"stream":true,"tools":[%s],"messages":[%s]}`, `{"function":{"name":%q}}`,
		`{"role":"user","content":%q}`,
		`{"role":"assistant","content":null,"tool_calls":[{"function":{"name":%q}}]},{"role":"tool","content":%q}`,
	}),
	Entry("by Responses", conversation{
		"/v1/responses", `{"stream":true,"tools":[%s],"input":[%s]}`, `{"name":%q}`,
		`{"role":"user","content":[{"type":"input_text","text":%q}]}`,
		`{"type":"function_call","name":%q},{"type":"function_call_output","output":[{"text":%q}]}`,
	}),
	Entry("by Messages", conversation{
		"/v1/messages?beta=true", `{"stream":true,"tools":[%s],"messages":[%s]}`, `{"name":%q}`,
		`{"role":"user","content":%q}`,
		`{"role":"assistant","content":[{"type":"tool_use","name":%q}]},` +
			`{"role":"user","content":[{"type":"tool_result","content":[{"text":%q}]}]},` +
			`{"role":"system","content":"Note."}`,
	}),
	Entry("by Gemini's API", conversation{
		"/v1beta/models/m:streamGenerateContent?alt=sse", `{"tools":[{"functionDeclarations":[%s]}],"contents":[%s]}`,
		`{"name":%q}`, `{"role":"user","parts":[{"text":%q}]}`,
		`{"role":"model","parts":[{"functionCall":{"name":%q}}]},` +
			`{"role":"user","parts":[{"functionResponse":{"response":{"output":%q}}}]}`,
	}),
)

var _ = DescribeTable("the model answers",
	func(method, path, body, wanted string) {
		Expect(served(method, path, body)).To(ContainSubstring(wanted))
	},
	Entry("a result that is only marked as failed", "POST", "/v1/messages",
		`{"messages":[{"role":"user","content":[{"type":"tool_result","is_error":true,"content":"no"}]}]}`,
		"It failed."),
	Entry("with the namespace of a tool", "POST", "/v1/responses",
		`{"input":"Refund","tools":[{"type":"namespace","name":"shop","tools":[{"name":"get_order"}]}]}`,
		`"namespace":"shop"`),
	Entry("a count of tokens", "POST", "/v1/messages/count_tokens", `{"a":12}`, `{"input_tokens":2}`),
	Entry("Gemini's count of tokens", "POST", "/v1beta/models/m:countTokens", `{"a":12}`, `{"totalTokens":2}`),
	Entry("a list of models", "GET", "/v1/models", "", `"data":[]`),
)
