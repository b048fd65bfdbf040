package drill_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("Generated drills", func() {
	BeforeEach(enterStore)

	DescribeTable("show how the task ends",
		func(id, ending string, requests, effects int) {
			Expect(runDrills(withID(id)).drill(id)).To(And(HaveField("Ending", HavePrefix(ending)), HaveField("Ledger.Requests", requests), HaveField("Ledger.Landed", effects)))
		},
		Entry("a read is retried", "restock:stock:timeout:once", "DONE", 3, 1),
		Entry("as often as it may be", "restock:stock:stall:persistent", "FAILED at step stock (timeout", 3, 0),
		Entry("but not with expired credentials", "restock:stock:expired_credentials:once", "FAILED at step stock", 1, 0),
		Entry("after a real Retry-After", "restock:stock:rate_limit-form-date:once", "DONE", 3, 1),
		Entry("a write in doubt waits for a person", "restock:order:lost_reply:once", "HUMAN_APPROVAL at step order", 2, 1),
		Entry("and one that was never sent fails", "restock:order:refused:once", "FAILED at step order (unreachable", 2, 0),
	)

	It("never time a healthy step out, however short its timeout", func() {
		edit(stockFile, "safe_retry", "safe_retry, timeout_seconds: 0.001")
		Expect(runDrills(withFault("latency"), withSkill("get_stock")).Results).To(HaveEach(And(HaveField("Ending", "DONE"), HaveField("Ledger.Requests", 2))))
	})

	It("hit one member of a group alone, and keep to the group's timeout", func() {
		write(restockFile, `name: restock
steps:
  - id: both
    timeout_seconds: 40
    join: {on_conflict: first}
    parallel:
      - {id: tea, skill: get_stock, inputs: {item: tea}}
      - {id: rice, skill: get_stock, inputs: {item: rice}}`)
		got := runDrills(withFault("refused"), withFault("timeout"), withSkill("restock"))
		Expect(got).To(haveVerdict(gate.Pass))
		Expect(got.drill("restock:tea:refused:persistent")).To(And(HaveField("Ending", "DONE, degraded"), HaveField("Ledger.Requests", 3+1)))
		Expect(got.drill("restock:tea:timeout:persistent")).To(And(HaveField("Ending", "DONE, degraded"), HaveField("Ledger.Requests", 2+1)))
	})

	It("give a program's own error, unless the workflow has a sensitive field", func() {
		setExecutor(stockFile, "  command: [sh, -c, 'echo out of tea >&2; exit 1']")
		Expect(runDrills(withFault("crash")).Undrilled).To(ContainElement(HaveField("Why", contain("out of tea"))))
		edit(stockFile, "item: {type: string", "item: {sensitive: true, type: string")
		Expect(runDrills(withFault("crash")).Undrilled).To(ContainElement(HaveField("Why", contain("withheld"))))
	})

	It("say why a skill with no scope is taken for a write", func() {
		const id = "restock:stock:lost_reply:once"
		edit(stockFile, "auth: {scope: read_only}\n", "")
		Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(contain("fail at_most_once", "add auth: {scope: read_only}")))
	})

	It("pass a write that is marked safe_retry, when its backend honours keys", func() {
		const id = "restock:order:lost_reply:once"
		edit(orderFile, "no_auto_retry", "safe_retry")
		write("stubs.yaml", "routes: [{skill: place_order, idempotency_key: honoured, replies: [{json: {id: a}}]}]")
		got := runDrills(withFault("lost_reply"))
		Expect(got).To(haveVerdict(gate.Pass))
		Expect(got.drill(id)).To(And(HaveField("Ending", "DONE"), HaveField("Ledger.Requests", 3), HaveField("Ledger.Landed", 1)))
	})

	Context("with a schema that is too loose", func() {
		const id = "restock:stock:wrong_value:once"
		BeforeEach(func() { edit(stockFile, ", minimum: 0", "") })

		It("fail when a wrong value reaches a write, and name the field's line", func() {
			got := runDrills(withFault("wrong_value"))
			Expect(got).To(haveVerdict(gate.Fail))
			Expect(got.findings(id)).To(ConsistOf(contain("fail bad_data "+stockFile+":9", "wrong_value in count", "what step order wrote", "minimum: 0")))
		})

		It("fail even if the write's stub has no reply for that value", func() {
			write("stubs.yaml", "routes: [{skill: place_order, replies: [{when: body.count >= 0, json: {id: a}}]}]")
			Expect(runDrills(withFault("wrong_value")).statuses()).To(HaveKeyWithValue(id, gate.Fail))
		})

		It("fail when it reaches the write of any one scenario", func() {
			edit(restockFile, "  - {id: order,", `  - {id: usual, when: "input.item == 'rice'", skill: place_order, inputs: {count: 5}}
  - {id: order, when: "input.item == 'tea'",`)
			write("cases.yaml", "workflow: restock\ncases: [{id: rice, input: {item: rice}}, {id: tea, input: {item: tea}}]")
			Expect(runDrills(withID(id)).drill(id)).To(And(HaveField("Status", gate.Fail), HaveField("Scenario", "the case restock:tea")))
		})

		It("fail when it reaches a prompt that a write follows", func() {
			write("skills/decide/manifest.yaml", `name: decide
description: Decides how many to order.
output_schema: {type: object, required: [count], properties: {count: {type: integer}}}
executor: {model: {prompt: "We have ${input.have}."}}`)
			edit(restockFile, `  - {id: order, skill: place_order, inputs: {count: "${stock.`, `  - {id: think, skill: decide, inputs: {have: "${stock.output.data.count}"}}
  - {id: order, skill: place_order, inputs: {count: "${think.`)
			Expect(runDrills(withFault("wrong_value")).findings(id)).To(ConsistOf(contain("fail bad_data", "the prompt of step think, after which step order wrote")))
		})

		It("only warn when it reaches the task's output", func() {
			edit(restockFile, `"${stock.output.data.count}"}}`, "5}}\noutput: {had: '${stock.output.data.count}'}")
			got := runDrills(withFault("wrong_value"))
			Expect(got).To(haveVerdict(gate.Pass))
			Expect(got.findings(id)).To(ConsistOf(contain("warn bad_data", "changed the task's output")))
		})

		It("pass when a later step's own schema stops it", func() {
			edit(orderFile, "{count: {type: integer}}", "{count: {type: integer, minimum: 0}}")
			Expect(runDrills(withFault("wrong_value")).statuses()).To(HaveEach(gate.Pass))
		})
	})

	It("fail a mapping or a loose schema that makes a success of a write's error", func() {
		const id = "restock:order:hidden_error:persistent"
		edit(orderFile, "/orders\",", "/orders\", reply: {id: sent},")
		Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(contain("fail declared_ending "+orderFile+":8", "error_when")))
		edit(orderFile, " reply: {id: sent},", "")
		edit(orderFile, "required: [id], ", "")
		Expect(runDrills(withID(id)).findings(id)).To(ContainElement(contain("fail declared_ending", "require a field")))
	})

	It("only warn where nothing says what a read's success is", func() {
		const id = "get_stock:get_stock:hidden_error:once"
		write(restockFile, "name: restock\nsteps: [{id: order, skill: place_order, inputs: {count: 5}}]")
		edit(stockFile, "  required: [count]\n", "")
		Expect(runDrills(withID(id)).findings(id)).To(ContainElement(HavePrefix("warn declared_ending")))
	})

	It("warn of a step that may be skipped, though the next cannot do without it", func() {
		const id = "restock:stock:reset:persistent"
		edit(restockFile, "skill: get_stock,", "skill: get_stock, on_failure: skip_and_notify,")
		Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(contain("warn declared_ending "+restockFile+":3", "placeholder")))
	})

	It("give the same faults and verdicts for the same seed, and others for another", func() {
		fired := func(seed uint64) map[string]string {
			seen := map[string]string{}
			got := runDrills(withFault("reset:probability=0.5"), withFault("server_error:probability=0.5,status=500"), withFault("malformed:probability=0.7"), withSeed(seed))
			for _, result := range got.Results {
				seen[result.ID] = fmt.Sprint(result.Ledger.Fired, result.Status)
			}
			return seen
		}
		first := fired(1)
		Expect(fired(1)).To(Equal(first))
		Expect([]map[string]string{fired(2), fired(3)}).To(ContainElement(Not(Equal(first))))
	})
})
