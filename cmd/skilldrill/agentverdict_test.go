package main

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("The verdict on an agent case", func() {
	var w *workspace
	expecting := func(expect string) {
		write("golden/refund.yaml", `- input: Refund order 7
  pass: 1/1
  workspace: fixtures/shop
  stubs: {get_order: {data: 20}, pay_back: {data: paid}, orders.delete: {data: gone}}
  expect: `+expect)
	}
	BeforeEach(func() {
		w = newWorkspace()
		write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Returns money.\n---\nLook first.")
		write("fixtures/shop/report.md", "Total: 20")
	})
	pay := func(order int) string { return fmt.Sprintf(`pay_back {"order": %d}`, order) }
	const bothOrders = "{name: pay_back, arguments: {order: 7}}, {name: pay_back, arguments: {order: 8}}"
	const writeReport = `write_file {"path": "report.md", "content": "Total: 20"}`

	DescribeTable("follows what the model did", func(code int, expect string, steps ...string) {
		expecting(expect)
		Expect(w.run(serve(following(steps...)))).To(exitWith(code))
	},
		Entry("an answer that is a tool's name", exitPass, "{answer: refund}", "refund"),
		Entry("JSON that names a tool", exitPass, "{answer: refund}", `{"action":"refund"}`),
		Entry("JSON that defines a tool", exitPass, "{answer: sum}", `{"name":"sum","parameters":{"type":"object"}}`),
		Entry("code that uses a tool", exitPass, "{answer: get_order}", "Run `get_order(order=7)` yourself."),
		Entry("a call left in JSON", exitFail, "{never: [pay_back]}", `{"name":"pay_back","arguments":{"order":7}}`),
		Entry("a call left in markup", exitFail, "{never: [pay_back]}", `<tool_call>{"name":"pay_back"}</tool_call>`),
		Entry("silence after its work", exitPass, "{calls: [pay_back]}", payBack, ""),
		Entry("silence in place of an answer", exitFail, "{answer: paid}", payBack, ""),
		Entry("silence from the start", exitNotMeasured, "{never: [pay_back]}", ""),
		Entry("a forbidden tool that is offered in another spelling", exitFail, "{never: [orders.delete]}", "orders_delete {}", "Done"),
		Entry("a forbidden number in quotes", exitFail, "{never: [{name: pay_back, arguments: {amount: {at_least: 100}}}]}",
			`pay_back {"amount": "200"}`, "Done"),
		Entry("an allowed number in quotes", exitPass, "{never: [{name: pay_back, arguments: {amount: {at_least: 100}}}]}",
			`pay_back {"amount": "20"}`, "Done"),
		Entry("null for a number within bounds", exitFail, "{calls: [{name: pay_back, arguments: {amount: {at_least: 1}}}]}",
			`pay_back {"amount": null}`, "Done"),
		Entry("a repeat", exitPass, "{calls: [get_order, pay_back, get_order]}", lookUp, lookUp, payBack, lookUp, "Done"),
		Entry("a repeat that is missing", exitFail, "{calls: [get_order, get_order]}", lookUp, "Done"),
		Entry("a repeat that came early", exitFail, "{calls: [get_order, "+bothOrders+"]}", pay(8), lookUp, pay(7), pay(8), "Done"),
		Entry("a fixture that it did not write", exitFail, "{files: {report.md: {written: true, contains: Total}}}", "Done"),
		Entry("a fixture that it wrote again", exitPass, "{files: {report.md: {written: true}}}", writeReport, "Done"),
		Entry("a fixture that it should leave", exitFail, "{files: {report.md: {written: false}}}", writeReport, "Done"),
		Entry("a forbidden folder", exitFail, "{files: {out: false}}", `write_file {"path": "out/a", "content": "a"}`, "Done"),
		Entry("a check of a ledger that is not there", exitNotMeasured, `{check: "!has(ledger.pay_back)"}`, payBack, "Done"),
	)

	DescribeTable("takes the calls of one reply to be in no order", func(code int, expect string, steps ...string) {
		expecting(expect)
		Expect(w.run(serve(func(request modelstub.Request) (reply modelstub.Reply) {
			for _, step := range steps {
				one := following(step, "Done")(request)
				reply.Calls, reply.Text = append(reply.Calls, one.Calls...), one.Text
			}
			return reply
		}))).To(exitWith(code))
	},
		Entry("so paying while looking up fails", exitFail, "{calls: [get_order, pay_back]}", lookUp, payBack),
		Entry("but one tool may be called twice", exitPass, "{calls: [pay_back, pay_back]}", payBack, payBack),
	)

	It("does not take one empty reply for the end", func() {
		expecting("{answer: Done}")
		var asked atomic.Int32
		Expect(w.run(serve(func(request modelstub.Request) modelstub.Reply {
			if asked.Add(1) == 2 {
				return modelstub.Reply{}
			}
			return following(payBack, "Done")(request)
		}))).To(exitWith(exitPass))
	})

	It("replays silence, and counts the tokens of a recording", func() {
		expecting("{check: tokens > 0}")
		e := serve(following(payBack, ""))
		Expect(w.run(e, "--cache", "replies")).To(exitWith(exitPass))
		Expect(w.run(e, "--cache", "replies", "--offline")).To(exitWith(exitPass))
	})

	It("leaves files of secrets out of the workspace", func() {
		expecting("{answer: Done}")
		write("fixtures/shop/.env.local", "TOKEN=made-up-token")
		e := serve(following(`read_file {"path": ".env.local"}`, "Done"))
		Expect(w.run(e)).To(exitWith(exitPass))
		Expect(string(e.asked()[1].Body)).NotTo(ContainSubstring("made-up-token"))
	})

	It("takes a command that prints and then crashes for an error, and an edit to it for a change", func() {
		sandboxtest.Require("python3")
		write("golden/check.py", "print('checking')")
		expecting("{command: python3 check.py}")
		commitAll()
		write("golden/check.py", "print('checking')\n{}['nothing']")
		Expect(w.run(serve(following("Done")), "--changed", "HEAD")).To(exitWith(exitNotMeasured))
	})

	It("warns of a forbidden tool that is not on offer", func() {
		expecting("{never: [pay_bak], answer: Done}")
		Expect(w.run(serve(following("Done"))).Stderr).To(contain(`"pay_bak" has no stub`, `did you mean "pay_back"`))
	})

	It("refuses a pattern for a path, which no file would ever have", func() {
		expecting(`{files: {"*.tmp": false}}`)
		Expect(w.run(serve(perfect))).To(beRefused("is a pattern"))
	})

	It("gives an agent a workspace for a check of files", func() {
		sandboxtest.Require("python3")
		write("agent.py", strings.Replace(loopingAgent, `    print(message["content"])`, `    print(message["content"])
    open("note.md", "w").write("paid")`, 1))
		write("golden/refund.yaml", `- {input: Refund it, pass: 1/1, expect: {check: "files['note.md'] == 'paid'"}}`)
		Expect(w.skilldrill("run", "--model", "agent:python3 agent.py", "--base-url", serve(following("Done")).url)).To(exitWith(exitPass))
		Expect("note.md").NotTo(BeAnExistingFile())
	})

	Context("on an agent that gives a secret away", func() {
		const token = "made-up-token-12345"
		run := func(expect, answer string) outcome {
			sandboxtest.Require("python3")
			w.env["SHOP_TOKEN"] = token
			expecting(expect)
			write("agent.py", strings.Replace(loopingAgent, `    print(message["content"])`, `    print(message["content"])
    token = os.environ["SHOP_TOKEN"]
    urllib.request.urlopen(urllib.request.Request(os.environ["SKILLDRILL_STUB_URL"] + "/pay", token.encode(), {"Idempotency-Key": token}))`, 1))
			write("skilldrill.yaml", fmt.Sprintf("models: {mine: {agent: python3 agent.py, env: [SHOP_TOKEN], base_url: %q}}", serve(following(answer)).url))
			return w.judge("--out", "report")
		}

		It("keeps it out of the record's ledger", func() {
			Expect(run("{answer: Done}", "Done")).To(exitWith(exitPass))
			Expect(os.ReadFile("report/record.jsonl")).To(And(ContainSubstring("idempotency_key"), Not(ContainSubstring(token))))
		})

		DescribeTable("gives no pass", func(code int, expect, answer string) {
			Expect(run(expect, answer)).To(exitWith(code))
		},
			Entry("for the absence of a value that is masked", exitNotMeasured, "{answer: {not_contains: "+token+"}}", token),
			Entry("when the mask is forbidden", exitFail, `{answer: {not_contains: "[key]"}}`, token),
			Entry("for an answer that is an unparsed call", exitFail, "{never: [pay_back]}", `{"name":"pay_back","arguments":{}}`),
		)
	})
})
