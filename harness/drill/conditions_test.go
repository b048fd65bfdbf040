package drill_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("A write behind a condition", func() {
	const (
		stock = "  - {id: stock, skill: get_stock, inputs: {item: tea}, on_failure: skip_and_notify, placeholder: {count: 0}}\n"
		order = "id: order, skill: place_order, inputs: {count: 5}"
	)
	setSteps := func(steps string) {
		write(restockFile, `name: restock
input_schema:
  type: object
  required: [item]
  properties:
    item: {type: string}
    speed: {enum: [slow, usual, fast]}
    budget: {type: number, minimum: 0}
    rush: {type: boolean}
    tags: {type: array, items: {type: string}}
    lines: {type: array, items: {type: object, properties: {price: {type: integer}}}}
steps:
`+steps)
	}
	when := func(condition string) string { return stock + "  - {" + order + ", when: \"" + condition + "\"}\n" }
	expectDrilled := func() {
		GinkgoHelper()
		got := runDrills(withFault("reset"))
		Expect(got.Undrilled).To(BeEmpty())
		Expect(got.Results).To(ContainElement(And(HaveField("Step", HaveSuffix("order")), HaveField("Scenario", ContainSubstring("varied to reach")))))
	}
	BeforeEach(enterStore)

	DescribeTable("is reached with generated inputs and replies",
		func(condition string) {
			setSteps(when(condition))
			expectDrilled()
		},
		func(condition string) string { return condition },
		Entry(nil, "stock.output.data.note == 'low'"),
		Entry(nil, "stock.output.data.count > 100 && stock.output.data.count < 102"),
		Entry(nil, "stock.output.data.count > input.budget + 0.5 && input.budget >= 500"),
		Entry(nil, "input.item in ['rice', 'oil'] || input.budget < 0"),
		Entry(nil, "input.speed != 'slow' && input.speed != 'usual'"),
		Entry(nil, "!has(input.budget) && !has(stock.output.data.note)"),
		Entry(nil, "'vip' in input.tags"),
		Entry(nil, "size(input.tags) > 3 && size(input.item) == 12"),
		Entry(nil, "input.lines.exists(line, line.price > 900)"),
		Entry(nil, "user_input.contains('urgent')"),
		Entry(nil, "stock.output.status == 'error'"),
		Entry(nil, "stock.output.status == 'error' && stock.output.error.kind == 'timeout'"),
		Entry(nil, "input.item == 'oil' && input.speed == 'fast' && input.budget > 70 && !input.rush && 'vip' in input.tags && stock.output.data.count == 33 && stock.output.data.note == 'low'"),
	)

	DescribeTable("is reached",
		func(steps string) {
			write("workflows/inner.yaml", "name: inner\nsteps: [{"+order+", when: input.left == 77}]")
			setSteps(steps)
			expectDrilled()
		},
		Entry("in the last arm of a branch", stock+"  - {id: pick, branches: [{when: stock.output.data.count < 50, steps: []}, {steps: [{"+order+"}]}]}"),
		Entry("behind a step that has a condition itself", `  - {id: stock, skill: get_stock, inputs: {item: tea}, when: "input.item == 'oil'"}
  - {`+order+`, when: "stock.output.status == 'success' && stock.output.data.count == 9"}`),
		Entry("behind a group", "  - {id: all, parallel: [{id: stock, skill: get_stock, inputs: {item: tea}}]}\n  - {"+order+", when: all.output.data.count == 9}"),
		Entry("within another workflow", stock+"  - {id: sub, skill: inner, inputs: {left: '${stock.output.data.count}'}}"),
	)

	It("is reached though the declared stub says otherwise, and bad data is followed into it", func() {
		write("stubs.yaml", "routes: [{skill: get_stock, replies: [{json: {count: 1, note: fine}}]}]")
		edit(stockFile, ", minimum: 0", "")
		edit(restockFile, "{id: order,", "{id: order, when: \"stock.output.data.note == 'low'\",")
		Expect(runDrills(withFault("wrong_value")).findings("restock:stock:wrong_value:once")).To(ConsistOf(HavePrefix("fail bad_data")))
	})

	It("makes the drills inconclusive if nothing valid reaches it, though not those of another skill", func() {
		setSteps(when("stock.output.data.count < 0"))
		write("skilldrill.yaml", "drills: {waive: [{step: order, reason: This is about failures.}]}")
		got := runDrills(withFault("reset"))
		Expect(got).To(haveVerdict(gate.Inconclusive))
		Expect(got.findings("restock:order:clean_run")).To(ConsistOf(contain("no run reaches it", "add a case of restock")))
		Expect(runDrills(withFault("reset"), withSkill("get_stock"))).To(haveVerdict(gate.Pass))
	})
})

var _ = DescribeTable("A write behind a variable is drilled",
	func(settings string) {
		enterStore()
		write("skilldrill.yaml", settings)
		write(restockFile, `{name: restock, steps: [
  {id: order, skill: place_order, when: "vars.MODE == 'live'", inputs: {count: 1}}]}`)
		Expect(runDrills(withFault("reset")).drill("restock:order:reset:once").Status).To(Equal(gate.Pass))
	},
	Entry("that has another value", "environments: {local: {MODE: test}}"),
	Entry("that is not set", "{}"),
)
