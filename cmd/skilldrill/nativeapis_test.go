package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// nativeAPI is what differs between the makers' own APIs.
type nativeAPI struct {
	name, path, keyHeader, keyVariable, urlVariable string
	reply                                           string // has a place for a call or a text
	call                                            string // has a place for the tool's name
}

var _ = DescribeTableSubtree("A maker's own API", func(api nativeAPI) {
	var w *workspace
	var server *httptest.Server
	var key atomic.Value
	label := regexp.MustCompile(`"text":"(\w+) \d`)
	BeforeEach(func() {
		w = newShop()
		server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			key.Store(r.Header.Get(api.keyHeader))
			switch found := label.FindSubmatch(body); {
			case r.URL.Path != api.path:
				http.NotFound(w, r)
			case found == nil || string(found[1]) == "no_skill":
				fmt.Fprintf(w, api.reply, `{"type": "text", "text": "Hello."}`)
			default:
				fmt.Fprintf(w, api.reply, fmt.Sprintf(api.call, found[1]))
			}
		}))
		DeferCleanup(server.Close)
	})
	run := func(flags ...string) outcome {
		return w.skilldrill(append([]string{"run", "--model", api.name + ":m", "--base-url", server.URL}, flags...)...)
	}

	It("is scored, priced and replayed from an entry", func() {
		write("skilldrill.yaml", fmt.Sprintf("models: {mine: {model: m, api: %s, base_url: %q, "+
			"prices: {input: 100, output: 1000, cache_read: 10}}}", api.name, server.URL))
		Expect(w.skilldrill("run", "--cache", "replies").Stdout).
			To(contain("PASS", "16000 tokens in (14400 read from the prompt cache), 800 out (640 reasoning)", "1.104"))
		server.Close()
		Expect(w.skilldrill("run", "--cache", "replies", "--offline")).To(exitWith(exitPass))
	})

	It("gets only the key that was named for it", func() {
		w.env[api.keyVariable], w.env["OPENAI_API_KEY"], w.env["OTHER"] = "makers-key", "openai-key", "other-key"
		Expect(run()).To(exitWith(exitPass))
		Expect(key.Load()).To(BeEmpty())
		Expect(run("--api-key-env", "OTHER")).To(exitWith(exitPass))
		Expect(key.Load()).To(Equal("other-key"))
		w.env[api.urlVariable] = server.URL
		Expect(w.skilldrill("run", "--model", api.name+":m")).To(exitWith(exitPass))
		Expect(key.Load()).To(Equal("makers-key"))
	})

	It("refuses a base URL that has the request's path", func() {
		Expect(run("--base-url", server.URL+api.path)).To(beRefused("must end before"))
	})

	DescribeTable("takes the faults of a model", func(fault, counted string) {
		Expect(run("--fault", fault+":always=true", "--format", "json").model()).To(HaveField(counted, 16))
	},
		Entry(nil, "unknown_skill", "Malformed"),
		Entry(nil, "bad_arguments", "Malformed"),
		Entry(nil, "empty_reply", "Errors"),
		Entry(nil, "cut_off", "Errors"),
	)
},
	Entry("Anthropic's", nativeAPI{
		"anthropic", "/v1/messages", "X-Api-Key", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL",
		`{"content": [%s], "stop_reason": "end_turn", "usage": {"input_tokens": 100, "cache_read_input_tokens": 900,
			"output_tokens": 50, "output_tokens_details": {"thinking_tokens": 40}}}`,
		`{"type": "tool_use", "id": "t1", "name": %q, "input": {}}`,
	}),
	Entry("Gemini's", nativeAPI{
		"gemini", "/v1beta/models/m:generateContent", "X-Goog-Api-Key", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL",
		`{"candidates": [{"content": {"parts": [%s]}, "finishReason": "STOP"}], "usageMetadata": {"promptTokenCount": 1000,
			"cachedContentTokenCount": 900, "candidatesTokenCount": 10, "thoughtsTokenCount": 40}}`,
		`{"functionCall": {"name": %q}}`,
	}),
)
