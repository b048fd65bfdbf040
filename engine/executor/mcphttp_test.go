package executor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/mcp/mcptest"
)

// tampered is a real MCP server, except for the requests that hold the mark.
func tampered(mark string, instead func(w http.ResponseWriter, r *http.Request, id string)) (shop, *backend) {
	honest := mcptest.Handler(nil)
	server := serve(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		var request struct{ ID json.RawMessage }
		if json.Unmarshal(body, &request) == nil && strings.Contains(string(body), mark) {
			instead(w, r, string(request.ID))
		} else {
			honest.ServeHTTP(w, r)
		}
	})
	return shopWith(`url: %q, headers: {Authorization: "Bearer ${secret.KEY}"}`, server.URL), server
}

func regardless(handler http.HandlerFunc) func(http.ResponseWriter, *http.Request, string) {
	return func(w http.ResponseWriter, r *http.Request, _ string) { handler(w, r) }
}

func replying(member string) func(http.ResponseWriter, *http.Request, string) {
	return func(w http.ResponseWriter, _ *http.Request, id string) {
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, id, member)
	}
}

func (b *backend) holding(mark string) []received {
	return slices.DeleteFunc(b.received(), func(r received) bool { return !strings.Contains(r.Body, mark) })
}

var _ = Describe("an MCP server over HTTP", func() {
	DescribeTable("gives as data",
		func(result string, data any) {
			server, _ := tampered("tools/call", replying(`"result":`+result))
			Expect(server.call("any", nil)).To(succeedWith(data))
		},
		Entry("structured content before text", `{"content":[{"type":"text","text":"1"}],"structuredContent":{"n":2}}`, object{"n": 2.0}),
		Entry("the JSON in a lone text", `{"content":[{"type":"text","text":"{\"n\":1}"}]}`, object{"n": 1.0}),
		Entry("prose", `{"content":[{"type":"text","text":"done"}]}`, object{"text": "done"}),
		Entry("several texts, joined", `{"content":[{"type":"text","text":"1"},{"type":"hologram"},{"type":"text","text":"2"}]}`, object{"text": "1\n2"}),
		Entry("no content", `{"content":[]}`, object{"text": ""}),
	)

	hangUp := func(http.ResponseWriter, *http.Request, string) { panic(http.ErrAbortHandler) }
	DescribeTable("fails a write that it was sent once, and keeps its session",
		func(ctx SpecContext, instead func(http.ResponseWriter, *http.Request, string), kind failure.Kind, wait time.Duration) {
			server, web := tampered(`"pay"`, instead)
			Expect(server.call("echo", nil).Error).To(BeNil()) // so that the connection is a reused one
			result := server.tool("pay").Execute(ctx, executor.Call{IdempotencyKey: "key-1"})
			Expect(result).To(And(failWith(kind), HaveField("Error.RetryAfter", wait)))
			Expect(server.call("echo", nil).Error).To(BeNil())
			Expect(web.holding(`"pay"`)).To(ConsistOf(HaveField("Header", HaveKeyWithValue("Idempotency-Key", []string{"key-1"}))))
			Expect(web.holding(`"initialize"`)).To(HaveLen(1))
		},
		Entry("401", regardless(answering(401, "")), failure.CredentialsRefused, time.Duration(0)),
		Entry("403", regardless(answering(403, "")), failure.CredentialsRefused, time.Duration(0)),
		Entry("429", regardless(answering(429, "", "Retry-After", "7")), failure.RateLimited, 7*time.Second),
		Entry("503", regardless(answering(503, "", "Retry-After", "2")), failure.ServerError, 2*time.Second),
		Entry("422", regardless(answering(422, "")), failure.Rejected, time.Duration(0)),
		Entry("a redirect", regardless(answering(307, "", "Location", "/elsewhere")), failure.Forbidden, time.Duration(0)),
		Entry("a broken connection", hangUp, failure.ConnectionLost, time.Duration(0)),
		Entry("a stream that ends early", regardless(answering(200, "id: 1\ndata:\n\n", "Content-Type", "text/event-stream")), failure.ConnectionLost, time.Duration(0)),
		Entry("a broken event", regardless(answering(200, "data: {\n\n", "Content-Type", "text/event-stream")), failure.Malformed, time.Duration(0)),
		Entry("a web page", regardless(answering(200, "<html>")), failure.Malformed, time.Duration(0)),
		Entry("a cut-off body", regardless(answering(200, "{", "Content-Length", "9")), failure.Malformed, time.Duration(0)),
		Entry("another request's reply", regardless(answering(200, `{"jsonrpc":"2.0","id":999,"result":{}}`)), failure.Malformed, time.Duration(0)),
		Entry("an empty result", replying(`"result":{}`), failure.Malformed, time.Duration(0)),
		Entry("an internal error", replying(`"error":{"code":-32603,"message":"oops"}`), failure.ServerError, time.Duration(0)),
		Entry("a capability that the client lacks", replying(`"error":{"code":-32021,"message":"needs sampling"}`), failure.Rejected, time.Duration(0)),
		Entry("a page to visit first", replying(`"error":{"code":-32042,"message":"sign in"}`), failure.Rejected, time.Duration(0)),
		Entry("a request to come again", replying(`"result":{"resultType":"input_required","inputRequests":{}}`), failure.SkillError, time.Duration(0)),
	)

	DescribeTable("leaves no doubt when the handshake fails",
		func(instead func(http.ResponseWriter, *http.Request, string), kind failure.Kind) {
			server, _ := tampered("", instead)
			Expect(server.call("pay", nil)).To(failWith(kind))
		},
		Entry("401", regardless(answering(401, "")), failure.CredentialsRefused),
		Entry("404", regardless(answering(404, "")), failure.Misconfigured),
		Entry("500", regardless(answering(500, "")), failure.Unreachable),
		Entry("a broken connection", hangUp, failure.Unreachable),
	)

	It("is not asked again by a handshake that it told to wait", func() {
		server, web := tampered("", regardless(answering(429, "", "Retry-After", "7")))
		Expect(server.call("pay", nil)).To(And(failWith(failure.RateLimited), HaveField("Error.RetryAfter", 7*time.Second)))
		Expect(web.received()).To(HaveLen(1))
	})

	It("gets the arguments that it wants as headers, though nobody had listed its tools", func() {
		var runs atomic.Int32
		regional := sdk.NewServer(&sdk.Implementation{Name: "regional", Version: "1"}, nil)
		schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)
		regional.AddTool(&sdk.Tool{Name: "pay", InputSchema: schema}, func(_ context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			runs.Add(1)
			return &sdk.CallToolResult{StructuredContent: object{"in": call.Extra.Header.Get("Mcp-Param-Region")}}, nil
		})
		handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return regional }, &sdk.StreamableHTTPOptions{Stateless: true})
		web := httptest.NewServer(handler)
		DeferCleanup(web.Close)
		server := shopWith("url: %q", web.URL)
		for _, region := range []string{"eu", "us"} {
			Expect(server.call("pay", object{"region": region})).To(succeedWith(object{"in": region}))
		}
		Expect(runs.Load()).To(BeEquivalentTo(2))
	})

	It("is asked only twice if it always finds the headers wrong", func() {
		server, web := tampered("tools/call", regardless(answering(400, `{"jsonrpc":"2.0","error":{"code":-32020,"message":"mismatch"}}`)))
		Expect(server.call("pay", nil)).To(failWith(failure.Rejected))
		Expect(web.holding("tools/call")).To(HaveLen(2))
	})

	It("is unreachable when nothing listens", func() {
		server, web := tampered("never", nil)
		web.Close()
		Expect(server.call("echo", nil)).To(failWith(failure.Unreachable))
	})

	It("gets a new session after it has forgotten the old one", func() {
		var current atomic.Pointer[http.Handler]
		current.Store(new(mcptest.Handler(nil)))
		server := shopWith("url: %q", serve(func(w http.ResponseWriter, r *http.Request) { (*current.Load()).ServeHTTP(w, r) }).URL)
		Expect(server.call("echo", nil).Error).To(BeNil())
		current.Store(new(mcptest.Handler(nil)))
		Expect(server.call("echo", nil)).To(failWith(failure.ConnectionLost, "session"))
		Expect(server.call("echo", nil).Error).To(BeNil())
	})

	It("is told when its session is over", func() {
		server, web := tampered("never", nil)
		Expect(server.call("echo", nil).Error).To(BeNil())
		server.MCP.Close()
		Expect(web.received()).To(ContainElement(HaveField("Method", http.MethodDelete)))
	})

	It("gets its secret, and cannot echo it into a message or log", func() {
		server, web := tampered("tools/call", func(w http.ResponseWriter, r *http.Request, _ string) {
			http.Error(w, "bad key "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		})
		Expect(server.call("echo", nil)).To(failWith(failure.CredentialsRefused, "bad key Bearer [secret]"))
		Expect(web.received()).To(HaveEach(HaveField("Header", HaveKeyWithValue("Authorization", []string{"Bearer " + token}))))
	})

	It("is not quoted for a skill with sensitive fields", func() {
		server, _ := tampered("never", nil)
		server.Private = true
		result := server.call("fail", nil)
		Expect(result.Error.Message).To(Equal("fail reports a failure; the details are withheld because of sensitive fields"))
		Expect(result.Exchanges).To(ConsistOf(HaveField("Body", "")))
	})
})
