package main

import (
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("A task's journal", func() {
	var t *till
	BeforeEach(func() { t = newTill() })

	DescribeTable("is replayed, and gives a case that passes, with no backend reached", func(code int, run func() outcome) {
		Expect(run()).To(exitWith(code))
		before := len(t.remote.received())
		Expect(t.must("task", "replay", "a").Stdout).To(contain("goes the same way"))
		t.must("task", "replay", "a", "--current")
		write("golden/a.yaml", t.must("task", "case", "a").Stdout)
		Expect(t.judge()).To(exitWith(exitPass))
		Expect(t.remote.received()).To(HaveLen(before))
	},
		Entry("when it was approved", exitPass, func() outcome { return t.refund("a", "--approve", "send") }),
		Entry("when it was denied", exitPass, func() outcome {
			t.refund("a")
			return t.task("deny", "a")
		}),
		Entry("when it failed", exitFail, func() outcome {
			t.payWith(status(http.StatusUnauthorized))
			return t.refund("a", "--approve", "send")
		}),
		Entry("when it was routed", exitPass, func() outcome {
			return t.start("--id", "a", "--text", "Pay money back for an order", "--input", `{"order": 7}`, "--approve", "send")
		}),
		Entry("when it ran one skill", exitPass, func() outcome { return t.start("look", "--id", "a") }),
		Entry("when it asked within a composite step", exitPass, func() outcome {
			write("workflows/outer.yaml", "{name: outer, steps: [{id: inner, skill: refund, inputs: {order: 7}}], output: {task: '${task.id}', day: '${task.today}', got: '${inner.output.data}'}}")
			t.start("outer", "--id", "a")
			return t.task("approve", "a")
		}),
		Entry("when a group went on without a step that timed out", exitPass, func() outcome {
			t.payWith(hangs)
			writeHTTPSkill("pay", "read_only", "")
			write("workflows/both.yaml", "{name: both, steps: [{id: group, parallel: [{id: one, skill: look}, {id: two, skill: pay, timeout_seconds: 0.05, on_failure: skip_and_notify}]}]}")
			return t.start("both", "--id", "a")
		}),
	)

	It("shows where the present workflow differs, and then gives no case", func() {
		t.refund("a", "--approve", "send")
		t.must("task", "case", "a", "--out", "golden/a.yaml")
		Expect(t.task("case", "a", "--out", "golden/a.yaml")).To(beRefused("exists"))
		edit("workflows/refund.yaml", "data.amount", "data.amount * 2.0")
		t.must("task", "replay", "a")
		Expect(t.task("replay", "a", "--current")).To(failWith("1 difference", "step send: input amount: want 12.5, got 25"))
		Expect(t.task("case", "a")).To(beRefused("--current"))

		write("workflows/refund.yaml", read("workflows/refund.yaml")+"  - {id: more, skill: look}\n")
		Expect(t.task("replay", "a", "--current")).To(failWith("step more: is reached, and was not", "no reply to this call was recorded"))
		Expect(t.judge()).NotTo(exitWith(exitPass))
	})

	It("is replayed with the plan that a model wrote, and asks no model", func() {
		e := serve(always(modelstub.Reply{Text: `{"steps": [{"id": "x", "skill": "look", "inputs": {"order": "${user_input}"}}]}`}))
		Expect(t.start("--id", "a", "--plan", "model", "--text", "7", "--model", "openai:stub", "--base-url", e.url)).To(exitWith(exitPass))
		t.must("task", "replay", "a")
		Expect(t.task("case", "a")).To(beRefused("a model wrote its plan"))
		Expect(e.asked()).To(HaveLen(1))
	})

	It("is replayed with the last plan, when planning was retried", func() {
		e := serve(always(modelstub.Reply{Text: "No plan."}))
		Expect(t.start("--id", "a", "--plan", "model", "--text", "7", "--model", "openai:stub", "--base-url", e.url)).To(exitWith(exitFail))
		e.become(always(modelstub.Reply{Text: `{"steps": [{"id": "x", "skill": "look"}]}`}))
		t.must("task", "retry", "a")
		t.must("task", "replay", "a")
	})

	It("gives away no sensitive value, nor in a case one that was worked out from it", func() {
		t.payWith(answering(`{"receipt": "paid to ab-4111-9876", "pin": 73519}`))
		writeHTTPSkill("pay", "write", `input_schema: {properties: {card: {type: string, pattern: '^[a-z]{2}-\d{4}-\d{4}$', sensitive: true}}}
output_schema: {properties: {receipt: {type: string}, pin: {type: integer, sensitive: true}}}`)
		Expect(os.RemoveAll("workflows")).To(Succeed())
		write("workflows/charge.yaml", "{name: charge, steps: [{id: ask, approval: Sure?}, {id: send, skill: pay, inputs: {card: '${input.card}'}}], output: {got: '${send.output.data}', loud: '${input.card.upperAscii()}'}}")
		t.env["SKILLDRILL_TASK_KEY"] = "a key for these specs alone"
		t.start("charge", "--id", "early", "--input", `{"card": "ab-4111-9876"}`)
		t.must("task", "deny", "early")
		Expect(t.must("task", "case", "early").Stdout).To(And(contain("card:"), Not(contain("4111"))), "it ended before the step that marks the field")
		Expect(t.start("charge", "--id", "a", "--input", `{"card": "ab-4111-9876"}`, "--approve", "ask")).To(exitWith(exitPass))
		t.must("task", "case", "a", "--out", "golden/a.yaml")
		Expect(strings.ToLower(read("golden/a.yaml"))).To(And(contain("paid to", "loud"), Not(MatchRegexp("4111-9876|73519"))))
		Expect(t.judge()).To(exitWith(exitPass))
		edit("workflows/charge.yaml", "send.output.data}", "send.output.data.pin}")
		differs := t.task("replay", "a", "--current")
		Expect(differs).To(exitWith(exitFail))
		Expect(differs.Stdout + t.must("task", "show", "a").Stdout).NotTo(MatchRegexp("ab-4111|73519"))
	})
})
