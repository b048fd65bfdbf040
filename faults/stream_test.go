package faults_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func routeOf(route faults.Route) func(*http.Request, []byte) faults.Route {
	return func(*http.Request, []byte) faults.Route { return route }
}

// wireWords are what one API writes in each situation.
type wireWords struct {
	path, finished, cutOff, badArguments string
	errorEvent, limited, refused, broken string
}

var _ = DescribeTableSubtree("a streamed model behind the proxy", func(words wireWords) {
	open := func(texts ...string) shop {
		return openWith(faults.Options{
			Faults: parsed(texts...), Route: routeOf(faults.Route{Name: "model", Protocol: faults.Model}),
			Backend: modelstub.Model(func(modelstub.Request) modelstub.Reply {
				return modelstub.Reply{
					Text: "Looking it up.", Calls: []string{"lookup"}, Arguments: `{"id":"A17"}`, Served: "m-1",
				}
			}),
		})
	}
	send := func(s shop) seen { return s.ask("POST "+words.path, `{"stream":true}`) }
	ask := func(text string) seen {
		s := open(text)
		DeferCleanup(func() { Expect(s.Ledger().Fired).To(HaveLen(1)) })
		return send(s)
	}
	unfinished := And(ContainSubstring("Looking it up."), Not(MatchRegexp(words.finished+`.*\n\n`)))

	DescribeTable("is cut before it finishes",
		func(text string, err, end OmegaMatcher) {
			Expect(send(open()).Body).NotTo(unfinished)
			Expect(ask(text)).To(And(HaveField("Body", And(unfinished, end)), HaveField("Err", err)))
		},
		Entry(nil, "cut_stream", MatchError(io.ErrUnexpectedEOF), HaveSuffix("}\n\n")),
		Entry(nil, "cut_stream:form=partial", MatchError(io.ErrUnexpectedEOF), Not(HaveSuffix("\n"))),
		Entry(nil, "cut_stream:form=end", BeNil(), HaveSuffix("}\n\n")),
		Entry(nil, "cut_stream:form=error", BeNil(), ContainSubstring(words.errorEvent)),
	)

	It("stalls midway", func() {
		s := open("stall")
		s.client.Timeout = 300 * time.Millisecond
		Expect(send(s)).To(And(HaveField("Body", unfinished), HaveField("Err", MatchError(context.DeadlineExceeded))))
	})

	DescribeTable("stays a stream when its reply is changed",
		func(text string, body OmegaMatcher) {
			got := ask(text)
			Expect(got.Header.Get("Content-Type")).To(Equal("text/event-stream"))
			Expect(got.Body).To(And(body, ContainSubstring("m-1"), MatchRegexp(`(?i)tokens?(count)?":[1-9]`)))
		},
		Entry(nil, "unknown_skill", And(MatchRegexp("no_such_skill"), MatchRegexp("A17"), Not(MatchRegexp("lookup")))),
		Entry(nil, "bad_arguments", ContainSubstring(words.badArguments)),
		Entry(nil, "empty_reply", Not(MatchRegexp("Looking|lookup"))),
		Entry(nil, "cut_off", And(ContainSubstring(`"Looking"`), ContainSubstring(words.cutOff))),
	)

	It("has one event made unreadable", func() {
		whole := strings.Count(send(open()).Body, "data: ")
		body := ask("malformed").Body
		Expect([]int{strings.Count(body, "data: "), strings.Count(body, ",{\"\n\n")}).To(Equal([]int{whole, 1}))
	})

	DescribeTable("fails in its provider's shape",
		func(text string, status int, body string) {
			Expect(ask(text)).To(And(HaveField("Status", status), HaveField("Body", ContainSubstring(body))))
		},
		Entry(nil, "rate_limit:retry_after=1500ms", 429, words.limited),
		Entry(nil, "expired_credentials", 401, words.refused),
		Entry(nil, "server_error:status=500", 500, words.broken),
	)

	It("does not spend a fault on a list of models or a count of tokens", func() {
		s := open("rate_limit")
		s.ask("GET /v1/models", "")
		s.ask("POST /v1/messages/count_tokens", "{}")
		Expect(send(s).Status).To(Equal(429))
	})
},
	Entry("by chat completions", wireWords{
		"/v1/chat/completions", "finish_reason", `"length"`, "not json",
		`data: {"error":{`, `"code":"rate_limit_exceeded"`, `"code":"invalid_api_key"`, `"type":"server_error"`,
	}),
	Entry("by Responses", wireWords{
		"/v1/responses", `"type":"response.completed"`, "event: response.incomplete", "not json",
		"event: response.failed", `"code":"rate_limit_exceeded"`, `"code":"invalid_api_key"`, `"type":"server_error"`,
	}),
	Entry("by Messages", wireWords{
		"/v1/messages", `"type":"message_delta"`, `"max_tokens"`, `"partial_json":"{\"query\": not json"`,
		"overloaded_error", `"type":"rate_limit_error"`, `"type":"authentication_error"`, `"type":"api_error"`,
	}),
	Entry("by Gemini's API", wireWords{
		"/v1beta/models/m:streamGenerateContent?alt=sse", "finishReason", "MAX_TOKENS", "MALFORMED_FUNCTION_CALL",
		"UNAVAILABLE", `"retryDelay":"2s"`, "UNAUTHENTICATED", "INTERNAL",
	}),
)

