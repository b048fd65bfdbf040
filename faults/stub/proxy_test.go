package stub_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
)

const office = `routes:
  - skill: send
    idempotency_key: honoured
    replies:
      - {match: {to: nobody}, status: 400, json: {error: no such person}}
      - json: {sent: 1, to: "${body.to}"}
  - {skill: draft, effect: false, replies: [{json: {}}]}
  - {method: POST, path: /log, effect: true, replies: [{json: logged}]}
model:
  - {call: send, arguments: {to: ann}}
`

type object = map[string]any

func officeWith(more string) *stub.Stubs {
	return load(office+more).With(
		stub.Skill{Name: "send", Write: true, Description: "Sends mail."}, stub.Skill{Name: "draft", Write: true},
		stub.Skill{Name: "file", Write: true, Reply: json.RawMessage(`"${kept}"`)})
}

func behindProxy(stubs *stub.Stubs) *faults.Proxy {
	GinkgoHelper()
	proxy, err := faults.Listen(faults.Options{Backend: stubs, Route: stubs.Route, Faults: stubs.Faults()})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(proxy.Close)
	return proxy
}

func ask(proxy *faults.Proxy, skill, line, body string) string {
	GinkgoHelper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, proxy.URL.String()+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	request.Header = http.Header{executor.SkillHeader: {skill}, "Idempotency-Key": {"k"}}
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func rewritten(stubs *stub.Stubs) *stub.Stubs {
	GinkgoHelper()
	text, err := stubs.File()
	Expect(err).NotTo(HaveOccurred())
	return load(string(text))
}

var _ = Describe("stubs behind a proxy", func() {
	DescribeTable("answer and name each request, also after being written out and loaded again",
		func(skill, line, body, reply, route string, landed int) {
			for _, stubs := range []*stub.Stubs{officeWith(""), rewritten(officeWith("faults: [reset]"))} {
				proxy := behindProxy(stubs)
				Expect([]string{ask(proxy, skill, line, body), ask(proxy, skill, line, body)}).To(HaveEach(ContainSubstring(reply)))
				Expect(proxy.Ledger()).To(And(HaveField("Landed", landed), HaveField("Entries", HaveEach(HaveField("Route", route)))))
			}
		},
		Entry("a write whose key is honoured", "send", "POST /x", `{"to":"ann"}`, `"to":"ann"`, "send", 1),
		Entry("a write that is declared no effect", "draft", "POST /x", "", "{}", "draft", 0),
		Entry("a route with no skill", "", "POST /log", "", "logged", "POST /log", 2),
		Entry("a supplied reply, which is no template", "file", "POST /x", "", `"${kept}"`, "file", 2),
		Entry("a declared route before a supplied reply", "file", "POST /log", "", "logged", "file", 2),
		Entry("the model, which calls a skill", "", "POST /v1/responses", `{"input":"hi"}`, `"arguments":"{\"to\":\"ann\"}"`, "model", 0),
		Entry("the model, asked in parts", "", "POST /v1/chat/completions", `{"messages":[{"role":"user","content":[{"text":"hi"}]}]}`, `"name":"send"`, "model", 0),
		Entry("anything else", "other", "POST /x", "", "no stub is declared", "unmatched", 0),
	)

	It("list their routes", func() {
		Expect(officeWith("").Routes()).To(Equal([]faults.Route{
			{Name: "POST /log", Protocol: faults.HTTP, Effect: true},
			{Name: "draft", Protocol: faults.HTTP},
			{Name: "file", Protocol: faults.HTTP, Effect: true},
			{Name: "model", Protocol: faults.Model},
			{Name: "send", Protocol: faults.HTTP, Effect: true, HonoursKey: true},
		}))
	})

	It("answer any path when there are none, take all but reads as effects, and honour keys", func() {
		proxy := behindProxy(rewritten(&stub.Stubs{}))
		for _, line := range []string{"GET /a", "DELETE /b", "DELETE /b"} {
			Expect(ask(proxy, "", line, "")).To(MatchJSON(`{"id":1,"ok":true}`))
		}
		Expect(proxy.Ledger().Entries).To(HaveExactElements(HaveField("Effect", false), HaveField("Landed", true), HaveField("Deduplicated", true)))
	})
})

var _ = Describe("the MCP server, to the official client", func() {
	connect := func(ctx context.Context, more string) (*mcp.ClientSession, *faults.Proxy) {
		GinkgoHelper()
		proxy := behindProxy(officeWith(more))
		session, err := mcp.NewClient(&mcp.Implementation{Name: "spec"}, nil).
			Connect(ctx, &mcp.StreamableClientTransport{Endpoint: proxy.URL.JoinPath(stub.MCPPath).String()}, nil)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(session.Close)
		return session, proxy
	}
	send := func(to string, meta mcp.Meta) *mcp.CallToolParams {
		return &mcp.CallToolParams{Name: "send", Arguments: object{"to": to}, Meta: meta}
	}

	It("lists a tool for each skill, and neither counts nor faults that", func(ctx context.Context) {
		session, proxy := connect(ctx, "faults: ['server_error:always']")
		Expect(session.ListTools(ctx, nil)).To(HaveField("Tools", HaveExactElements(
			HaveField("Name", "draft"), HaveField("Name", "file"), HaveField("Description", "Sends mail."))))
		Expect(proxy.Ledger().Requests).To(BeZero())
	})

	It("deduplicates by the key in _meta, and sees a doubled call under a new id", func(ctx context.Context) {
		session, proxy := connect(ctx, "")
		keyed := mcp.Meta{"skilldrill/idempotency-key": "k"}
		for _, meta := range []mcp.Meta{keyed, keyed, nil} {
			Expect(session.CallTool(ctx, send("ann", meta))).To(HaveField("StructuredContent", object{"sent": 1.0, "to": "ann"}))
		}
		Expect(proxy.Ledger().Entries).To(HaveExactElements(HaveField("Landed", true), HaveField("Deduplicated", true), HaveField("Doubled", true)))
	})

	It("lands nothing for a tool's failure, or an unknown tool", func(ctx context.Context) {
		session, proxy := connect(ctx, "")
		Expect(session.CallTool(ctx, send("nobody", nil))).To(HaveField("IsError", true))
		Expect(session.CallTool(ctx, &mcp.CallToolParams{Name: "other"})).Error().To(MatchError(ContainSubstring("no stub is declared")))
		Expect(proxy.Ledger()).To(And(HaveField("Requests", 2), HaveField("Landed", 0)))
	})

	It("has fields damaged, and errors hidden, inside a result", func(ctx context.Context) {
		session, proxy := connect(ctx, "faults: [wrong_value, {kind: hidden_error, calls: 2}]")
		Expect(session.CallTool(ctx, send("ann", nil))).To(And(
			HaveField("StructuredContent", HaveKeyWithValue("sent", -999999999.0)),
			HaveField("Content", ConsistOf(HaveField("Text", ContainSubstring("-999999999"))))))
		Expect(session.CallTool(ctx, send("ann", nil))).To(And(HaveField("IsError", false), HaveField("StructuredContent", HaveKey("error"))))
		missing, err := faults.Parse("missing_field")
		Expect(err).NotTo(HaveOccurred())
		Expect(missing.Fields(faults.MCP, proxy.Ledger().Entries[0].Reply)).To(Equal([]string{"sent", "to"}))
	})

	It("prefers the skill's header to the tool's name", func() {
		call := `{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"mail.send","arguments":{"to":"bo"}}}`
		Expect(ask(behindProxy(officeWith("")), "send", "POST /mcp", call)).To(ContainSubstring(`"structuredContent":{"sent":1,"to":"bo"}`))
	})
})
