package drill_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("Drills of loops, undos and fail steps", func() {
	const (
		loop     = `{id: each, for_each: "${input.list}", skill: put, inputs: {x: "${item}"}`
		undo     = `, undo: {skill: put, inputs: {x: "${item}", by: back}}`
		later    = `{id: last, skill: put, inputs: {by: last}}`
		someList = "[1, 2, 3]"
	)
	drills := func(list string, steps ...string) report {
		GinkgoHelper()
		writeShapedProject(steps)
		write("cases.yaml", read("cases.yaml")+"\n- {workflow: w, input: {list: "+list+"}}")
		edit("cases.yaml", "- {workflow: w, input: {}}", "")
		return runDrills(withSkill("w"), withFault("lost_reply"), withFault("expired_credentials"), withFault("wrong_value"))
	}
	BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })

	It("pass when each item is written once and undone", func() {
		got := drills(someList, loop+undo+"}", later)
		Expect(got.Undrilled).To(BeEmpty())
		Expect(got.statuses()).To(And(HaveEach(gate.Pass), HaveKey("w:each:lost_reply:once")))
		Expect(got.drill("w:each_undo:lost_reply:once").Scenario).To(HaveSuffix("with last failing"))
	})

	DescribeTable("find that an item's write is doubled", func(list, step, words string) {
		Expect(drills(list, step).findings("w:each:lost_reply:once")).To(ContainElement(contain("fail", words)))
	},
		Entry("by a retry", someList, `{id: each, for_each: "${input.list}", skill: retried_put, inputs: {x: "${item}"}}`, "more than once"),
		Entry("by a list that repeats it", "[1, 2, 1]", loop+"}", "hold each item once"),
		Entry("by inputs that ignore the item, though the case has only one", "[1]",
			`{id: each, for_each: "${input.list}", skill: put, inputs: {x: 1}}`, "read ${item}"),
	)

	It("find what goes wrong only at a later item", func() {
		got := drills(someList, `{id: each, for_each: "${input.list}", skill: echo, inputs: {x: "${item}"}}`,
			`{id: last, skill: put, inputs: {x: "${each.output.data[2].id}"}}`)
		Expect(got.findings("w:each:wrong_value:once")).To(ContainElement(contain("bad_data", "step each[2]")))
	})

	It("let other items go on after one is skipped, but not a later write", func() {
		skipping := loop + ", limit: 1, on_failure: skip_and_notify}"
		Expect(drills(someList, skipping)).To(haveVerdict(gate.Pass))
		got := drills(someList, skipping, later)
		Expect(got.findings("w:each:expired_credentials:once")).To(ContainElement(contain("false_success", "step last")))
	})

	DescribeTable("find that an undo is doubled", func(steps ...string) {
		steps[0] = `{id: pay, skill: put, inputs: {x: 1}, undo: {skill: retried_put, inputs: {x: "${pay.output.data.id}"}}}`
		Expect(drills("[]", steps...).findings("w:pay_undo:lost_reply:once")).To(ContainElement(contain("fail at_most_once")))
	}, Entry("before a step that can fail", "", later), Entry("on the last step", ""))

	It("find damage that reaches only an undo", func() {
		got := drills("[]", `{id: look, skill: echo, inputs: {x: 1}}`,
			`{id: pay, skill: put, inputs: {x: 1}, undo: {skill: put, inputs: {by: "${look.output.data.id}!"}}}`, later)
		Expect(got.findings("w:look:wrong_value:once")).To(ContainElement(contain("bad_data", "step pay_undo wrote")))
	})

	It("make up a list of different items, and a way past a fail step, with no case", func() {
		writeShapedProject([]string{`{id: stop, when: "size(input.list) < 2", fail: Too few}`, loop + undo + "}"})
		write("cases.yaml", "- {workflow: pair, input: {x: 1, by: hand}}")
		edit("workflows/w.yaml", "steps:", "input_schema: {required: [list], properties: {list: {type: array, items: {type: string}}}}\nsteps:")
		got := runDrills(withSkill("w"), withFault("server_error"))
		Expect(got.statuses()).To(And(HaveEach(gate.Pass), HaveKey("w:each_undo:server_error:once")))
		Expect(got.drill("w:each:server_error:once").Ledger.Requests).To(BeNumerically(">", 1))
	})

	It("drill each item of a workflow in a loop, and its fallback", func() {
		got := drills(someList, `{id: each, for_each: "${input.list}", skill: pair, inputs: {x: "${item}", by: w}}`,
			`{id: more, for_each: [4, 5], skill: get, inputs: {x: "${item}"}, on_failure: {fallback: echo}}`)
		Expect(got.Undrilled).To(BeEmpty())
		Expect(got.statuses()).To(And(
			HaveKeyWithValue("w:each.s1:lost_reply:once", gate.Pass), HaveKeyWithValue("w:more_fallback:lost_reply:once", gate.Pass),
		))
	})
})
