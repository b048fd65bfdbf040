package main

import (
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/record"
)

var _ = Describe("Saving a baseline", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() { w, e = newShop(), serve(patchy) })

	It("writes the same bytes for the same result, wherever the cases lie and however it is saved", func() {
		e.become(func(request modelstub.Request) modelstub.Reply {
			reply := patchy(request)
			reply.Served = "replica-" + request.Input[len(request.Input)-1:]
			return reply
		})
		w.run(e, "--model", "builtin", "--repeat", "2", "--accept", "--save-baseline", "first.json")
		Expect(os.Rename("golden/refunds.yaml", "golden/a.yaml")).To(Succeed())
		w.run(e, "--model", "builtin", "--repeat", "2", "--accept", "--save-baseline", "again.json")
		w.skilldrill("report", "--accept", "--save-baseline", "from-record.json")
		w.skilldrill("report", "first.json", "--accept", "--save-baseline", "from-itself.json")
		Expect([]string{read("again.json"), read("from-record.json"), read("from-itself.json")}).To(HaveEach(read("first.json")))
	})

	It("changes one line for one flipped case, and accepts a run below the thresholds", func() {
		e.become(perfectBut(calling("shipping"), "refunds"))
		Expect(w.run(e, "--accept", "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		before := strings.Split(read("baseline.json"), "\n")
		e.become(perfectBut(calling("shipping"), "refunds", "invoices 2"))
		w.run(e, "--accept", "--save-baseline", "baseline.json")
		changed := slices.DeleteFunc(strings.Split(read("baseline.json"), "\n"), func(line string) bool { return slices.Contains(before, line) })
		Expect(changed).To(ConsistOf(ContainSubstring("invoices-2")))
	})

	DescribeTable("refuses an unfit run",
		func(model modelstub.Model, code int, why string, flags ...string) {
			got := w.run(serve(model), append(flags, "--save-baseline", "baseline.json")...)
			Expect(got).To(And(exitWith(code), HaveField("Stderr", ContainSubstring(why))))
			Expect("baseline.json").NotTo(BeAnExistingFile())
		},
		Entry("a filtered one", modelstub.Model(perfect), exitBadInput, "partial", "--skill", "refunds"),
		Entry("a shard", modelstub.Model(perfect), exitBadInput, "partial", "--shard", "1/2"),
		Entry("an unfinished one", modelstub.Model(perfect), exitNotMeasured, "unfinished", "--max-calls", "3"),
		Entry("one with too many errors", perfectBut(failing(400, "rejected"), "refunds 1"), exitNotMeasured, "are errors"),
	)

	It("overwrites nothing but a baseline, even one in a merge conflict", func() {
		w.skilldrill("run", "--save-baseline", "baseline.json")
		w.skilldrill("run", "--baseline", "baseline.json", "--out", "out")
		write("quiz.json", `{"answers": [42]}`)
		for _, path := range []string{"skills.yaml", "quiz.json", "out/record.jsonl", "out"} {
			Expect(w.skilldrill("run", "--save-baseline", path)).To(beRefused("is not a baseline"))
		}
		edit("baseline.json", `"cases":[`, "\"cases\":[\n<<<<<<< HEAD")
		write("skilldrill.yaml", "baseline: baseline.json")
		Expect(w.skilldrill("run")).To(beRefused("baseline.json:"))
		Expect(w.skilldrill("run", "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
	})

	It("reads it back under a record's extension", func() {
		w.skilldrill("run", "--save-baseline", "baseline.jsonl")
		Expect(w.skilldrill("run", "--baseline", "baseline.jsonl")).To(exitWith(exitPass))
	})
})

var _ = Describe("A run against a baseline", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() {
		w, e = newShop(), serve(perfect)
		writeCases(10, "invoices", "refunds", "shipping", "no_skill")
		write("skilldrill.yaml", "baseline: baseline.json\n")
		Expect(w.run(e, "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		e.become(perfect)
	})
	broken := perfectBut(modelstub.Reply{Calls: []string{"shipping"}, Served: "stub-2"}, "refunds")

	It("passes for one call a case when nothing changed, and says what drop it could have seen", func() {
		got := w.run(e, "--format", "table")
		Expect(got).To(exitWith(exitPass))
		Expect(got.Stdout).To(contain("40 paired cases", "30 paired positives can show a drop of about"))
		Expect(e.asked()).To(HaveLen(40))
	})

	It("fails a regression, and says who takes the requests and what changed", func() {
		e.become(broken)
		edit("skills.yaml", "Tracks parcels", "Tracks money and parcels")
		write("prompt.md", "Be brief.")
		write("skilldrill.yaml", "{baseline: baseline.json, system_prompt: prompt.md, models: {'openai:stub': {settings: {temperature: 1}}}}")
		got := w.run(e, "--format", "table")
		Expect(got).To(exitWith(exitFail))
		Expect(got.Stdout).To(contain("FAIL refunds: accuracy regression", "now taken by shipping (10)", "{+money and+}",
			"served model: stub -> stub, stub-2", "system prompt: {+Be brief.+}", "setting temperature: unset -> 1"))
	})

	It("fails a rise in false triggers", func() {
		e.become(perfectBut(calling("shipping"), "no_skill"))
		Expect(w.run(e).failed()).To(ContainElement("false triggers regression"))
	})

	It("spends confirmation trials on suspects, keeps them out of the rates, and stores the verdict", func() {
		e.become(perfectBut(calling("shipping"), "refunds 2", "refunds 3", "refunds 4", "refunds 5"))
		got := w.run(e)
		Expect(got).To(exitWith(exitFail))
		Expect(got.model()).To(And(HaveField("Trials", 40), HaveField("Accuracy", count(26, 30)), HaveField("ExtraTrials", len(e.asked())-40)))
		Expect(latestRecord().Trials[40:]).To(HaveEach(And(HaveField("Purpose", record.ForConfirmation), HaveField("Case", Not(HavePrefix("no_skill"))))))
		Expect(w.skilldrill("report", "--format", "json")).To(Equal(got))
	})

	It("does not pass a suspect whose confirmation was capped", func() {
		e.become(perfectBut(calling("shipping"), "refunds 2", "refunds 3", "refunds 4", "refunds 5"))
		Expect(w.run(e, "--max-calls", "41")).To(exitWith(exitNotMeasured))
		Expect(w.run(e, "--resume")).To(exitWith(exitFail))
	})

	It("excuses an accepted shortfall, but not from a threshold that the user sets later", func() {
		e.become(broken)
		w.run(e, "--accept", "--save-baseline", "baseline.json")
		Expect(w.run(e)).To(exitWith(exitPass))
		Expect(w.run(e, "--min-accuracy", "8/10").failed()).To(ConsistOf("accuracy"))
		Expect(w.run(e, "--baseline", "none")).To(exitWith(exitFail))
	})

	It("lists added, removed and relabelled cases, and does not pair them", func() {
		edit("golden/refunds.yaml", "id: refunds-1,", "id: renamed,")
		edit("golden/refunds.yaml", "refunds 2, expect: refunds", "refunds 2, expect: shipping")
		c := w.run(e).report().Comparison
		Expect([][]string{c.Added, c.Removed, c.Relabelled}).To(Equal([][]string{{"renamed"}, {"refunds-1"}, {"refunds-2"}}))
		Expect(c.Models[0].Paired).To(Equal(38))
	})

	It("is refused when no case or no model pairs", func() {
		write("other.yaml", "- {input: refunds anew, expect: refunds}")
		Expect(w.run(e, "--cases", "other.yaml")).To(beRefused("no case pairs"))
		Expect(w.skilldrill("run")).To(beRefused("builtin pairs only with itself"))
		Expect(e.asked()).To(BeEmpty())
	})

	It("pairs two models of different names, as an upgrade check", func() {
		got := w.skilldrill("run", "--model", "openai:next", "--base-url", serve(broken).url, "--format", "json")
		Expect(got).To(exitWith(exitFail))
		Expect(got.report().Comparison.Models).To(ConsistOf(And(HaveField("BaselineName", "openai:stub"), HaveField("Changes", ContainElement("model: stub -> next")))))
	})

	It("fails for a skill or a model that has gone, until the baseline is saved again", func() {
		w.run(e, "--model", "builtin", "--save-baseline", "baseline.json")
		edit("skills.yaml", "  - {name: shipping, description: Tracks parcels on their way.}\n", "")
		Expect(os.Remove("golden/shipping.yaml")).To(Succeed())
		Expect(w.run(e).failed()).To(ConsistOf("model gone", "shipping: gone"))
		Expect(w.run(e, "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		Expect(w.run(e)).To(exitWith(exitPass))
	})

	It("is what compare does with two baseline files, and no model", func() {
		w.run(serve(broken), "--baseline", "none", "--accept", "--save-baseline", "worse.json")
		Expect(w.skilldrill("compare", "baseline.json", "worse.json")).To(exitWith(exitFail))
		Expect(w.skilldrill("compare", "worse.json", "baseline.json")).To(exitWith(exitPass))
		Expect(w.skilldrill("compare", "worse.json", "worse.json")).To(exitWith(exitPass))
	})

	It("is never skipped by compare because a name is empty or wrong", func() {
		Expect(w.skilldrill("compare", "", "latest")).To(beRefused("empty"))
		Expect(w.skilldrill("compare", "baseline.json", "")).To(beRefused("empty"))
		Expect(w.skilldrill("compare", "skills.yaml", "latest")).To(beRefused("skills.yaml"))
	})
})
