package main

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("The scenarios of drills", func() {
	var w *workspace
	BeforeEach(func() { w = newStore() })
	steps := func(got outcome) map[string]string {
		scenarios := map[string]string{}
		for _, result := range got.drills().Results {
			scenarios[result.Workflow+":"+result.Step] = result.Scenario
		}
		return scenarios
	}

	Context("with a step that a sampled input does not reach", func() {
		BeforeEach(func() { edit(restockFile, "{id: order,", "{id: order, when: \"input.item == 'tea'\",") })

		It("name it, with what to add", func() {
			got := w.drill("--fault", "reset")
			Expect(got).To(exitWith(exitPass))
			Expect(got.report().Reason).To(ContainSubstring("1 step not drilled"))
			Expect(got.drills().Undrilled).To(ConsistOf(And(HaveField("Step", "order"), HaveField("Why", ContainSubstring("add a case of restock")))))
		})

		It("come from the fewest cases, without the failures that those script", func() {
			write("cases.yaml", `workflow: restock
cases:
  - {id: rice, input: {item: rice}}
  - {id: tea, input: {item: tea}, stubs: {order: {error: rejected}}, expect: {state: FAILED}}`)
			Expect(steps(w.drill("--fault", "reset"))).To(Equal(map[string]string{"restock:stock": "the case restock:tea", "restock:order": "the case restock:tea"}))
		})
	})

	It("reach a fallback by failing its primary, and approve what is due", func() {
		write("skills/spare/manifest.yaml", strings.NewReplacer("get_stock", "spare", "read_only", "production", "safe_retry", "no_auto_retry").Replace(stockManifest))
		edit(restockFile, "skill: get_stock,", "skill: get_stock, on_failure: {fallback: spare},")
		Expect(steps(w.drill("--fault", "reset"))).To(HaveKeyWithValue("restock:stock_fallback", "a sampled input, with stock failing"))
	})

	It("take in the steps of a composite skill, and a skill that no workflow uses", func() {
		write("workflows/outer.yaml", "name: outer\nsteps: [{id: inner, skill: restock, inputs: {item: tea}}]")
		write("skills/spare/manifest.yaml", strings.Replace(stockManifest, "get_stock", "spare", 1))
		got := w.drill("--fault", "timeout")
		Expect(got).To(exitWith(exitPass))
		Expect(steps(got)).To(And(HaveKey("outer:inner/order"), HaveKey("spare:spare"), Not(HaveKey("get_stock:get_stock"))))
	})

	DescribeTable("make up a reply that the skill accepts",
		func(old, replacement, cases string) {
			edit(stockFile, old, replacement)
			if cases != "" {
				write("skills/get_stock/cases.yaml", cases)
			}
			Expect(steps(w.drill("--fault", "reset"))).To(HaveLen(2))
		},
		Entry("through a mapping and error_when", `/stock"`, `/stock", error_when: "body.code != 'ok'", reply: {count: "${body.data.n}"}`, ""),
		Entry("under a rule that echoes the input", "    note: {type: string}\n    count: {type: integer, minimum: 0}\n",
			"    item: {type: string}\n    count: {type: integer}\nvalidation_rules: {business: ['output.item == input.item']}\n", ""),
		Entry("under rules that name their values", "auth:", `validation_rules: {business: ['output.count > 40', 'output.note == "ok" && output.count < 42']}`+"\nauth:", ""),
		Entry("under a rule that reads another input", "auth:", "validation_rules: {business: ['output.note == input.item && output.count > 5']}\nauth:", ""),
		Entry("under a rule over fields that no schema lists", stockManifest[strings.Index(stockManifest, "output_schema"):strings.Index(stockManifest, "auth:")],
			"output_schema: {type: object}\nvalidation_rules: {business: ['output.orders > 0 || output.mean == 0', 'output.rows[0].ok']}\n", ""),
		Entry("from its own case", "auth:", "validation_rules: {business: ['output.count == 6 * 7']}\nauth:", "cases: [{input: {item: tea}, expect: {output: {count: 42}}}]"),
		Entry("from what the next step reads", stockManifest[strings.Index(stockManifest, "output_schema"):strings.Index(stockManifest, "auth:")], "", ""),
	)

	It("are never a pass when nothing can be drilled", func() {
		edit(stockFile, "auth:", "validation_rules: {business: ['output.count == 6 * 7']}\nauth:")
		got := w.drill()
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.drills().Undrilled).To(ConsistOf(HaveField("Why", contain("does not hold", "add a stub for get_stock")), HaveField("Why", contain("no run reaches it"))))
	})

	It("leave out damage to a body that a reply does not have", func() {
		edit(orderFile, "required: [id], ", "")
		write("stubs.yaml", "routes: [{skill: place_order, replies: [{status: 204}]}]")
		got := w.drill("--skill", "place_order")
		Expect(got).To(exitWith(exitPass))
		Expect(got.statuses()).To(And(HaveKey("restock:order:lost_reply:once"), Not(HaveKey("restock:order:stall:once"))))
	})

	It("leave an escalation waiting that no case answers", func() {
		write("stubs.yaml", "routes: [{skill: get_stock, replies: [{status: 400}]}]")
		write(restockFile, strings.NewReplacer("skill: get_stock,", "skill: get_stock, on_failure: escalate,", `"${stock.output.data.count}"`, "5").Replace(restockWorkflow))
		write("cases.yaml", "workflow: restock\ncases: [{input: {item: tea}, expect: {state: HUMAN_APPROVAL}}]")
		Expect(w.drill().drills().Undrilled).To(ContainElement(And(HaveField("Step", "order"), HaveField("Why", ContainSubstring("HUMAN_APPROVAL")))))
	})

	It("play an MCP server", func() {
		setExecutor(orderFile, "  mcp: {server: {url: 'https://store.example.com/mcp'}, tool: order}\n")
		edit(orderFile, "no_auto_retry", "safe_retry")
		got := w.drill("--skill", "place_order").statuses()
		Expect(got).To(And(HaveKeyWithValue("restock:order:lost_reply:once", gate.Fail), HaveKeyWithValue("restock:order:timeout:persistent", gate.Pass)))
		Expect(got).NotTo(ContainElement(gate.Inconclusive))
	})

	It("never start a program that writes, and still catch it being repeated", func() {
		marker := GinkgoT().TempDir() + "/ran"
		setExecutor(orderFile, "  command: [touch, '"+marker+"']\n")
		edit(orderFile, "no_auto_retry", "safe_retry")
		got := w.drill("--skill", "place_order")
		Expect(got.statuses()).To(And(HaveLen(8), HaveKeyWithValue("restock:order:garbage:once", gate.Fail), HaveKeyWithValue("restock:order:hang:once", gate.Pass)))
		Expect(marker).NotTo(BeAnExistingFile())
	})
})

