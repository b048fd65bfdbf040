package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("The scenarios of drills", func() {
	var w *workspace
	BeforeEach(func() { w = newStore() })

	Context("with a write that no input reaches", func() {
		BeforeEach(func() { edit(restockFile, "{id: order,", "{id: order, when: \"size(input.item) < 0\",") })

		It("name it, with what to add", func() {
			got := w.drill("--fault", "reset")
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.report().Reason).To(ContainSubstring("1 step not drilled"))
			Expect(got.drills().Undrilled).To(ConsistOf(And(HaveField("Step", "order"), HaveField("Why", ContainSubstring("add a case of restock")))))
		})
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
