package main

import (
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("What a task's models are told", func() {
	var w *workspace
	var usual, special *backend
	answering := func(text string) *backend {
		return newBackend(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"model": "v1", "choices": [{"finish_reason": "stop", "message": {"content": %q}}],
				"usage": {"prompt_tokens": 1000, "completion_tokens": 100}}`, text)
		})
	}
	sent := func(to *backend) string { return fmt.Sprintf("%+v", to.received()) }
	start := func(args ...string) outcome { return w.skilldrill(append([]string{"task", "start"}, args...)...) }
	long := "Hello" + strings.Repeat(" there", 200) + ", at last."
	BeforeEach(func() {
		w = newWorkspace()
		usual, special = answering(`{"steps": []}`), answering(long)
		w.env["USUAL_KEY"], w.env["SPECIAL_KEY"] = "key-of-the-usual", "key-of-the-special"
		write("skilldrill.yaml", fmt.Sprintf(`models:
  main: {model: a, base_url: %s, api_key_env: USUAL_KEY}
  special: {model: b, base_url: %s, api_key_env: SPECIAL_KEY, settings: {top_p: 0.5}}
`, usual.URL, special.URL))
		writeManifest("greet", "executor: {model: {prompt: Greet., name: special, settings: {temperature: 0.25}}}")
		write("skills/greet/cases.yaml", "[{id: hi, input: {}, pass: 1/1, expect: {state: DONE}}]")
	})

	DescribeTable("includes earlier turns, which are stored with the task", func(planner string) {
		Expect(start("--id", "t", "--plan", planner, "--text", "the same for Shanghai", "--history", "user:sales in Beijing", "--detach")).To(exitWith(exitPass))
		w.skilldrill("task", "resume", "t")
		Expect(sent(usual)).To(contain("sales in Beijing", "the same for Shanghai"))
		Expect(start("--id", "t", "--plan", planner, "--text", "the same for Shanghai", "--history", "user:costs")).To(exitWith(exitBadInput))
	}, Entry(nil, "router"), Entry(nil, "model"))

	It("stores no earlier turn in the clear for a task with sensitive fields", func() {
		w.env["SKILLDRILL_TASK_KEY"] = "a-made-up-key-that-is-long-enough-for-it"
		writeManifest("pay", "input_schema: {properties: {card: {sensitive: true}}}\nexecutor: {transform: {a: 1}}")
		Expect(start("pay", "--history", "user:my card is 4111-2222")).To(exitWith(exitPass))
		Expect(textUnder(".skilldrill")).To(And(contain("pay"), Not(contain("4111-2222"))))
	})

	It("includes a case's earlier turns, and each skill's side effects", func() {
		writeManifest("pay", "side_effects: [moves money]\nexecutor: {transform: {a: 1}}")
		write("golden/a.yaml", "[{id: again, plan: model, input: again, history: [{user: pay Ana}], pass: 1/1, expect: {state: REJECTED}}]")
		Expect(w.skilldrill("run", "--model", "main", "--id", "again")).To(exitWith(exitPass))
		Expect(sent(usual)).To(contain("pay Ana", "side effects: moves money"))
	})

	It("goes to a skill's own model with its own key, and the whole reply is kept", func() {
		Expect(start("greet", "--id", "t", "--model", "main", "--api-key-env", "USUAL_KEY")).To(exitWith(exitPass))
		Expect(w.skilldrill("skill", "test", "--model", "main")).To(exitWith(exitPass))
		Expect(special.received()).To(HaveLen(2))
		Expect(sent(special)).To(And(contain("key-of-the-special", `"temperature":0.25`, `"top_p":0.5`), Not(contain("key-of-the-usual"))))
		Expect(usual.received()).To(BeEmpty())
		Expect(w.skilldrill("task", "show", "t", "--format", "json").Stdout).To(MatchRegexp(`"body": ?"` + long))
	})

	It("keeps a skill's own model apart from the one under test, and notices an edit to it", func() {
		Expect(w.skilldrill("run", "--model", "main", "--format", "json").model().Served).To(BeEmpty())
		before := latestRecord().TaskSettings
		edit("skilldrill.yaml", "model: b", "model: c")
		Expect(w.skilldrill("run", "--model", "main")).To(exitWith(exitPass))
		Expect(latestRecord().TaskSettings).NotTo(Equal(before))
	})

	It("goes to the model under test when a skill gives only settings", func() {
		edit("skills/greet/manifest.yaml", "name: special, ", "")
		Expect(w.skilldrill("skill", "test", "--model", "main")).To(exitWith(exitPass))
		Expect(sent(usual)).To(contain(`"temperature":0.25`))
	})

	It("never reaches a skill's own model from stubs or drills", func() {
		write("stubs.yaml", "model: [{text: stubbed}]")
		Expect(start("greet", "--stubs")).To(And(exitWith(exitPass), HaveField("Stdout", contain("stubbed"))))
		Expect(w.skilldrill("skill", "test", "--model", "builtin")).To(exitWith(exitPass))
		Expect(w.skilldrill("drill")).NotTo(exitWith(exitBadInput))
		Expect(special.received()).To(BeEmpty())
	})

	It("cannot be sent to a command that a manifest names", func() {
		edit("skills/greet/manifest.yaml", "name: special", "name: 'agent:touch ran'")
		Expect(start("greet")).To(beRefused("is not a language model"))
	})

	DescribeTable("refuses a misspelt model on loading", func(args ...string) {
		edit("skills/greet/manifest.yaml", "name: special", "name: speical")
		Expect(w.skilldrill(args...)).To(beRefused("skills/greet/manifest.yaml:", `"speical"`, `"special"`))
	}, Entry(nil, "run", "--model", "builtin"), Entry(nil, "drill"), Entry(nil, "task", "start", "greet"))

	It("reports a skill's own model apart, at its own prices", func() {
		edit("skilldrill.yaml", "model: a,", "model: a, prices: {input: 100, output: 100},")
		edit("skilldrill.yaml", "model: b,", "model: b, prices: {input: 1, output: 10},")
		Expect(w.skilldrill("run", "--model", "main").Stdout).To(
			contain("0 calls; cost 0.0000", "skills asked special (1 call, 1000 tokens in, 100 out, cost 0.0020)"))
	})

	It("has a credential refreshed for a real task, and never in a drill", func() {
		shop := newBackend(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "brand-new-value" {
				w.WriteHeader(http.StatusUnauthorized)
			}
		})
		w.env["TOKEN"] = "the-expired-one"
		edit("skills/greet/manifest.yaml", "name: special, ", "")
		write("skilldrill.yaml", "tasks: {refresh: {TOKEN: sh -c 'touch ran; echo brand-new-value'}}")
		writeManifest("look", `auth: {scope: read_only}`+"\n"+`executor: {http: {url: "`+shop.URL+`", headers: {Authorization: "${secret.TOKEN}"}}}`)
		Expect(w.skilldrill("drill", "--format", "json").Stdout).To(contain("expired_credentials"))
		Expect("ran").NotTo(BeAnExistingFile())
		Expect(start("look")).To(exitWith(exitPass))
		Expect(textUnder(".skilldrill")).NotTo(contain("brand-new-value"))
	})
})