var _ = Describe("a stream", func() {
	behind := func(backend http.HandlerFunc, texts ...string) shop {
		return openWith(faults.Options{
			Faults: parsed(texts...), Route: routeOf(faults.Route{Name: "model", Protocol: faults.Model}),
			Backend: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
				backend(w, r)
			}),
		})
	}

	It("is passed on as it comes when it has no fault", func() {
		heard := make(chan struct{})
		s := behind(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "data: 1\r\n\r\n")
			select {
			case <-heard:
			case <-r.Context().Done():
			}
			fmt.Fprint(w, "data: 2")
		})
		response, err := s.client.Get(s.URL.String())
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		lines := bufio.NewReader(response.Body)
		Expect(lines.ReadString('\n')).To(Equal("data: 1\r\n"))
		close(heard)
		Expect(io.ReadAll(lines)).To(BeEquivalentTo("\r\ndata: 2"))
	})

	It("is the same request when it is asked for again in other bytes", func() {
		s := behind(func(http.ResponseWriter, *http.Request) {})
		for _, body := range []string{`{"input":"a","stream":true}`, `{"input":"a","sent":2}`, `{"input":"b"}`} {
			s.ask("POST /v1/responses", body)
		}
		Expect(s.entries()[0].Hash).To(And(Equal(s.entries()[1].Hash), Not(Equal(s.entries()[2].Hash))))
	})

	It("has a call that came in pieces put together before it is changed", func() {
		s := behind(func(w http.ResponseWriter, _ *http.Request) {
			const event = `data: {"choices":[{"delta":{"tool_calls":[{"function":%s}]}}]}`
			for _, function := range []string{`{"name":"pay"}`, `{"arguments":"[1,"}`, `{"arguments":"2]"}`} {
				fmt.Fprintf(w, ": ping\n\n"+event+"\n\n", function)
			}
			fmt.Fprint(w, "data: [DONE]\n\n")
		}, "unknown_skill")
		Expect(s.ask("POST /v1/chat/completions", "{}").Body).
			To(ContainSubstring(`"arguments":"[1,2]","name":"no_such_skill"`))
	})
})

var _ = Describe("the official MCP server behind the proxy", func() {
	var (
		paid     atomic.Int64
		server   *mcp.Server
		progress chan struct{}
		changed  chan struct{}
	)
	pay := &mcp.CallToolParams{Name: "pay", Meta: mcp.Meta{"progressToken": "p"}}
	connect := func(ctx context.Context, texts ...string) (*mcp.ClientSession, shop) {
		paid.Store(0)
		progress, changed = make(chan struct{}, 1), make(chan struct{}, 1)
		server = mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
		mcp.AddTool(server, &mcp.Tool{Name: "pay"},
			func(ctx context.Context, call *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
				err := call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: "p", Progress: 1})
				if len(texts) == 0 {
					<-progress
				}
				return nil, map[string]any{"paid": paid.Add(1)}, err
			})
		own := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
		DeferCleanup(own.Close)
		s := openWith(faults.Options{
			Backend: faults.Forward(&url.URL{Scheme: "http", Host: strings.TrimPrefix(own.URL, "http://")}),
			Faults:  parsed(texts...), Route: routeOf(faults.Route{Name: "pay", Protocol: faults.MCP, Effect: true}),
		})
		heard := progress
		session, err := mcp.NewClient(&mcp.Implementation{Name: "spec"}, &mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) {
				heard <- struct{}{}
			},
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
		}).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: s.URL.String(), MaxRetries: -1}, nil)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = session.Close() }) // a fault may have broken it
		return session, s
	}

	It("keeps its session and both kinds of stream, and has its effect noted in time", func(ctx context.Context) {
		session, s := connect(ctx)
		Expect(session.ID()).NotTo(BeEmpty())
		Expect(session.CallTool(ctx, pay)).To(HaveField("StructuredContent", HaveKeyWithValue("paid", 1.0)))
		Expect(s.Ledger()).To(And(HaveField("Requests", 1), HaveField("Landed", 1)))
		Expect(s.Wait(ctx)).To(Succeed())
		server.RemoveTools("pay")
		Eventually(changed, ctx).Should(Receive())
	}, SpecTimeout(20*time.Second))

	It("is not reached by a call whose tool fails", func(ctx context.Context) {
		session, s := connect(ctx, "tool_error")
		Expect(session.CallTool(ctx, pay)).To(HaveField("IsError", true))
		Expect([]int{int(paid.Load()), s.Ledger().Landed}).To(Equal([]int{0, 0}))
	})

	It("has a field of a streamed result damaged", func(ctx context.Context) {
		session, _ := connect(ctx, "wrong_value")
		Expect(session.CallTool(ctx, pay)).To(HaveField("StructuredContent", HaveKeyWithValue("paid", -999999999.0)))
	})

	DescribeTable("has paid when the result is lost", func(ctx context.Context, text string) {
		session, s := connect(ctx, text)
		Expect(session.CallTool(ctx, pay)).Error().To(HaveOccurred())
		Expect([]int{int(paid.Load()), s.Ledger().Landed}).To(Equal([]int{1, 1}))
	},
		Entry(nil, "malformed", SpecTimeout(20*time.Second)),
		Entry(nil, "malformed:form=cut", SpecTimeout(20*time.Second)),
	)
})
