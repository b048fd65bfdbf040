package gateway_test

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

const realKey = "the-real-key-0123"

func optionsFor(address string) gateway.Options {
	base, _ := url.Parse(address)
	options := gateway.Options{
		Upstreams: map[gateway.Maker]gateway.Upstream{}, Client: model.NewHTTPClient(0),
		Timeout: time.Minute, Limiter: admission.NewLimiter(admission.Limits{}),
	}
	for _, maker := range []gateway.Maker{gateway.OpenAI, gateway.Anthropic, gateway.Gemini} {
		provider := providers.For("", string(maker)+":").New(model.Config{}, "")
		options.Upstreams[maker] = gateway.Upstream{BaseURL: base, Key: realKey, Provider: provider}
	}
	return options
}

func send(address, body string) (*http.Response, error) {
	request, _ := http.NewRequestWithContext(context.Background(), http.MethodPost, address, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+gateway.DummyKey)
	request.Header.Set("Anthropic-Beta", "a-feature")
	return http.DefaultClient.Do(request)
}

// post returns the body of the reply, as far as it came.
func post(address, body string) string {
	response, err := send(address, body)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if strings.Contains(body, "data: ") {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var _ = Describe("The gateway", func() {
	var served context.Context
	var calls atomic.Int32
	var seen atomic.Pointer[http.Request]
	var seenBody atomic.Pointer[string]
	listen := func(upstream http.HandlerFunc, changes ...func(*gateway.Options)) (g *gateway.Gateway) {
		calls.Store(0)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			calls.Add(1)
			seen.Store(r)
			seenBody.Store(new(string(body)))
			upstream(w, r)
		}))
		DeferCleanup(server.Close)
		options := optionsFor(server.URL + "/v1")
		for _, change := range changes {
			change(&options)
		}
		var err error
		g, served, err = gateway.Listen(context.Background(), options)
		Expect(err).NotTo(HaveOccurred())
		return g
	}

	DescribeTableSubtree("in", func(w wire) {
		DescribeTable("forwards the bytes, reads the conversation, and ends it with a reply of its own", func(streamed bool) {
			path, reply, second := w.path, w.whole, w.second
			if streamed {
				path, reply, second = cmp.Or(w.streamPath, w.path), stream(w.events...), `{"stream":true,`+w.second[1:]
			}
			g := listen(answering(200, reply), func(o *gateway.Options) {
				o.Enough = func(c transcript.Conversation) bool { return len(c.Calls()) > 0 }
			})
			Expect(post(g.URL+path+"?key="+gateway.DummyKey, w.first)).To(Equal(reply))
			Expect(*seenBody.Load()).To(Equal(w.first))
			Expect(seen.Load().RequestURI).To(Equal(path))
			Expect(seen.Load().Header).To(And(
				HaveKeyWithValue(w.keyHeader, []string{w.keyHas + realKey}), HaveKey("Anthropic-Beta"),
				Not(ContainElement(ContainElement(ContainSubstring(gateway.DummyKey))))))
			plain := post(g.URL+path, second)

			result := g.Close()
			Expect(result).To(And(HaveField("Err", BeNil()), HaveField("Ended", true), HaveField("Served", "served"), HaveField("Attempts", 1)))
			Expect(result.Tokens).To(Equal(model.Usage{Input: 10, CacheRead: 4, Output: 3}))
			Expect(result.Conversation).To(ConsistOf(And(HaveField("Text", "Looking"), HaveField("Aside", false))))
			Expect(result.Conversation.Calls()).To(ConsistOf(And(
				HaveField("Name", "look"), HaveField("Arguments", `{"at":1}`), HaveField("Result", "seen"))))

			By("giving a reply that reads as a finished one")
			again := listen(answering(200, plain))
			post(again.URL+path, w.first)
			Expect(again.Close()).To(And(HaveField("Err", BeNil()), HaveField("Conversation", ConsistOf(HaveField("Text", "Done.")))))
		}, Entry("whole", false), Entry("streamed", true))

		It("asks for another model", func() {
			g := listen(answering(200, w.whole), func(o *gateway.Options) { o.Model = "other" })
			defer g.Close()
			post(g.URL+w.path, w.first)
			Expect(seen.Load().URL.Path + *seenBody.Load()).To(Equal(strings.Replace(w.path+w.first, "asked", "other", 1)))
		})

		It("takes a stream that broke off for no evidence", func() {
			g := listen(answering(200, stream(w.events[0])))
			post(g.URL+cmp.Or(w.streamPath, w.path), w.first)
			Expect(g.Close().Err).To(MatchError(ContainSubstring("broke off")))
		})
	},
		Entry("chat completions", chat), Entry("Responses", responses), Entry("Messages", messages), Entry("Gemini's format", gemini),
	)

	DescribeTable("stops the agent at a failure, and names it without the key", func(status int, body, words string, attempts int) {
		g := listen(answering(status, body))
		Expect(post(g.URL+chat.path, chat.first)).NotTo(ContainSubstring(realKey))
		Eventually(served.Done()).Should(BeClosed())
		Expect(g.Close().Err).To(MatchError(And(ContainSubstring(words), Not(ContainSubstring(realKey)))))
		Expect(calls.Load()).To(BeEquivalentTo(attempts))
	},
		Entry("a refused key", 401, `{"error":{"message":"bad key `+realKey+`"}}`, "HTTP 401", 1),
		Entry("an outage", 500, `oops`, "HTTP 500", 3),
		Entry("an overflow", 400, `{"error":{"message":"maximum context length"}}`, "context length", 1),
		Entry("a cut-off reply", 200, `{"choices":[{"message":{"content":"I"},"finish_reason":"length"}]}`, "cut off", 1),
		Entry("an error within a stream", 200, stream(chat.events[0], `{"error":{"message":"overloaded `+realKey+`"}}`), "overloaded", 1),
	)

	It("takes a reply as lost when the same is asked again in other bytes", func() {
		g := listen(answering(http.StatusOK, `{"choices":[{"message":{"content":"Hi"}}]}`),
			func(o *gateway.Options) { o.Lossy = true })
		for _, body := range []string{`{"messages":["a"],"sent":1}`, `{"messages":["a"]}`, `{"messages":["b"]}`} {
			post(g.URL+"/v1/chat/completions", body)
		}
		Expect(g.Close().Conversation).To(HaveLen(2))
	})

	It("hides a passing failure from the agent", func() {
		g := listen(func(w http.ResponseWriter, r *http.Request) {
			answering(map[bool]int{true: 503, false: 200}[calls.Load() == 1], chat.whole)(w, r)
		})
		Expect(post(g.URL+chat.path, chat.first)).To(Equal(chat.whole))
		Expect(g.Close()).To(And(HaveField("Err", BeNil()), HaveField("Attempts", 2), HaveField("Conversation", HaveLen(1))))
	})

	It("keeps the key from the agent where a header echoes it", func() {
		g := listen(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Echo", r.Header.Get("Authorization"))
			answering(200, chat.whole)(w, r)
		})
		defer g.Close()
		response, err := send(g.URL+chat.path, chat.first)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		Expect(response.Header.Get("X-Echo")).To(Equal("Bearer [key]"))
	})

	It("holds back no chunk", func() {
		received := make(chan struct{})
		g := listen(func(w http.ResponseWriter, r *http.Request) {
			answering(200, stream(chat.events[0]))(w, r)
			_ = http.NewResponseController(w).Flush()
			<-received
			_, _ = io.WriteString(w, stream(chat.events[1:]...))
		})
		defer g.Close()
		defer close(received)
		response, err := send(g.URL+chat.path, chat.first)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		Expect(bufio.NewReader(response.Body).ReadString('\n')).To(ContainSubstring("Look"))
	})

	It("lends the key to no request without the secret path, and to no other part of the API", func() {
		g := listen(answering(200, chat.whole))
		defer g.Close()
		for _, address := range []string{g.URL[:strings.LastIndex(g.URL, "/")] + chat.path, g.URL + "/v1/files", g.URL + "/v1/../x/responses"} {
			Expect(post(address, chat.first)).To(ContainSubstring("not found"))
		}
		Expect(http.Get(g.URL + chat.path)).To(HaveHTTPStatus(http.StatusNotFound)) //nolint:noctx // it is answered at once
		Expect(calls.Load()).To(BeZero())
	})

	It("shows what an agent would send, with no model at all", func() {
		g := listen(answering(500, ""), func(o *gateway.Options) { o.Upstreams = nil })
		post(g.URL+chat.path, `{"messages":[]}`)
		Expect(post(g.URL+chat.path, chat.first)).To(ContainSubstring("Done."))
		Expect(g.Close().Opening).To(BeEquivalentTo(chat.first))
	})
})
