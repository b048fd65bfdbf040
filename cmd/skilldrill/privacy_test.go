package main

import (
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
)

var _ = Describe("What must stay private", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() {
		w = newWorkspace()
		e = serve(func(request modelstub.Request) modelstub.Reply {
			return modelstub.Reply{Text: "You said " + request.Input}
		})
		writeManifest("retell", "executor: {model: {prompt: 'Retell ${input}'}}")
		write("workflows/lookup.yaml", "{name: lookup, steps: [{id: get, skill: fetch, inputs: {card: '${user_input}'}}, {id: tell, skill: retell, inputs: '${get.output.data}'}]}")
	})
	// everythingShown runs the cases and a task, and returns all that they printed and stored.
	everythingShown := func(text string) string {
		GinkgoHelper()
		start := []string{"task", "start", "lookup", "--text", text, "--model", "openai:stub", "--base-url", e.url, "--verbose"}
		outcomes := []outcome{
			w.run(e, "--cache", "out/replies", "--out", "out", "--save-baseline", "out/baseline.json"),
			w.skilldrill("report", "--verbose"), w.skilldrill(start...), w.skilldrill(append(start, "--format", "json")...),
		}
		return fmt.Sprint(outcomes, textUnder("out", record.StateDir))
	}

	DescribeTable("a secret reaches its backend and nothing else, even when it is echoed",
		func(status int) {
			const secret = "s3cret-of-the-shop"
			remote := newBackend(func(w http.ResponseWriter, r *http.Request) {
				modelstub.Raw(status, `{"seen": "`+r.Header.Get("Authorization")+`"}`)(w, r)
			})
			w.env["TOKEN"] = secret
			writeHTTPSkill("fetch", "read_only", "")
			write("cases.yaml", "[{workflow: lookup, input: hello, expect: {output: {text: other}}}]")
			Expect(everythingShown("hello")).To(And(ContainSubstring("[secret]"), Not(ContainSubstring(secret))))
			Expect(remote.received()[0].Header.Get("Authorization")).To(Equal(secret))
			Expect(e.inputs()).NotTo(ContainElement(ContainSubstring(secret)))
		},
		Entry("in data", http.StatusOK),
		Entry("in a refusal", http.StatusBadRequest),
	)

	Describe("a variable that a program takes", func() {
		const value = "eu-planted-1"
		BeforeEach(func() {
			GinkgoT().Setenv("XDG_CONFIG_HOME", GinkgoT().TempDir())
			w.env["REGION"] = value
			writeManifest("fetch", "auth: {scope: write}\nexecutor: {command: {run: [sh, ./fetch.sh], env: [REGION]}}")
			write("skills/fetch/fetch.sh", `grep -q fail && { echo "no $REGION" >&2; exit 1; }
echo "{\"at\": \"$REGION\"}"`)
			write("cases.yaml", "- {skill: fetch, input: {}, expect: {output: {at: "+value+"}}}\n"+
				"- {skill: fetch, input: {fail: true}, expect: {failure: {contains: no "+value+"}}}")
		})

		It("is neither shown nor stored, and the cases see its real value", func() {
			tested := w.skilldrill("run", "--live", "--out", "out", "--verbose")
			Expect(tested).To(exitWith(exitPass))
			shown := fmt.Sprint(tested, everythingShown("hello"), w.skilldrill("task", "list"))
			Expect(shown).NotTo(ContainSubstring(value))
			Expect(e.inputs()).To(ContainElement(ContainSubstring(value)), "a later step gets it")
		})

		It("is shown if the project calls it plain", func() {
			write("skilldrill.yaml", "plain_env: [REGION]")
			Expect(w.skilldrill("task", "start", "fetch")).To(HaveField("Stdout", ContainSubstring(value)))
		})
	})

	It("a stubbed skill needs no secret", func() {
		writeHTTPSkill("fetch", "read_only", "")
		write("stubs.yaml", "routes: [{skill: fetch, replies: [{json: {}}]}]")
		write("skills/fetch/cases.yaml", "[{input: {}}]")
		Expect(w.judge()).To(exitWith(exitPass))
	})

	Describe("a sensitive field", func() {
		const card, pin = "4000-1234-5678", "pin-8642"
		var remote *backend
		BeforeEach(func() {
			remote, w.env["TOKEN"] = newBackend(answering(`{"pin": "`+pin+`", "note": "for `+card+`", "kind": "debit"}`)), "token"
			writeHTTPSkill("fetch", "read_only", `input_schema: {properties: {card: {type: string, sensitive: true}}}
output_schema: {properties: {pin: {type: string, sensitive: true}, note: {}, kind: {}}}`)
		})

		It("is masked wherever it is copied, and is never cached", func() {
			write("cases.yaml", "[{workflow: lookup, input: "+card+", expect: {output: {text: other}}}]")
			Expect(everythingShown(card)).To(And(ContainSubstring("***"), Not(ContainSubstring(card)), Not(ContainSubstring(pin))))
			Expect(remote.received()[0].Body).To(ContainSubstring(card))
			Expect(w.run(e, "--cache", "out/replies", "--offline").Stdout).To(ContainSubstring("never recorded"))
		})

		It("is stored under a key that every later reader of the task needs", func() {
			w.env["SKILLDRILL_TASK_KEY"] = "the-key-of-this-project"
			Expect(w.skilldrill("task", "start", "lookup", "--id", "a", "--text", card, "--model", "openai:stub", "--base-url", e.url)).To(exitWith(exitPass))
			Expect(w.skilldrill("task", "show", "a").Stdout).To(And(ContainSubstring("***"), Not(ContainSubstring(card))))
			w.env["SKILLDRILL_TASK_KEY"] = "the-key-of-another-project"
			Expect(w.skilldrill("task", "show", "a")).To(And(exitWith(exitNotMeasured), HaveField("Stderr", ContainSubstring("another key"))))
			Expect(w.skilldrill("task", "list").Stdout).To(ContainSubstring("DONE"))
		})

		It("is compared unmasked, and its expected value is not shown either", func() {
			write("skills/fetch/cases.yaml", "- {id: right, input: {}, expect: {output: {pin: "+pin+"}}}\n- {id: wrong, input: {}, expect: {output: {pin: pin-1357, kind: credit}}}")
			got := w.judge("--out", "out")
			Expect(got.details(gate.Fail)).To(And(HaveLen(1), HaveKeyWithValue("fetch:wrong", contain("pin: differs in a sensitive value", `kind: want "credit", got "debit"`))))
			Expect(textUnder("out")).NotTo(ContainSubstring("pin-"))
		})

		It("is not quoted in part when it is long", func() {
			long := strings.Repeat("0123456789", 30)
			write("skills/fetch/cases.yaml", "[{input: {card: '"+long+"'}, stubs: {fetch: {data: {note: 'for "+long+"'}}}, expect: {output: {note: other}}}]")
			Expect(w.judge("--out", "out")).To(exitWith(exitFail))
			Expect(textUnder("out")).NotTo(ContainSubstring("01234567890"))
		})
	})
})
