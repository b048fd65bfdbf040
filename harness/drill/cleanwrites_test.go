package drill_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/drill"
	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("Writes that are wrong with no fault", func() {
	const (
		loop   = `{id: a, for_each: [1, 2], skill: put, inputs: {x: "${item}"}`
		ofLoop = "w:a:latency:once"
		ofUndo = "w:a_undo:latency:once"
		ofBoth = "w:b_undo:latency:once" // only its run has both undos
	)
	keyedBy := func(key string) {
		edit("skills/put/manifest.yaml", "{method: POST,", `{headers: {Idempotency-Key: "`+key+`"}, method: POST,`)
		edit("stubs.yaml", "{skill: put,", "{skill: put, idempotency_key: honoured,")
	}
	undoElsewhere := func() { edit("skills/retried_put/manifest.yaml", "/x", "/cancel") }
	findings := func(id string) []string { return runDrills(withID(id)).findings(id) }
	BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })

	It("include an undo that sends its write again, through any skill", func() {
		writeShapedProject([]string{`{id: a, skill: put, inputs: {x: 1}, undo: {skill: put, inputs: {x: 1}}}`})
		Expect(findings(ofUndo)).To(ConsistOf(contain("fail at_most_once", "the undo sends the same request")))
		edit("workflows/w.yaml", "undo: {skill: put", "undo: {skill: retried_put")
		Expect(findings(ofUndo)).To(ConsistOf(contain("fail at_most_once", "the undo sends the same request")))
	})

	DescribeTable("do not include an undo that sends the same body", func(old, changed string) {
		writeShapedProject([]string{`{id: a, skill: put, inputs: {x: 1}, undo: {skill: retried_put, inputs: {x: 1}}}`})
		edit("skills/retried_put/manifest.yaml", old, changed)
		Expect(findings(ofUndo)).To(BeEmpty())
	},
		Entry("to another path", "/x", "/y"),
		Entry("to another service", "shop.", "bank."),
		Entry("by another method", "POST", "DELETE"),
		Entry("with another operation in a header", "{method:", "{headers: {X-Amz-Target: Shop.Cancel}, method:"),
	)

	It("include the items of a loop that share a key", func() {
		writeShapedProject([]string{loop + "}"})
		keyedBy("order-7")
		Expect(findings(ofLoop)).To(ConsistOf(contain("fail clean_run", "one idempotency key")))
		edit("skills/put/manifest.yaml", "order-7", "order-7-${input.x}")
		Expect(findings(ofLoop)).To(BeEmpty())
	})

	It("include an undo that has the key of its write", func() {
		writeShapedProject([]string{`{id: a, skill: put, inputs: {x: 1}, undo: {skill: put, inputs: {x: -1}}}`})
		keyedBy("order-7")
		Expect(findings(ofUndo)).To(ConsistOf(contain("fail clean_run", "one idempotency key")))
	})

	DescribeTable("do not include those that are equal because a stub gives every write the same id",
		func(id string, steps ...string) {
			writeShapedProject(steps)
			undoElsewhere()
			Expect(findings(id)).To(HaveEach(contain("warn", "answer each write differently")))
			edit("stubs.yaml", "{skill: put, replies: [{json: {id: 1}}]}",
				`{skill: put, replies: [{json: {id: "${body.x}"}}]}`)
			Expect(runDrills(withID(id)).drill(id).Status).To(Equal(gate.Pass))
		},
		Entry("the undos of a loop", ofUndo,
			loop+`, undo: {skill: retried_put, inputs: {x: "${a.output.data.id}"}}}`),
		Entry("the undos of two steps", ofBoth,
			`{id: a, skill: put, inputs: {x: 1}, undo: {skill: retried_put, inputs: {x: "${a.output.data.id}"}}}`,
			`{id: b, skill: put, inputs: {x: 2}, undo: {skill: retried_put, inputs: {x: "${b.output.data.id}"}}}`),
		Entry("a loop over the results of another", "w:b:latency:once", loop+"}",
			`{id: b, for_each: "${a.output.data}", skill: put, inputs: {x: "${item.id}", by: b}}`),
	)

	It("fail no other step's drills, in whatever order the items land", func() {
		writeShapedProject([]string{
			`{id: look, skill: echo, inputs: {x: 1}}`,
			`{id: a, for_each: "${[1, 2, 3, 4].map(n, look.output.data)}", skill: put, inputs: {x: 1}}`,
		})
		got := runDrills(func(r *drill.Request) { r.Filter.IDs = []string{"w:look:*", "w:a:latency:once"} })
		for id := range got.statuses() {
			if id != ofLoop {
				Expect(got.findings(id)).NotTo(ContainElement(contain("at_most_once")), id)
			}
		}
		Expect(got.findings(ofLoop)).To(ContainElement(contain("fail at_most_once")))
	})

	It("include two undos that take back the same write", func() {
		const undo = `undo: {skill: retried_put, inputs: {x: "${a.output.data.id}"}}}`
		writeShapedProject([]string{
			`{id: a, skill: put, inputs: {x: 1}, ` + undo, `{id: b, skill: put, inputs: {x: 2}, ` + undo,
		})
		undoElsewhere()
		Expect(findings(ofBoth)).To(ConsistOf(contain("fail at_most_once")))
	})
})

var _ = Describe("A write after a skipped one", func() {
	const guarded = `{id: last, when: "a.output.status == 'success'", skill: put, inputs: {by: last}}`
	BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })

	It("passes once it asks for the status of the loop, as the finding advises", func() {
		const id = "w:a:expired_credentials:once"
		writeShapedProject([]string{
			`{id: a, for_each: [1, 2], skill: put, inputs: {x: "${item}"}, on_failure: skip_and_notify}`, guarded,
		})
		Expect(runDrills(withID(id)).findings(id)).To(BeEmpty())
	})

	DescribeTable("fails though only another input leads to it", func(id, first string) {
		writeShapedProject([]string{
			first, `{id: rare, when: "has(input.vip)", skill: put, inputs: {by: rare}}`,
		})
		Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(contain("fail false_success", "step rare wrote")))
	},
		Entry("after a step", "w:a:expired_credentials:once",
			`{id: a, skill: put, inputs: {x: 1}, on_failure: skip_and_notify}`),
		Entry("after a loop", "w:a:expired_credentials:once",
			`{id: a, for_each: [1, 2], skill: put, inputs: {x: "${item}"}, on_failure: skip_and_notify}`),
		Entry("after another workflow", "w:a.s1:expired_credentials:once",
			`{id: a, skill: pair, inputs: {x: 1, by: w}, on_failure: skip_and_notify}`),
	)

	It("is not told to read a status within another workflow", func() {
		const id = "w:a.s1:expired_credentials:once"
		writeShapedProject([]string{`{id: a, skill: pair, inputs: {x: 1, by: w}}`, guarded})
		edit("workflows/pair.yaml", "{id: s1,", "{id: s1, on_failure: skip_and_notify,")
		Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(contain("step a succeeds without its step s1")))
	})
})

var _ = It("Drills of one workflow do not list the steps that another never reaches", func() {
	GinkgoT().Chdir(GinkgoT().TempDir())
	writeShapedProject([]string{`{id: a, when: "false", skill: get}`, `{id: b, skill: echo, inputs: {x: 1}}`})
	Expect(runDrills(withSkill("pair"), withFault("reset")).Undrilled).To(BeEmpty())
	Expect(runDrills(withSkill("w"), withFault("reset")).Undrilled).To(ConsistOf(HaveField("Step", "a")))
})
