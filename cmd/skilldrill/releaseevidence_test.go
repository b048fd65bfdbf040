package main

import (
	"net/http"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("Releasing on a language model's evidence", func() {
	var w *workspace
	var e *endpoint
	silent := modelstub.Reply{Text: "No."}
	BeforeEach(func() {
		w, e = newGreeter(), serve(perfect)
		onModel(e, "")
	})

	It("records the model and the figures, and warns once the model's settings change", func() {
		w.ship("greet")
		Expect(stagesOf("greet", "").Live.Evidence).To(And(HaveField("Run", latestRecord().ID), HaveField("Model", "hosted"), HaveField("ModelID", "stub"),
			HaveField("Routing", count(10, 10)), HaveField("FalseTriggers", count(0, 10)), HaveField("Cases", count(1, 1))))
		edit("skilldrill.yaml", "model: stub", "model: newer")
		Expect(w.must("skill", "status").Stdout).To(ContainSubstring("was measured on stub"))
	})

	DescribeTable("is refused, until the printed command is run, after",
		func(prepare func(), check, words string) {
			prepare()
			missing := w.promote("greet").missing()
			Expect(missing).To(lack(check, words))
			Expect(".releases").NotTo(BeADirectory())
			e.become(perfect)
			w.obey(missing)
			w.must("skill", "promote", "greet")
		},
		Entry("no run", func() {}, "run", "there is no run"),
		Entry("a run on another model", func() { w.must("run", "--model", "builtin") }, "run", "not made on the release model"),
		Entry("a filtered run", func() { w.must("run", "--skill", "greet") }, "run", "partial"),
		Entry("a shard", func() { w.skilldrill("run", "--shard", "1/2") }, "run", "partial"),
		Entry("a run that hit its cap", func() { w.skilldrill("run", "--max-calls", "5") }, "run", "partial"),
		Entry("a run narrowed by --cases", func() { w.must("run", "--cases", "golden") }, "run", "partial"),
		Entry("a run narrowed by --skills", func() {
			writeManifest("rival", "")
			w.must("run", "--skills", "skills/greet")
		}, "run", "other skills"),
		Entry("a run with fewer repeats than the project's", func() {
			onModel(e, "repeat: 3")
			w.must("run", "--repeat", "1")
		}, "run", "asks for 3"),
		Entry("a run with another system prompt", func() {
			write("hint.md", "Call greet.")
			w.must("run", "--system-prompt", "hint.md")
		}, "run", "system prompt"),
		Entry("a cached run", func() {
			onModel(e, "cache: replies")
			w.must("run")
			Expect(os.RemoveAll(".skilldrill")).To(Succeed())
			w.must("run")
		}, "run", "cached"),
		Entry("an inconclusive run", func() {
			e.become(perfectBut(failing(http.StatusBadRequest, "no"), "greet 2", "greet 3", "greet 4"))
			Expect(w.skilldrill("run")).To(exitWith(3))
		}, "run", "inconclusive"),
		Entry("eight days", func() {
			w.must("run")
			w.ticks.Add(8 * 24 * 3600)
		}, "run", "8.0 days old"),
		Entry("an edit to the manifest", func() {
			w.must("run")
			edit(greetManifest, "by: v", "by: w")
		}, "run", "edited since"),
		Entry("a new file in its folder", func() {
			w.must("run")
			write("skills/greet/notes.txt", "more")
		}, "run", "edited since"),
		Entry("an edit to a label", func() {
			w.must("run")
			edit("golden/no_skill.yaml", "expect: no_skill", "not: [greet]")
		}, "run", "its cases"),
		Entry("a pass that flags loosened", func() {
			e.become(perfectBut(calling("greet"), "weather 2", "weather 3", "weather 4"))
			w.must("run", "--max-false-trigger", "50%", "--min-accuracy", "10%")
		}, "false triggers", "3"),
		Entry("7 of 10", func() {
			e.become(perfectBut(silent, "greet 2", "greet 3", "greet 4"))
			w.skilldrill("run")
		}, "routing", "7"),
		Entry("a failure that follows a pass", func() {
			w.must("run")
			e.become(always(silent))
			w.skilldrill("run")
		}, "run", "failed"),
		Entry("too few trials", func() {
			writeCases(4, "greet")
			w.must("run")
		}, "routing", "needs 10 trials and has 4"),
	)

	Describe("of a second version", func() {
		BeforeEach(func() {
			writeCases(100, "greet")
			w.shipGreet("1.0.0")
			writeGreet("1.1.0")
		})

		It("is refused for a regression since the release, though every threshold is met", func() {
			e.become(perfectBut(silent, "greet 1"))
			w.must("run")
			missing := w.promote("greet").missing()
			Expect(missing).To(And(HaveLen(1), lack("regression", "default.baseline.json")))
			e.become(perfect)
			w.obey(missing)
			w.must("skill", "promote", "greet")
		})

		It("is refused with no baseline, until one is accepted", func() {
			Expect(os.Remove(".releases/default.baseline.json")).To(Succeed())
			w.must("run")
			missing := w.promote("greet").missing()
			Expect(missing).To(lack("regression", "no baseline"))
			w.obey(missing)
			w.must("skill", "promote", "greet")
		})
	})
})
