package main

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Tiers beside other features", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() {
		w, e = newShop(), serve(perfect)
		edit("skills.yaml", "name: shipping,", "name: shipping, triggers: {patterns: ['^#[0-9]+$']},")
		write("skilldrill.yaml", "release: {model: plain, min_trials: 4}\nmodels:\n  plain: {model: stub, base_url: "+e.url+"}\n"+
			"  tiered: {model: stub, base_url: "+e.url+", tiers: {triggers: true}}\n")
	})

	It("hide a workflow in a case's own catalogue with a step that the catalogue lacks", func() {
		writeManifest("wipe", "routing: {visible_if: \"profile.role == 'admin'\"}\nexecutor: {transform: {done: true}}")
		write("workflows/tidy.yaml", "{name: tidy, description: Tidies up., steps: [{id: a, skill: wipe}]}")
		write("own.yaml", `
- {input: tidy up, skills: [tidy, refunds], profile: {role: guest}, expect: no_skill}
- {input: tidy up, skills: [tidy, refunds], profile: {role: admin}, expect: tidy}
- {input: wipe it, skills: [tidy, refunds], profile: {role: admin}, expect: no_skill}`)
		Expect(w.judge("--model", "plain", "--cases", "own.yaml").model().PassRate).To(count(3, 3))
	})

	It("match a skill's triggers in a case's own catalogue", func() {
		write("own.yaml", "[{input: '#12', skills: [shipping, refunds], expect: shipping}]")
		Expect(w.judge("--model", "tiered", "--cases", "own.yaml").model().Accuracy).To(count(1, 1))
		Expect(e.asked()).To(BeEmpty())
	})

	DescribeTable("list no skill as edited when only one side of a baseline has them",
		func(before, after string) {
			w.must("run", "--model", before, "--save-baseline", "baseline.json")
			Expect(w.judge("--model", after, "--baseline", "baseline.json").report().Comparison.Edits).To(BeEmpty())
		},
		Entry(nil, "plain", "tiered"),
		Entry(nil, "tiered", "plain"),
	)

	It("do not let an older pass outvote a run that had a tiered model beside the release model", func() {
		w.must("run", "--model", "plain")
		e.become(perfectBut(calling("shipping"), "refunds"))
		Expect(w.judge()).To(exitWith(exitFail))
		Expect(w.promote("refunds", "--dry-run").missing()).To(lack("routing", "0/4"))
		e.become(perfect)
		w.must("run")
		w.must("skill", "promote", "refunds")
	})

	It("are named as the reason that evidence is stale", func() {
		edit("skilldrill.yaml", "model: plain", "model: tiered")
		w.must("run")
		edit("skilldrill.yaml", "triggers: true", "triggers: true, priority: true")
		Expect(w.promote("refunds").missing()).To(lack("run", "the tiers of tiered have changed"))
	})

	It("run every case under --changed when an edit may crowd a list that only some users get", func() {
		// The whole list ends before aaa, with or without the edit; a guest's list does not hold aaa.
		write("skills.yaml", shopSkills+"  - {name: aaa, description: "+strings.Repeat("x", 300)+", routing: {visible_if: 'false'}}\n  - {name: bbb, description: Quux.}\n")
		edit("skilldrill.yaml", "tiers:", "listing_budget: 200, tiers:")
		commitAll()
		edit("skills.yaml", "Quux.", strings.Repeat("Quux", 30))
		Expect(w.judge("--model", "tiered", "--changed", "HEAD").report().Selection.Changed.Everything).To(ContainSubstring("listing budget"))
	})
})

var _ = Describe("A promotion that builtin's routing refuses", func() {
	It("points at the misses, and not at a rerun", func() {
		w := newGreeter()
		write("golden/hard.yaml", "[{input: ahoy, expect: greet}, {input: howdy, expect: greet}, {input: salut, expect: greet}]")
		Expect(w.judge()).To(exitWith(exitFail))
		missing := w.promote("greet").missing()
		Expect(missing).To(And(lack("run", "chooses the same every time"), lack("routing", "10/13"), HaveEach(HaveField("Command", HavePrefix("skilldrill report ")))))
		Expect(w.skilldrill(strings.Fields(missing[0].Command)[1:]...).Stdout).To(contain("ahoy", "howdy", "salut"))
	})
})
