package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route"
)

var _ = Describe("A user's own router", func() {
	Describe("behind a URL", func() {
		var (
			w       *workspace
			url     string
			instead atomic.Pointer[func(http.ResponseWriter, *http.Request, string) bool]
		)
		sometimes := func(handle func(out http.ResponseWriter, r *http.Request, body string) (handled bool)) {
			instead.Store(&handle)
		}
		BeforeEach(func() {
			instead.Store(nil)
			server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if handle := instead.Load(); handle != nil && (*handle)(out, r, string(body)) {
					return
				}
				var request struct{ Input string }
				_ = json.Unmarshal(body, &request)
				word := strings.Fields(request.Input)[0]
				_ = json.NewEncoder(out).Encode(map[string]any{"skills": []string{word}, "candidates": []route.Candidate{{Skill: word, Score: 1}}})
			}))
			DeferCleanup(server.Close)
			w, url = newShop(), server.URL
		})

		It("is scored, and sees no label, no case's id and no key that was not named for it", func() {
			w.env["OPENAI_API_KEY"] = "not-for-the-router"
			sometimes(func(_ http.ResponseWriter, r *http.Request, body string) bool {
				return r.Header.Get("Authorization") != "" || strings.Contains(body, "refunds-") || strings.Contains(body, "expect")
			})
			ran := w.skilldrill("run", "--model", url, "--format", "json")
			Expect(ran).To(exitWith(exitPass))
			Expect(ran.model()).To(And(HaveField("Errors", 0), HaveField("RecallAt", HaveKeyWithValue("1", HaveValue(Equal(1.0))))))
		})

		It("has a 429 waited out", func() {
			var calls atomic.Int32
			sometimes(func(out http.ResponseWriter, _ *http.Request, _ string) bool {
				limited := calls.Add(1) == 2
				if limited {
					out.WriteHeader(http.StatusTooManyRequests)
				}
				return limited
			})
			Expect(w.skilldrill("run", "--model", url, "--format", "json").model()).To(And(HaveField("Errors", 0), HaveField("Calls", 17)))
		})

		It("never has an empty reply taken for no skill", func() {
			sometimes(func(_ http.ResponseWriter, _ *http.Request, body string) bool {
				return strings.Contains(body, "no_skill")
			})
			Expect(w.skilldrill("run", "--model", url)).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("empty reply"))))
		})

		It("has a regression confirmed by merge, but only while the project names it", func() {
			write("skilldrill.yaml", "models: {agent: {url: '"+url+"'}}")
			writeCases(10, "invoices", "refunds", "shipping")
			w.must("run", "--save-baseline", "baseline.json")
			var calls atomic.Int32
			sometimes(func(out http.ResponseWriter, _ *http.Request, body string) bool {
				calls.Add(1)
				wrong := strings.Contains(body, `"refunds 2"`) || strings.Contains(body, `"refunds 3"`) || strings.Contains(body, `"refunds 4"`) || strings.Contains(body, `"refunds 5"`)
				if wrong {
					_, _ = io.WriteString(out, `{"skills": ["shipping"]}`)
				}
				return wrong
			})
			w.must("run", "--baseline", "baseline.json", "--shard", "1/2", "--out", "one")
			w.must("run", "--baseline", "baseline.json", "--shard", "2/2", "--out", "two")
			calls.Store(0)
			Expect(w.skilldrill("merge", "one", "two")).To(exitWith(exitFail))
			Expect(calls.Swap(0)).To(BeNumerically(">", 0))
			write("skilldrill.yaml", "repeat: 1")
			Expect(w.skilldrill("merge", "one", "two")).To(exitWith(exitNotMeasured))
			Expect(calls.Load()).To(BeZero())
		})

		It("is evidence for a promotion until its files change, and routes real tasks", func() {
			w = newGreeter()
			write("prompt.txt", "one")
			write("skilldrill.yaml", "release: {model: agent}\nmodels: {agent: {url: '"+url+"', files: prompt.txt}}")
			writeCases(10, "no_skill")
			w.must("run", "--save-baseline", "baseline.json")
			w.must("skill", "promote", "greet", "--dry-run")
			Expect(w.must("task", "start", "--plan", "router", "--text", "greet me").Stdout).To(contain("v1.0.0"))
			write("prompt.txt", "two")
			Expect(w.promote("greet").missing()).To(lack("run", "agent"))
			Expect(w.must("run", "--baseline", "baseline.json").Stdout).To(contain("the router's files"))
		})
	})

	It("passes as the example has it, and gets only the variables that are named", func() {
		if _, err := exec.LookPath("python3"); err != nil {
			Expect(os.Getenv("SKILLDRILL_TEST_COMPLETE")).To(BeEmpty(), "python3 is not installed")
			Skip("python3 is not installed")
		}
		example, err := filepath.Abs("../../examples/own-router")
		Expect(err).NotTo(HaveOccurred())
		w := newWorkspace()
		Expect(os.CopyFS(".", os.DirFS(example))).To(Succeed())
		w.env = map[string]string{"PATH": os.Getenv("PATH"), "HOME": os.Getenv("HOME"), "NAMED": "yes", "OTHER": "no"}
		w.must("run")

		write("once.py", "import json, os, sys\nsys.stdin.read()\nprint(json.dumps({'skills': [], 'text': os.getenv('NAMED') + os.getenv('OTHER', '-')}, indent=1))")
		write("skilldrill.yaml", "skills: skills.yaml\nmodels: {once: {command: [python3, once.py], env: NAMED}}")
		Expect(w.must("route", "hello", "--format", "json").Stdout).To(contain(`"text": "yes-"`))
	})

	DescribeTable("is refused",
		func(entry, why string, flags ...string) {
			w := newShop()
			write("skilldrill.yaml", "models: {agent: "+entry+"}")
			Expect(w.skilldrill(append([]string{"run"}, flags...)...)).To(beRefused(why))
		},
		Entry(nil, "{command: ./missing}", "missing"),
		Entry(nil, "{command: 'a | b'}", "needs a shell"),
		Entry(nil, "{command: []}", "is empty"),
		Entry(nil, "{command: a, env: KEY=value}", "not their values"),
		Entry(nil, "{command: a, url: 'http://127.0.0.1:1'}", "takes no command"),
		Entry(nil, "{url: 'http://127.0.0.1:1', model: m}", "takes no model"),
		Entry(nil, "{url: 'http://127.0.0.1:1?key=k'}", "no password or query"),
		Entry(nil, "{url: 'http://127.0.0.1:1', api_key_env: UNSET}", "UNSET"),
		Entry(nil, "{url: 'http://127.0.0.1:1'}", "refuses --offline", "--offline"),
	)
})
