package main

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/advice"
)

var _ = Describe("upgrade requests", func() {
	var w *workspace
	requests := func(flags ...string) []advice.Request {
		GinkgoHelper()
		var listed struct{ Upgrades []advice.Request }
		shown := w.skilldrill(append([]string{"upgrades", "--format", "json"}, flags...)...)
		Expect(shown).To(exitWith(exitPass))
		Expect(json.Unmarshal([]byte(shown.Stdout), &listed)).To(Succeed())
		return listed.Upgrades
	}
	request := func(skill string, pattern advice.Pattern, words string) types.GomegaMatcher {
		return And(HaveField("Skill", skill), HaveField("Pattern", pattern), HaveField("Summary", ContainSubstring(words)), HaveField("Try", Not(BeEmpty())))
	}
	addCases := func(expect string, inputs ...string) {
		var text strings.Builder
		for _, input := range inputs {
			fmt.Fprintf(&text, "- {input: %q, expect: %s}\n", input, expect)
		}
		write("golden/more.yaml", text.String())
	}

	Describe("from routing", func() {
		BeforeEach(func() { w = newShop() })

		It("name the look-alike, the owner and the line, in every report, and edit nothing", func() {
			edit("skills.yaml", "name: refunds,", "name: refunds, author: Ann,")
			before := read("skills.yaml")
			w.run(serve(perfectBut(calling("invoices"), "refunds")))
			Expect(w.skilldrill("report").Stdout).To(contain("1 upgrade request, for refunds"))
			Expect(requests()).To(ConsistOf(And(request("refunds", advice.LookAlike, "4 of its 4 requests went to invoices"),
				HaveField("Owner", "Ann"), HaveField("Source.Line", 3), HaveField("Evidence", HaveLen(3)))))
			for _, args := range [][]string{{"upgrades"}, {"upgrades", "--format", "markdown"}, {"report", "-v"}, {"report", "--format", "markdown"}, {"report", "--format", "json"}} {
				Expect(w.skilldrill(args...).Stdout).To(contain("went to invoices", "Ann", "sets it apart"))
			}
			Expect(requests("--skill", "shipping")).To(BeEmpty())
			Expect(w.skilldrill("upgrades", "--skill", "refund")).To(beRefused(`did you mean "refunds"`))
			Expect(read("skills.yaml")).To(Equal(before))
		})

		It("name the word that ignored requests share, and the author of a SKILL.md", func() {
			write("skills/returns/SKILL.md", "---\nname: returns\ndescription: Takes parcels back.\nmetadata: {author: Bo}\n---\n")
			addCases("returns", "a chargeback for this parcel", "start the parcel chargeback", "chargebacks on my parcel")
			w.run(serve(perfectBut(modelstub.Reply{Text: "No."}, "a ", "start", "charge")))
			Expect(requests()).To(ConsistOf(And(request("returns", advice.MissingWords, `say "chargeback`), HaveField("Owner", "Bo"), HaveField("Try", Not(ContainSubstring("parcel"))))))
		})

		It("name a script that the description lacks", func() {
			addCases("refunds", "我要退款", "请给我退款", "退款多久到账")
			w.skilldrill("run")
			Expect(requests()).To(ConsistOf(request("refunds", advice.MissingLanguage, "3 of its 3 requests in Han script")))
		})

		It("name the word of the description behind false triggers", func() {
			addCases("no_skill", "why is money green", "why save money", "why print money")
			w.run(serve(perfectBut(calling("refunds"), "why")))
			Expect(requests()).To(ConsistOf(request("refunds", advice.FalseTriggers, `3 of them say "money"`)))
		})

		It("report malformed calls that gather on one skill", func() {
			w.run(serve(perfectBut(calling("refund_tool"), "refunds")))
			Expect(requests()).To(ConsistOf(And(request("refunds", advice.MalformedCalls, "4 of its 4"), HaveField("Evidence", ContainElement(HaveField("Detail", ContainSubstring("refund_tool")))))))
		})

		DescribeTable("are not made of", func(model modelstub.Model) {
			w.run(serve(model))
			Expect(requests()).To(BeEmpty())
			Expect(w.skilldrill("upgrades").Stdout).To(contain("No upgrade requests"))
		},
			Entry("errors", perfectBut(failing(400, "rejected"), "refunds")),
			Entry("two misses", perfectBut(calling("invoices"), "refunds 1", "refunds 2", "shipping 1")),
			Entry("a model that is malformed everywhere", always(calling("nonsense"))),
			Entry("misses that share no new word", perfectBut(modelstub.Reply{Text: "No."}, "refunds")),
		)

		It("are not made of a few misses among many cases", func() {
			writeCases(9, "refunds")
			var inputs []string
			for i := range 30 {
				inputs = append(inputs, fmt.Sprint("refunds again ", i))
			}
			addCases("refunds", inputs...)
			w.run(serve(perfectBut(calling("invoices"), "refunds 1", "refunds 2", "refunds 3")))
			Expect(requests()).To(BeEmpty())
		})
	})

	DescribeTable("from skill and workflow cases", func(declared, cases string, want types.GomegaMatcher) {
		w = newWorkspace()
		write("skills/halve/manifest.yaml", "name: halve\ndescription: Halves.\nexecutor: {transform: {half: '${input.n}'}}\n"+declared)
		write("workflows/flow.yaml", "{name: flow, steps: [{id: a, skill: halve, inputs: {n: '${input.n}'}}]}")
		write("golden/tasks.yaml", cases)
		Expect(w.skilldrill("run")).To(exitWith(1))
		Expect(requests()).To(want)
	},
		Entry("name a rule", "validation_rules: {business: [output.half > 0]}",
			"[{skill: halve, input: {n: -1}, expect: {state: DONE}}, {workflow: flow, input: {n: -2}, expect: {state: DONE}}, {skill: halve, input: {n: 2}, expect: {state: DONE}}]",
			ConsistOf(request("halve", advice.BusinessRule, "2 of the 3 cases that use it failed on the rule output.half > 0"))),
		Entry("name a field", "output_schema: {type: object, properties: {half: {type: integer}}}",
			"[{skill: halve, input: {n: a}, expect: {state: DONE}}, {workflow: flow, input: {n: true}, expect: {state: DONE}}]",
			ConsistOf(request("halve", advice.SchemaField, "the output field /half"))),
		Entry("send a bad reference to the workflow's owner", "",
			"[{workflow: flow, input: {a: 1}, expect: {state: DONE}}, {workflow: flow, input: {b: 1}, expect: {state: DONE}}]",
			ConsistOf(request("flow", advice.FailureKind, "bad_reference"))),
		Entry("leave out failures that the cases scripted", "",
			"{workflow: flow, stubs: {a: {error: crashed}}, cases: [{input: {n: 1}, expect: {state: DONE}}, {input: {n: 2}, expect: {state: DONE}}]}", BeEmpty()),
	)

	It("gather the drills that ask for one change, unless they are waived", func() {
		w = newStore()
		edit(orderFile, "no_auto_retry", "safe_retry")
		w.skilldrill("drill", "--skill", "place_order")
		Expect(requests()).To(ContainElement(And(request("place_order", advice.DrillFinding, "at_most_once"), HaveField("Source.Path", HaveSuffix("manifest.yaml")))))
		write("skilldrill.yaml", "drills: {waive: [{step: order, reason: Cancelled nightly.}]}")
		w.skilldrill("drill", "--skill", "place_order")
		Expect(requests()).NotTo(ContainElement(HaveField("Summary", ContainSubstring("at_most_once"))))
	})
})