var _ = Describe("Drills that users write", func() {
	var w *workspace
	BeforeEach(func() { w = newStore() })
	drill := func(rest string) outcome {
		write("cases.yaml", "workflow: restock\ncases:\n  - {id: mine, input: {item: tea}, "+rest+"}")
		return w.drill("--id", "restock:mine")
	}

	It("pass when the task and the ledger are as expected", func() {
		Expect(drill("faults: {get_stock: 'reset:first=2', order: [latency]}, ledger: {stock: {requests: 3}, order: {effects: 1}}")).To(exitWith(exitPass))
	})

	DescribeTable("fail",
		func(rest string, words ...string) {
			got := drill(rest)
			Expect(got).To(exitWith(exitFail))
			Expect(got.findings("restock:mine")).To(ConsistOf(contain(words...)))
		},
		Entry("on their own expect", "faults: {stock: 'reset:always'}", "expected cases.yaml:3", "expected DONE"),
		Entry("on the ledger", "faults: {stock: reset}, ledger: {stock: {requests: 1}}", "requests: 2; expected 1"),
		Entry("on a general verdict", "faults: {stock: {kind: wrong_value, field: count, value: 77}}", "bad_data"),
	)

	It("only warn of a write that a person had sent again", func() {
		Expect(drill("faults: {order: lost_reply}, approvals: {order: retry}").findings("restock:mine")).To(ConsistOf(HavePrefix("warn at_most_once")))
	})

	It("are left out of a golden run, which says so", func() {
		write("golden/routing.yaml", "cases: [{input: Counts what is in stock, expect: get_stock}]")
		drill("faults: {stock: reset}")
		Expect(w.skilldrill("run")).To(And(exitWith(exitPass), HaveField("Stdout", contain("1 case,", "Left out: 1 case with faults"))))
	})

	DescribeTable("are refused with a line",
		func(rest string, words ...string) {
			Expect(drill(rest)).To(beRefused(append(words, "cases.yaml:3")...))
		},
		Entry("for an unknown step", "faults: {stok: reset}", "stock"),
		Entry("for an unknown fault", "faults: {stock: resett}", "reset"),
		Entry("for a fault of another protocol", "faults: {stock: crash}", "cannot hit step stock"),
		Entry("for a ledger with no faults", "ledger: {stock: {requests: 1}}", "add faults"),
	)
})

var _ = Describe("The drills of the ops example", func() {
	It("pass with no warning, reach every step, and count its writes", func() {
		got := copyOfOps().drill()
		Expect(got.statuses()).To(HaveEach(gate.Pass))
		Expect(got).To(exitWith(exitPass))
		Expect(got.drills().Undrilled).To(BeEmpty())
		Expect(got.drill("process_meeting_notes:archive:lost_reply:persistent").Ledger.Landed).To(Equal(1))
		Expect(got.drills().Results).To(ContainElement(HaveField("ID", "daily_sales_broadcast:lost-push-is-not-sent-twice")))
	})
})
