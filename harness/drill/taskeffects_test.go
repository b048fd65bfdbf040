package drill_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("Two steps that write", func() {
	const id = "restock:b:latency:once"
	const one, other = `inputs: {count: "${input.one}"}`, `inputs: {count: "${input.other}"}`
	steps := func(second string) {
		write(restockFile, "name: restock\ninput_schema: {properties: {one: {type: integer}, other: {type: integer}}}\nsteps:\n"+
			"  - {id: a, skill: place_order, "+one+"}\n  - {id: b, "+second+"}")
	}
	secondSkill := func(url string) {
		write("skills/second/manifest.yaml", strings.NewReplacer("place_order", "second", "${vars.STORE_URL}/orders", url).Replace(read(orderFile)))
	}
	BeforeEach(enterStore)

	It("fail when they send the same, even if the fault keeps the second from landing", func() {
		steps("skill: place_order, " + one)
		got := runDrills(withFault("latency"), withFault("reset"), withSkill("restock"))
		Expect(got.findings(id)).To(ConsistOf(contain("fail at_most_once "+restockFile+":5", "by steps a and b")))
		Expect(got.drill(id)).To(And(HaveField("Ledger.Landed", 2), HaveField("Ledger.Doubled", 1)))
		Expect(got.findings("restock:b:reset:once")).To(ConsistOf(contain("fail clean_run", "steps a and b both send POST /orders")))
	})

	DescribeTable("are judged by where they send it",
		func(url string, status gate.Status) {
			secondSkill(url)
			steps("skill: second, " + one)
			Expect(runDrills(withID(id)).drill(id).Status).To(Equal(status))
		},
		Entry("the same service", "${vars.STORE_URL}/orders", gate.Fail),
		Entry("another service with the same path", "${vars.OTHER_URL}/orders", gate.Pass),
	)

	It("fail when one only adds the task's time", func() {
		secondSkill("${vars.STORE_URL}/orders")
		edit("skills/second/manifest.yaml", "count: {", "at: {type: string}, count: {")
		steps(`skill: second, inputs: {count: "${input.one}", at: "${task.now}"}`)
		Expect(runDrills(withID(id)).findings(id)).To(ConsistOf(contain("fail at_most_once", "by steps a and b")))
	})

	It("only warn of inputs that are equal by sampling, until a case settles it", func() {
		steps("skill: place_order, " + other)
		Expect(runDrills(withID(id)).drill(id)).To(And(HaveField("Status", gate.Warn), HaveField("Ledger.Doubled", 0)))
		for input, status := range map[string]gate.Status{"{one: 1, other: 2}": gate.Pass, "{one: 2, other: 2}": gate.Fail} {
			write("cases.yaml", "workflow: restock\ncases: [{id: two, input: "+input+"}]")
			Expect(runDrills(withID(id)).drill(id).Status).To(Equal(status))
		}
	})

	DescribeTable("are tried together though each has a condition of its own",
		func(second string, status gate.Status) {
			write(restockFile, "name: restock\ninput_schema: {properties: {one: {type: integer}, other: {type: integer}}}\n"+
				"steps:\n  - {id: a, when: input.one > 100, skill: place_order, "+one+"}\n"+
				"  - {id: b, skill: place_order, "+second+"}")
			write("cases.yaml", "workflow: restock\ncases: [{input: {one: 200, other: 1}}, {input: {one: 5, other: 7}}]")
			Expect(runDrills(withID(id)).drill(id).Status).To(Equal(status))
		},
		Entry("and fail if both can hold", "when: input.other == 7, "+one, gate.Fail),
		Entry("but pass if they exclude each other", "when: input.other == 7 && input.one <= 100, "+one, gate.Pass),
		Entry("or send different things", "when: input.other == 7, "+other, gate.Pass),
	)

	It("pass with one key of their own that the backend honours", func() {
		edit(orderFile, "headers: {", `headers: {Idempotency-Key: "order-${input.count}", `)
		write("stubs.yaml", "routes: [{skill: place_order, idempotency_key: honoured, replies: [{json: {id: a}}]}]")
		steps("skill: place_order, " + one)
		Expect(runDrills(withID(id)).drill(id)).To(And(HaveField("Status", gate.Pass), HaveField("Ledger.Landed", 1)))
	})
})
