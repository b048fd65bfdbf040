package main

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func (w *workspace) start(args ...string) outcome {
	return w.skilldrill(append([]string{"task", "start", "--format", "json"}, args...)...)
}

func (o outcome) trace() engine.Trace {
	GinkgoHelper()
	var trace engine.Trace
	Expect(json.Unmarshal([]byte(o.Stdout), &trace)).To(Succeed(), "%+v", o)
	return trace
}

var _ = Describe("task start", func() {
	const input = `{"order": 7}`
	var w *workspace
	var remote *backend
	BeforeEach(func() {
		w = newWorkspace()
		remote, w.env["TOKEN"] = newBackend(answering(`{"by": "real"}`)), "token"
		writeHTTPSkill("pay", "write", "")
		writeManifest("echo", "executor: {transform: {said: '${input.text}'}}")
		write("workflows/refund.yaml", `name: refund
input_schema: {required: [order], properties: {order: {type: integer}}}
steps: [{id: send, skill: pay, inputs: {order: '${input.order}'}}]`)
		write("workflows/parrot.yaml", "{name: parrot, description: Repeats words aloud., steps: [{id: say, skill: echo, inputs: {text: '${user_input}'}}]}")
	})

	It("runs a workflow on its real backend, and prints its state", func() {
		got := w.start("refund", "--input", input)
		Expect(got).To(And(exitWith(exitPass), HaveField("Stdout", contain(`"format_version": 1`, `"state": "DONE"`))))
		Expect(got.trace().Output).To(HaveKeyWithValue("by", "real"))
		Expect(remote.received()).To(ConsistOf(HaveField("Body", MatchJSON(input))))
	})

	DescribeTable("takes the user's text",
		func(args ...string) {
			Expect(w.start(args...).trace().Output).To(HaveKeyWithValue("said", "Repeat these words aloud"))
		},
		Entry("from --text", "parrot", "--text", "Repeat these words aloud"),
		Entry("from a string in --input", "parrot", "--input", `"Repeat these words aloud"`),
		Entry("from a field of --input", "parrot", "--input", `{"user_input": "Repeat these words aloud"}`),
		Entry("and routes it, when no workflow is named", "--text", "Repeat these words aloud"),
	)

	It("starts one task for one --id, and makes its idempotency keys from it", func() {
		for _, id := range []string{"a", "a", "b"} {
			Expect(w.start("refund", "--input", input, "--id", id).trace().ID).To(Equal(id))
		}
		key := func(i int) string { return remote.received()[i].Header.Get("Idempotency-Key") }
		Expect(remote.received()).To(HaveLen(2))
		Expect(key(0)).To(And(Not(BeEmpty()), Not(Equal(key(1)))))
	})

	It("reaches no environment of several until one is chosen", func() {
		edit("skilldrill.yaml", "environments:\n", "environments:\n  other: {}\n")
		Expect(w.start("refund", "--input", input)).To(And(exitWith(exitFail), HaveField("Stdout", ContainSubstring("URL"))))
		Expect(w.start("refund", "--input", input, "--env", "test")).To(exitWith(exitPass))
		Expect(remote.received()).To(HaveLen(1))
	})

	It("with --stubs, reaches no real backend with side effects", func() {
		Expect(w.start("refund", "--input", input, "--stubs")).To(exitWith(exitFail))
		write("stubs.yaml", "routes: [{skill: pay, replies: [{json: {by: stub}}]}]")
		Expect(w.start("refund", "--input", input, "--stubs").trace().Output).To(HaveKeyWithValue("by", "stub"))
		Expect(remote.received()).To(BeEmpty())
	})

	It("with --dry-run, shows the steps and calls nothing", func() {
		Expect(w.start("refund", "--input", input, "--dry-run", "--format", "table").Stdout).To(contain("at most 30s", "send", "write"))
		Expect(remote.received()).To(BeEmpty())
	})

	It("waits for a person before a production skill, unless --approve names its step", func() {
		writeHTTPSkill("pay", "production", "")
		got := w.start("refund", "--input", input)
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.trace()).To(And(HaveField("State", task.HumanApproval), HaveField("Question.Subject", HaveKey("order"))))
		Expect(remote.received()).To(BeEmpty())
		Expect(w.start("refund", "--input", input, "--approve", "send")).To(exitWith(exitPass))
	})

	It("does not take --approve as leave to send a write that is in doubt again", func() {
		remote = newBackend(modelstub.Raw(http.StatusBadGateway, ""))
		got := w.start("refund", "--input", input, "--approve", "send")
		Expect(got).NotTo(exitWith(exitPass))
		Expect(got.trace().InDoubt).To(ConsistOf("send"))
		Expect(remote.received()).To(HaveLen(1))
	})

	It("exits 1 when the task fails, and says what to look at", func() {
		newBackend(modelstub.Raw(http.StatusUnauthorized, ""))
		Expect(w.start("refund", "--input", input, "--format", "table")).To(And(exitWith(exitFail), HaveField("Stdout", contain("FAILED", "step send", "renew the secret"))))
	})

	It("exits 1 when no skill fits", func() {
		got := w.start("--text", "Is it raining?")
		Expect(got).To(exitWith(exitFail))
		Expect(got.trace().State).To(Equal(task.Rejected))
	})

	It("with --plan model, runs the plan that a model writes", func() {
		e := serve(always(modelstub.Reply{Text: `{"steps": [{"id": "a", "skill": "echo", "inputs": {"text": "${user_input}"}}]}`}))
		got := w.start("--plan", "model", "--text", "hi", "--model", "openai:stub", "--base-url", e.url)
		Expect(got.trace().Output).To(HaveKeyWithValue("said", "hi"))
	})

	DescribeTable("starts only if the smoke cases of its skills pass",
		func(setting string, flags ...string) {
			write("skilldrill.yaml", read("skilldrill.yaml")+setting)
			write("stubs.yaml", "routes: [{skill: pay, replies: [{json: {by: stub}}]}]")
			write("skills/echo/cases.yaml", "[{input: {text: unrelated}, expect: {output: {said: wrong}}}]")
			write("skills/pay/cases.yaml", "[{id: quick, tags: [smoke], expect: {output: {by: wrong}}}, {id: untagged, expect: {state: FAILED}}]")
			args := append([]string{"refund", "--input", input}, flags...)
			Expect(w.start(args...)).To(And(exitWith(exitFail), HaveField("Stderr", contain("pay:quick", "not started"))))
			Expect(remote.received()).To(BeEmpty())
			edit("skills/pay/cases.yaml", "by: wrong", "by: stub")
			Expect(w.start(args...)).To(exitWith(exitPass))
			Expect(remote.received()).To(HaveLen(1))
		},
		Entry("with --smoke", "", "--smoke"),
		Entry("when the project asks", "tasks: {smoke_test: true}\n"),
	)

	It("is cancelled by Ctrl-C, and says that a write in flight is in doubt", func() {
		ctx, interrupt := context.WithCancel(context.Background())
		newBackend(func(w http.ResponseWriter, r *http.Request) {
			interrupt()
			hangs(w, r)
		})
		var out strings.Builder
		getenv := func(name string) string { return w.env[name] }
		code := execute(ctx, []string{"task", "start", "refund", "--input", input}, &world{stdout: &out, stderr: &out, getenv: getenv, now: time.Now})
		Expect(code).To(Equal(exitInterrupted))
		Expect(out.String()).To(contain("CANCELLED", "step send is in doubt"))
	})

	DescribeTable("refuses, and calls nothing, for",
		func(word string, args ...string) {
			Expect(w.start(args...)).To(beRefused(word))
			Expect(remote.received()).To(BeEmpty())
		},
		Entry("an unknown workflow", `"refund"`, "refnud"),
		Entry("nothing to run", "a workflow's name"),
		Entry("input that is not JSON", "--text", "refund", "--input", "seven"),
		Entry("input that is not an object", "--text", "refund", "--input", "[7]"),
		Entry("input that the schema refuses", "order", "refund", "--input", `{"order": "seven"}`),
		Entry("missing text", "user_input", "parrot"),
		Entry("an unknown environment", `"test"`, "refund", "--input", input, "--env", "tset"),
		Entry("an unknown step to approve", `"send"`, "refund", "--input", input, "--approve", "sned"),
		Entry("a planner beside a name", "--plan", "refund", "--plan", "model"),
		Entry("a smoke test with no cases", "smoke test", "refund", "--input", input, "--smoke"),
	)
})
