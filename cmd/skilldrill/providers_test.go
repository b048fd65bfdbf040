package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// fillerSkills continues a skill list.
func fillerSkills(count int) string {
	var list strings.Builder
	for i := range count {
		fmt.Fprintf(&list, "  - {name: filler%d, description: Does chore number %d when it is asked to.}\n", i, i)
	}
	return list.String()
}

var _ = Describe("Asking a provider", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() { w, e = newShop(), serve(perfect) })

	DescribeTable("sends the prompt, the settings and an imported tool as written, and nothing else",
		func(api, path, body string) {
			write("tools.json", `[{"type":"function","function":{"name":"refunds","description":"Pays back","strict":true,"parameters":{"type":"object","properties":{"z":{},"a":{}}}}}]`)
			write("one.yaml", "- {input: refunds 1, expect: refunds}")
			write("prompt.md", "Be brief.")
			write("skilldrill.yaml", `{skills: [tools.json], cases: [one.yaml], system_prompt: prompt.md, models: {mine: {model: stub-2, api: `+api+`,
  base_url: "`+e.url+`", settings: {temperature: 0, store: false, seed: 9007199254740993, vendor: {top_k: [1]}}}}}`)
			Expect(w.skilldrill("run")).To(exitWith(exitPass))
			sent := e.asked()[0]
			Expect(sent.HTTP.URL.Path).To(Equal(path))
			Expect(sent.Body).To(MatchJSON(`{"model":"stub-2","temperature":0,"store":false,"seed":9007199254740993,"vendor":{"top_k":[1]},` + body + `}`))
			Expect(string(sent.Body)).To(contain(`9007199254740993`, `{"z":{},"a":{}}`))
			Expect(latestRecord().Models[0].Endpoint).To(And(HaveField("SystemPrompt", "Be brief."), HaveField("Settings", HaveKeyWithValue("temperature", json.RawMessage("0")))))
		},
		Entry("by chat completions", "chat", "/v1/chat/completions", `"stream":false,"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"refunds 1"}],
			"tools":[{"type":"function","function":{"name":"refunds","description":"Pays back","strict":true,"parameters":{"type":"object","properties":{"z":{},"a":{}}}}}]`),
		Entry("by the Responses API", "responses", "/v1/responses", `"instructions":"Be brief.","input":[{"role":"user","content":"refunds 1"}],
			"tools":[{"type":"function","name":"refunds","description":"Pays back","strict":true,"parameters":{"type":"object","properties":{"z":{},"a":{}}}}]`),
	)

	It("asks the Responses API not to keep the prompts", func() {
		write("skilldrill.yaml", "models: {mine: {model: stub-2, api: responses, base_url: '"+e.url+"'}}")
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
		Expect(string(e.asked()[0].Body)).To(ContainSubstring(`"store":false`))
	})

	DescribeTable("uses Azure's address and header when there is an API version",
		func(api, address string) {
			w.env["AZURE_KEY"] = "azure-secret-1"
			write("skilldrill.yaml", "models: {azure: {model: my-gpt-4.1, api: "+api+", api_version: 2024-10-21, api_key_env: AZURE_KEY, base_url: '"+e.server.URL+"'}}")
			Expect(w.skilldrill("run")).To(exitWith(exitPass))
			sent := e.asked()[0].HTTP
			Expect(sent.URL.String()).To(Equal(address))
			Expect(sent.Header).To(And(HaveKeyWithValue("Api-Key", []string{"azure-secret-1"}), Not(HaveKey("Authorization"))))
		},
		Entry(nil, "chat", "/openai/deployments/my-gpt-4.1/chat/completions?api-version=2024-10-21"),
		Entry(nil, "responses", "/openai/responses?api-version=2024-10-21"),
	)

	It("records the model asked for, the model served, the skill's hash, the reply, its tokens and its latency", func() {
		e.become(always(modelstub.Reply{Calls: []string{"refunds"}, Served: "stub-2027-01"}))
		w.run(e, "--id", "refunds-1")
		run := latestRecord()
		Expect(run.Models[0].Endpoint.ID).To(Equal("stub"))
		Expect(run.Skills).To(HaveEach(HaveField("Hash", Not(BeEmpty()))))
		Expect(run.Trials).To(ConsistOf(And(HaveField("Served", "stub-2027-01"), HaveField("Raw", ContainSubstring("tool_calls")),
			HaveField("Tokens.Output", 10), HaveField("LatencyMS", BeNumerically(">", 0)))))
	})

	DescribeTable("stops at once, and names the remedy, when no request could do better",
		func(reply modelstub.Reply, remedy string) {
			writeCases(100, "refunds")
			e.become(always(reply))
			got := w.run(e, "--format", "table", "--concurrency", "2")
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.Stdout).To(ContainSubstring(remedy))
			Expect(len(e.asked())).To(BeNumerically("<=", 2))
		},
		Entry("the catalogue does not fit", failing(400, "This model's maximum context length is 4096 tokens"), "offer fewer skills with --skills"),
		Entry("the key is wrong", failing(401, "bad key"), "check the key"),
		Entry("the model is unknown", failing(404, "no such model"), "check the model's name"),
		Entry("the limit lifts tomorrow", throttling("86400", "daily limit"), "Retry-After 24h"),
	)

	It("goes on past one input that is too long", func() {
		write("golden/long.yaml", "- {input: "+strings.Repeat("long ", 500)+", expect: refunds}")
		e.become(perfectBut(failing(400, "prompt is too long"), "long"))
		got := w.run(e)
		Expect(got).To(exitWith(exitPass))
		Expect(got.model().Errors).To(Equal(1))
	})

	It("warns in a dry run of more tools than OpenAI takes", func() {
		write("skills.yaml", shopSkills+fillerSkills(126))
		Expect(w.skilldrill("run", "--model", "openai:gpt-4.1", "--dry-run").Stderr).To(contain("at most 128 tools, and there are 129", "OPENAI_API_KEY"))
	})

	DescribeTable("waits as long as Retry-After says, and loses nothing",
		func(message string) {
			arrivals := make(chan time.Time, 2)
			var seen atomic.Int32
			e.become(func(request modelstub.Request) modelstub.Reply {
				if arrivals <- time.Now(); seen.Add(1) == 1 {
					return throttling("0.3", message)
				}
				return perfect(request)
			})
			Expect(w.run(e, "--id", "refunds-1")).To(exitWith(exitPass))
			first := <-arrivals
			Expect((<-arrivals).Sub(first)).To(BeNumerically(">=", 300*time.Millisecond))
		},
		Entry(nil, "Rate limit reached"),
		Entry(nil, "Too many tokens, please wait before trying again."),
	)

	It("stays under 80% of a declared rate limit", func() {
		write("skilldrill.yaml", "models: {'openai:stub': {rate_limit: {requests_per_minute: 3000}}}")
		started := time.Now()
		Expect(w.run(e)).To(exitWith(exitPass))
		const gaps, gap = 15, time.Minute / 2400
		Expect(time.Since(started)).To(BeNumerically(">=", gaps*gap))
	})

	It("keeps as many calls in flight as --concurrency says", func() {
		held := heldUntil(7)
		var flying, excess atomic.Int32
		e.become(func(request modelstub.Request) modelstub.Reply {
			if flying.Add(1) > 7 {
				excess.Add(1)
			}
			defer flying.Add(-1)
			return held(request)
		})
		Expect(w.run(e, "--concurrency", "7").model().Calls).To(Equal(16))
		Expect(excess.Load()).To(BeZero())
	})

	Describe("a key", func() {
		const secret = "sk-test/0123456789"
		authorizations := func(e *endpoint) (sent []string) {
			for _, request := range e.asked() {
				sent = append(sent, request.HTTP.Header.Get("Authorization"))
			}
			return sent
		}

		It("in OPENAI_API_KEY goes to OPENAI_BASE_URL, and to no other endpoint", func() {
			other := serve(perfect)
			w.env["OPENAI_API_KEY"], w.env["OPENAI_BASE_URL"] = secret, e.url
			w.skilldrill("run", "--model", "openai:stub")
			w.run(other)
			Expect(authorizations(e)).To(HaveEach("Bearer " + secret))
			Expect(authorizations(other)).To(HaveEach(""))
		})

		It("of a model does not follow --base-url elsewhere", func() {
			other := serve(perfect)
			w.env["MINE"] = secret
			write("skilldrill.yaml", "models: {mine: {api_key_env: MINE, base_url: '"+e.url+"'}}")
			w.skilldrill("run", "--base-url", other.url)
			Expect(authorizations(other)).To(HaveEach(""))
		})

		It("named by --api-key-env is not shared between two hosts", func() {
			w.env["MINE"] = secret
			write("skilldrill.yaml", fmt.Sprintf("models: {one: {base_url: %q}, two: {base_url: %q}}", e.url, serve(perfect).url))
			Expect(w.skilldrill("run", "--api-key-env", "MINE")).To(beRefused("different hosts of one and two"))
			Expect(e.asked()).To(BeEmpty())
		})

		It("does not follow a redirect", func() {
			other := serve(perfect)
			w.env["MINE"] = secret
			e.become(always(modelstub.Reply{Wire: http.RedirectHandler(other.url+"/chat/completions", http.StatusTemporaryRedirect).ServeHTTP}))
			got := w.run(e, "--api-key-env", "MINE")
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.Stdout).To(ContainSubstring("redirects are not followed"))
			Expect(other.asked()).To(BeEmpty())
		})

		It("goes into no file or output, even when the endpoint echoes it", func() {
			w.env["MINE"] = secret
			writeCases(60, "refunds")
			e.become(func(request modelstub.Request) modelstub.Reply {
				echo := request.HTTP.Header.Get("Authorization")
				switch request.Input {
				case "invoices 1":
					return failing(400, "rejected "+echo)
				case "invoices 2": // some JSON encoders escape a slash
					return modelstub.Reply{Wire: modelstub.Raw(200, `{"choices":[{"message":{"content":"`+strings.ReplaceAll(echo, "/", `\/`)+`"}}]}`)}
				}
				return modelstub.Reply{Text: echo}
			})
			got := w.run(e, "--api-key-env", "MINE", "--cache", "replies", "--out", "out", "--accept", "--save-baseline", "baseline.json")
			written := map[string]string{"stdout": got.Stdout, "stderr": got.Stderr}
			Expect(filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					written[path] = read(path)
				}
				return err
			})).To(Succeed())
			Expect(written).To(And(HaveKey("baseline.json"), HaveKey(HavePrefix("replies")), HaveKeyWithValue("stdout", ContainSubstring("Bearer [key]"))))
			for path, text := range written {
				Expect(strings.Contains(text, "0123456789")).To(BeFalse(), path)
			}
		})

		DescribeTable("pasted in the wrong place is refused, and not repeated",
			func(flags ...string) {
				got := w.run(e, flags...)
				Expect(got).To(exitWith(exitBadInput))
				Expect(got.Stderr).NotTo(ContainSubstring("0123456789"))
			},
			Entry("as the variable's name", "--api-key-env", secret),
			Entry("as a password", "--base-url", "http://me:0123456789@127.0.0.1:1/v1"),
			Entry("in a query", "--base-url", "http://127.0.0.1:1/v1?key=0123456789"),
		)
	})
})
