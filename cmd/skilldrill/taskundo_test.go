package main

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/task"
)

var _ = Describe("A task with a loop and undos", func() {
	var t *till
	BeforeEach(func() {
		t = newTill()
		writeHTTPSkill("hold", "write", "side_effects: [holds stock]")
		writeHTTPSkill("pay", "write", "side_effects: [moves money]")
		writeHTTPSkill("ship", "production", "side_effects: [sends goods]")
		write("workflows/refund.yaml", `name: refund
steps:
  - {id: hold, skill: hold, undo: {skill: pay, inputs: {back: '${hold.output.data.amount}'}}}
  - {id: ship, for_each: [a, b], skill: ship, inputs: {sku: '${item}'}}
`)
	})
	endings := []TableEntry{Entry(nil, "deny", task.Rejected), Entry(nil, "cancel", task.Cancelled)}

	DescribeTable("is undone once by", func(verb string, state task.StateName) {
		t.refund("a")
		Expect(t.must("task", verb, "a").Stdout).To(And(HavePrefix(string(state)), contain("undone: hold")))
		t.task("resume", "a")
		Expect(t.sent(`"back":12.5`)).To(Equal(1))
		Expect(t.sent("sku")).To(BeZero())
	}, endings)

	DescribeTable("exits 3 while an undo needs a person, after", func(verb string, state task.StateName) {
		t.payWith(status(http.StatusConflict))
		t.refund("a")
		Expect(t.task(verb, "a")).To(exitWith(exitNotMeasured))
		Expect(t.task("cancel", "a")).To(beRefused("cannot be cancelled"))
		Expect(t.must("task", "deny", "a").Stdout).To(And(HavePrefix(string(state)), contain("without undoing hold")))
	}, endings)

	It("has each item approved by the name of its loop", func() {
		Expect(t.refund("a", "--approve", "ship")).To(exitWith(exitPass))
		Expect(t.sent("sku")).To(Equal(2))
	})

	It("gives a case when it was denied while several items waited", func() {
		t.refund("a")
		t.must("task", "deny", "a")
		Expect(t.must("task", "case", "a").Stdout).To(contain("ship[0]"))
	})

	It("refuses a late answer, is undone, and gives a case", func() {
		edit("workflows/refund.yaml", "  - {id: ship",
			"  - {id: ok, approval: Sure, expires_seconds: 0.000001}\n  - {id: ship")
		t.refund("a")
		Expect(t.task("approve", "a")).To(beRefused("expired"))
		Expect(t.task("resume", "a").Stdout).To(contain("undone: hold"))
		Expect(t.must("task", "case", "a").Stdout).To(contain("- expire"))
		t.refund("b")
		Expect(t.task("resume", "--all").Stdout).To(contain("1 task", "REJECTED"))
		Expect(t.task("show", "b").Stdout).To(contain("undone: hold"))
	})
})
