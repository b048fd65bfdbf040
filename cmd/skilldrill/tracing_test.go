package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	collected "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

// collector decodes OTLP over HTTP.
type collector struct {
	mu    sync.Mutex
	spans []*otlp.Span
	wire  strings.Builder
}

func (c *collector) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	defer GinkgoRecover()
	body, err := io.ReadAll(r.Body)
	Expect(err).NotTo(HaveOccurred())
	Expect(r.URL.Path).To(Equal("/v1/traces"))
	var request collected.ExportTraceServiceRequest
	Expect(proto.Unmarshal(body, &request)).To(Succeed())
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wire.Write(body)
	c.spans = append(c.spans, request.ResourceSpans[0].ScopeSpans[0].Spans...)
}

func (c *collector) received() []*otlp.Span {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.spans
}

// paths names each span after its ancestors, and marks those that failed.
func (c *collector) paths() (paths []string) {
	byID := map[string]*otlp.Span{}
	for _, span := range c.received() {
		byID[string(span.SpanId)] = span
	}
	for _, span := range byID {
		path := span.Name
		if span.Status.GetCode() == otlp.Status_STATUS_CODE_ERROR {
			path += " !" + attributesOf(span)["error.type"]
		}
		Expect(span.EndTimeUnixNano).To(BeNumerically(">=", span.StartTimeUnixNano))
		for parent := byID[string(span.ParentSpanId)]; parent != nil; parent = byID[string(parent.ParentSpanId)] {
			path = parent.Name + " > " + path
		}
		paths = append(paths, path)
	}
	return paths
}

func attributesOf(span *otlp.Span) map[string]string {
	attributes := map[string]string{}
	for _, pair := range span.Attributes {
		if attributes[pair.Key] = pair.Value.GetStringValue(); attributes[pair.Key] == "" {
			attributes[pair.Key] = fmt.Sprint(pair.Value.GetIntValue())
		}
	}
	return attributes
}

var _ = Describe("Tracing", func() {
	var w *workspace
	var c *collector
	sendTo := func(handler http.Handler) *httptest.Server {
		server := httptest.NewServer(handler)
		DeferCleanup(server.Close)
		w.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = server.URL
		return server
	}
	BeforeEach(func() {
		w, c = newShop(), &collector{}
		sendTo(c)
	})

	It("shows each trial's model call, and nothing that was said", func() {
		Expect(w.run(serve(perfectBut(failing(400, "private words"), "refunds 1")))).To(exitWith(exitPass))
		Expect(c.paths()).To(And(HaveLen(32), ContainElements("trial > chat stub", "trial > chat stub !no_evidence")))
		Expect(c.received()).To(ContainElement(WithTransform(attributesOf, And(HaveKeyWithValue("gen_ai.operation.name", "chat"),
			HaveKeyWithValue("gen_ai.request.model", "stub"), HaveKey("gen_ai.usage.input_tokens")))))
		Expect(c.wire.String()).NotTo(MatchRegexp("private words|invoices 1|No tool is needed|copies of bills"))
	})

	Describe("of a task", func() {
		start := func() {
			writeManifest("greet", "executor: {model: {prompt: 'Greet ${input.who}'}}")
			write("workflows/inner.yaml", "{name: inner, description: Greets., steps: [{id: write, skill: greet, inputs: {who: Zelda}}]}")
			write("workflows/welcome.yaml", "{name: welcome, description: Welcomes., steps: [{id: outer, skill: inner}]}")
			Expect(w.skilldrill("task", "start", "welcome", "--id", "t1", "--model", "openai:stub", "--base-url", serve(greeter(0)).url)).To(exitWith(exitPass))
		}

		It("nests steps, attempts and model calls, in a trace that follows from its id", func() {
			start()
			const root, outer = "invoke_workflow welcome", "invoke_workflow welcome > step outer"
			Expect(c.paths()).To(ConsistOf(root, outer, outer+" > execute_tool inner", outer+" > step outer/write",
				outer+" > step outer/write > execute_tool greet", outer+" > step outer/write > execute_tool greet > chat stub"))
			sum := sha256.Sum256([]byte("t1"))
			Expect(c.received()).To(HaveEach(HaveField("TraceId", sum[:16])))
			Expect(c.wire.String()).NotTo(MatchRegexp("Zelda|Hello"))
		})

		It("joins the trace of TRACEPARENT", func() {
			const id, parent = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
			w.env["TRACEPARENT"] = "00-" + id + "-" + parent + "-01"
			start()
			Expect(c.received()).To(And(HaveEach(HaveField("TraceId", WithTransform(hex.EncodeToString, Equal(id)))),
				ContainElement(HaveField("ParentSpanId", WithTransform(hex.EncodeToString, Equal(parent))))))
		})
	})

	It("shows the failed attempts of a drill that passed", func() {
		w = newStore()
		sendTo(c)
		Expect(w.drill("--fault", "server_error")).To(exitWith(exitPass))
		Expect(c.paths()).To(ContainElement(MatchRegexp(`^drill > invoke_workflow restock > step stock > execute_tool \S+ !server_error$`)))
	})

	It("shows a routed request", func() {
		Expect(w.skilldrill("route", "refunds now", "--model", "openai:stub", "--base-url", serve(perfect).url)).To(exitWith(exitPass))
		Expect(c.paths()).To(ConsistOf("route", "route > chat stub"))
	})

	It("accounts for all of 10,000 trials", func() {
		writeCases(2500, "invoices", "refunds", "shipping", "no_skill")
		Expect(w.skilldrill("run").Stderr).NotTo(ContainSubstring("spans"))
		spans := len(c.paths()) // a failure need not print them all
		Expect(spans).To(Equal(10_000))
	})

	DescribeTable("keeps the verdict, and counts the loss, when the collector", func(spoil func()) {
		spoil()
		Expect(w.run(serve(perfect))).To(And(exitWith(exitPass), HaveField("Stderr", contain("warning: 32 of 32 spans may not have reached"))))
	},
		Entry("is gone", func() { sendTo(c).Close() }),
		Entry("refuses", func() { sendTo(http.NotFoundHandler()) }),
		Entry("hangs", func() {
			released := make(chan struct{})
			sendTo(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-released }))
			DeferCleanup(func() { close(released) })
		}),
	)

	DescribeTable("sends nothing", func(name, value, warning string) {
		w.env[name] = value
		got := w.run(serve(perfect))
		Expect(got).To(And(exitWith(exitPass), HaveField("Stderr", And(contain(warning), Not(contain("hunter2"))))))
		Expect(c.received()).To(BeEmpty())
	},
		Entry(nil, "OTEL_EXPORTER_OTLP_ENDPOINT", "", ""),
		Entry(nil, "OTEL_SDK_DISABLED", "TRUE", ""),
		Entry(nil, "OTEL_TRACES_EXPORTER", "none", ""),
		Entry(nil, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "hunter2", "must look like http://"),
		Entry(nil, "OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "must be http/protobuf"),
		Entry(nil, "OTEL_EXPORTER_OTLP_HEADERS", "Bearer hunter2", "must look like name=value"),
	)
})
