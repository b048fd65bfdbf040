package main

import (
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("What agent cases take", func() {
	var w *workspace
	var e *endpoint
	gates := func(text string) { write("skilldrill.yaml", "gates: "+text) }
	lengthen := func() {
		edit("skills/refund/SKILL.md", "Always refund.", "Always refund."+strings.Repeat(" Really.", 400))
	}
	have := func(rule string, status gate.Status) OmegaMatcher {
		return ContainElement(And(HaveField("Rule", rule), HaveField("Status", status)))
	}
	BeforeEach(func() {
		w = newWorkspace()
		writeRefunds(8, "skill: refund, expect: {answer: Refunded}")
		var asked atomic.Int32
		e = serve(func(modelstub.Request) modelstub.Reply {
			return modelstub.Reply{Text: "Refunded" + strings.Repeat("!", int(asked.Add(1)*7%90))}
		})
	})

	It("is shown, and twice the tokens is a warning by default", func() {
		commitAll()
		lengthen()
		got := w.run(e, "--base", "HEAD")
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Gates).To(And(have("tokens_regression", gate.Warn), have("turns_regression", gate.Pass)))
		Expect(got.Stdout).NotTo(ContainSubstring("seconds_regression"))
		Expect(w.must("report", "--verbose").Stdout).To(contain("for each agent trial: tokens", "turns 1, seconds"))
	})

	It("fails a rise beyond max_rise, against a baseline that noise does not rewrite", func() {
		gates("{tokens: {max_rise: 20%}}")
		Expect(w.run(e, "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		saved := read("baseline.json")
		Expect(w.run(e, "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		Expect(read("baseline.json")).To(Equal(saved))
		lengthen()
		Expect(w.run(e, "--baseline", "baseline.json").report().Gates).To(have("tokens_regression", gate.Fail))
		Expect(w.run(e, "--save-baseline", "baseline.json", "--accept")).To(exitWith(exitPass))
		Expect(w.run(e, "--baseline", "baseline.json")).To(exitWith(exitPass))
	})

	It("is held to a ceiling", func() {
		gates("{tokens: {at_most: 10}, turns: {at_most: 1}}")
		Expect(w.run(e, "--kind", "agent").report().Gates).To(And(have("tokens", gate.Fail), have("turns", gate.Pass)))
	})

	It("fails a change that loosens its gates", func() {
		gates("{tokens: {max_rise: 20%}, turns: {at_most: 3}}")
		commitAll()
		gates("{turns: {at_most: 4}}")
		got := w.run(e, "--base", "HEAD")
		Expect(got).To(exitWith(exitFail))
		Expect(got.Stdout).To(contain("tokens.max_rise", "turns.at_most"))
	})

	DescribeTable("refuses a gate that cannot be held", func(text, words string) {
		gates(text)
		Expect(w.run(e)).To(beRefused(words))
	},
		Entry(nil, "{cost: {at_most: 1}}", "needs prices"),
		Entry(nil, "{tokens: {max_rise: 20}}", "write it as 20%"),
		Entry(nil, "{turns: {at_most: -1}}", "0 or more"),
	)
})
