package drill_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("The scenarios of drills", func() {
	const outputSchema = `output_schema:
  type: object
  required: [count]
  properties:
    note: {type: string}
    count: {type: integer, minimum: 0}
`
	BeforeEach(enterStore)
	steps := func(got report) map[string]string {
		scenarios := map[string]string{}
		for _, result := range got.Results {
			scenarios[result.Workflow+":"+result.Step] = result.Scenario
		}
		return scenarios
	}

	It("come from the fewest cases, without the failures that those script", func() {
		edit(restockFile, "{id: order,", "{id: order, when: \"input.item == 'tea'\",")
		write("cases.yaml", `workflow: restock
cases:
  - {id: rice, input: {item: rice}}
  - {id: tea, input: {item: tea}, stubs: {order: {error: rejected}}, expect: {state: FAILED}}`)
		Expect(steps(runDrills(withFault("reset")))).To(Equal(map[string]string{"restock:stock": "the case restock:tea", "restock:order": "the case restock:tea"}))
	})

	It("reach a fallback by failing its primary, and approve what is due", func() {
		write("skills/spare/manifest.yaml", strings.NewReplacer("get_stock", "spare", "read_only", "production", "safe_retry", "no_auto_retry").Replace(read(stockFile)))
		edit(restockFile, "skill: get_stock,", "skill: get_stock, on_failure: {fallback: spare},")
		Expect(steps(runDrills(withFault("reset")))).To(HaveKeyWithValue("restock:stock_fallback", "a sampled input, with stock failing"))
	})

	It("take in the steps of a composite skill, and a skill that no workflow uses", func() {
		write("workflows/outer.yaml", "name: outer\nsteps: [{id: inner, skill: restock, inputs: {item: tea}}]")
		write("skills/spare/manifest.yaml", strings.Replace(read(stockFile), "get_stock", "spare", 1))
		got := runDrills(withFault("timeout"))
		Expect(got).To(haveVerdict(gate.Pass))
		Expect(steps(got)).To(And(HaveKey("outer:inner/order"), HaveKey("spare:spare"), Not(HaveKey("get_stock:get_stock"))))
	})

	DescribeTable("make up a reply that the skill accepts",
		func(old, replacement, cases string) {
			edit(stockFile, old, replacement)
			if cases != "" {
				write("skills/get_stock/cases.yaml", cases)
			}
			Expect(steps(runDrills(withFault("reset")))).To(HaveLen(2))
		},
		Entry("through a mapping and error_when", `/stock"`, `/stock", error_when: "body.code != 'ok'", reply: {count: "${body.data.n}"}`, ""),
		Entry("under a rule that echoes the input", "    note: {type: string}\n    count: {type: integer, minimum: 0}\n",
			"    item: {type: string}\n    count: {type: integer}\nvalidation_rules: {business: ['output.item == input.item']}\n", ""),
		Entry("under rules that name their values", "auth:", `validation_rules: {business: ['output.count > 40', 'output.note == "ok" && output.count < 42']}`+"\nauth:", ""),
		Entry("under a rule that reads another input", "auth:", "validation_rules: {business: ['output.note == input.item && output.count > 5']}\nauth:", ""),
		Entry("under a rule over fields that no schema lists", outputSchema,
			"output_schema: {type: object}\nvalidation_rules: {business: ['output.orders > 0 || output.mean == 0', 'output.rows[0].ok']}\n", ""),
		Entry("from its own case", "auth:", "validation_rules: {business: ['output.count == 6 * 7']}\nauth:", "cases: [{input: {item: tea}, expect: {output: {count: 42}}}]"),
		Entry("from what the next step reads", outputSchema, "", ""),
	)

	It("are never a pass when nothing can be drilled", func() {
		edit(stockFile, "auth:", "validation_rules: {business: ['output.count == 6 * 7']}\nauth:")
		got := runDrills()
		Expect(got).To(haveVerdict(gate.Inconclusive))
		Expect(got.Undrilled).To(ConsistOf(HaveField("Why", contain("does not hold", "add a stub for get_stock")), HaveField("Why", contain("no run reaches it"))))
	})

	It("are never a pass with a write that cannot be executed", func() {
		write("skills/spare/manifest.yaml", strings.Replace(read(orderFile), "place_order", "spare", 1)+"validation_rules: {business: [Orders are small.]}\n")
		Expect(runDrills(withFault("reset")).statuses()).To(HaveKeyWithValue("spare:spare:clean_run", gate.Inconclusive))
		write("skilldrill.yaml", "drills: {waive: [{step: spare, fault: clean_run, reason: Not in use.}]}")
		Expect(runDrills(withFault("reset"))).To(haveVerdict(gate.Pass))
	})

	It("leave out damage to a body that a reply does not have", func() {
		edit(orderFile, "required: [id], ", "")
		edit(orderFile, `/orders",`, `/orders", error_when: "status != 204",`)
		write("stubs.yaml", "routes: [{skill: place_order, replies: [{status: 204}]}]")
		got := runDrills(withSkill("place_order"))
		Expect(got).To(haveVerdict(gate.Pass))
		Expect(got.statuses()).To(And(HaveKey("restock:order:lost_reply:once"), Not(HaveKey("restock:order:stall:once"))))
	})

	It("leave an escalation waiting that no case answers", func() {
		write("stubs.yaml", "routes: [{skill: get_stock, replies: [{status: 400}]}]")
		write(restockFile, strings.NewReplacer("skill: get_stock,", "skill: get_stock, on_failure: escalate,", `"${stock.output.data.count}"`, "5").Replace(read(restockFile)))
		write("cases.yaml", "workflow: restock\ncases: [{input: {item: tea}, expect: {state: HUMAN_APPROVAL}}]")
		Expect(runDrills().Undrilled).To(ContainElement(And(HaveField("Step", "order"), HaveField("Why", ContainSubstring("HUMAN_APPROVAL")))))
	})

	It("play an MCP server", func() {
		setExecutor(orderFile, "  mcp: {server: {url: 'https://store.example.com/mcp'}, tool: order}\n")
		edit(orderFile, "no_auto_retry", "safe_retry")
		got := runDrills(withSkill("place_order")).statuses()
		Expect(got).To(And(HaveKeyWithValue("restock:order:lost_reply:once", gate.Fail), HaveKeyWithValue("restock:order:timeout:persistent", gate.Pass)))
		Expect(got).NotTo(ContainElement(gate.Inconclusive))
	})
})
