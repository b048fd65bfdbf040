package main

import (
	"encoding/json"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/target"
)

var _ = Describe("Paying less", func() {
	const prices = "models: {'openai:stub': {prices: {input: 1000, output: 1000}}}"
	var w *workspace
	var e *endpoint
	BeforeEach(func() { w, e = newShop(), serve(patchy) })

	Describe("with a cache", func() {
		DescribeTable("replays a run offline with no key, and says how many replies were reused",
			func(api string) {
				w.env["MINE"] = "a-key-of-mine"
				write("skilldrill.yaml", "models: {'openai:stub': {api: "+api+"}}")
				live := w.run(e, "--cache", "replies", "--api-key-env", "MINE")
				delete(w.env, "MINE")
				replayed := w.run(e, "--cache", "replies", "--api-key-env", "MINE", "--offline")
				Expect(replayed.figures()).To(Equal(live.figures()))
				Expect(replayed.report().Notes).To(ContainElement(ContainSubstring("16 of 16 replies were reused")))
				Expect(e.asked()).To(HaveLen(16))
			},
			Entry(nil, "chat"),
			Entry(nil, "responses"),
		)

		It("takes a miss offline as an error", func() {
			w.run(e, "--cache", "replies")
			edit("skills.yaml", "Tracks", "Follows")
			got := w.run(e, "--cache", "replies", "--offline")
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.model().TopErrors[0].Name).To(ContainSubstring("no recorded reply"))
			Expect(e.asked()).To(HaveLen(16))
		})

		It("scores a recorded reply against today's labels", func() {
			e.become(perfect)
			w.run(e, "--cache", "replies")
			edit("golden/refunds.yaml", "expect: refunds", "expect: shipping")
			Expect(w.run(e, "--cache", "replies", "--offline").model().Accuracy).To(count(11, 12))
		})

		It("writes the same recording in whatever order the replies came", func() {
			w.run(e, "--cache", "replies/a", "--concurrency", "1")
			w.run(e, "--cache", "replies/b", "--concurrency", "16")
			files, _ := filepath.Glob("replies/*/*")
			Expect(files).To(HaveLen(2))
			Expect(read(files[0])).To(Equal(read(files[1])))
		})
	})

	Describe("with a cap", func() {
		BeforeEach(func() { e.become(perfect) })

		It("stops at the number of calls, over all models, and does not pass", func() {
			got := w.run(e, "--model", "openai:other", "--max-calls", "31")
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.report().Reason).To(ContainSubstring("the cap of 31 calls"))
			Expect(e.asked()).To(HaveLen(31))
		})

		It("finishes a run that needs exactly that many", func() {
			Expect(w.run(e, "--max-calls", "16")).To(exitWith(exitPass))
		})

		It("stops before the cost is passed, calls in flight included", func() {
			write("skilldrill.yaml", prices)
			got := w.run(e, "--max-cost", "1", "--concurrency", "16")
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(*got.model().Cost).To(And(BeNumerically(">", 0), BeNumerically("<=", 1)))
		})

		It("finishes a run that fits the cost, though the guesses for its calls do not", func() {
			// Each of 16 replies is guessed at 0.1, and costs 0.01 at most.
			write("skilldrill.yaml", "models: {'openai:stub': {prices: {input: 0, output: 1000}}}")
			Expect(w.run(e, "--max-cost", "0.45", "--concurrency", "16")).To(exitWith(exitPass))
		})
	})

	Describe("with --resume", func() {
		It("asks only for what a cap left out", func() {
			w.run(e, "--max-calls", "5")
			resumed := w.run(e, "--resume")
			Expect(e.asked()).To(HaveLen(16))
			Expect(resumed.figures()).To(Equal(w.run(e).figures()))
		})

		It("tries errored trials again", func() {
			e.become(perfectBut(failing(400, "rejected"), "no_skill 2"))
			Expect(w.run(e)).To(exitWith(exitNotMeasured))
			e.become(perfect)
			Expect(w.run(e, "--resume")).To(exitWith(exitPass))
			Expect(e.inputs()).To(ConsistOf("no_skill 2"))
		})

		It("makes the run that it finishes the latest", func() {
			e.become(perfect)
			w.run(e, "--max-calls", "5")
			w.skilldrill("run")
			resumed := w.run(e, "--resume")
			Expect(w.skilldrill("report", "--format", "json")).To(Equal(resumed))
			Expect(filepath.Glob(".skilldrill/runs/*")).To(HaveLen(2))
		})

		DescribeTable("refuses when the inputs changed",
			func(what, path, old, replacement string) {
				write("skilldrill.yaml", "repeat: 1\nmodels: {'openai:stub': {settings: {seed: 7}}}")
				w.run(e, "--max-calls", "5")
				edit(path, old, replacement)
				Expect(w.run(e, "--resume")).To(beRefused("--resume", what))
			},
			Entry(nil, "skills", "skills.yaml", "Tracks", "Follows"),
			Entry(nil, "cases", "golden/refunds.yaml", "expect: refunds", "expect: shipping"),
			Entry(nil, "settings", "skilldrill.yaml", "seed: 7", "seed: 8"),
			Entry(nil, "repeats", "skilldrill.yaml", "repeat: 1", "repeat: 2"),
		)

		It("starts afresh when there is nothing to resume", func() {
			Expect(w.run(e, "--resume").Stderr).To(ContainSubstring("starts afresh"))
			Expect(e.asked()).To(HaveLen(16))
		})
	})

	It("shows the calls, tokens and cost of a run with --dry-run, and asks nothing", func() {
		write("skilldrill.yaml", prices)
		paid := w.run(e, "--cache", "replies").model()
		e.become(patchy)
		var dry struct{ Models []target.Estimate }
		Expect(json.Unmarshal([]byte(w.run(e, "--cache", "replies", "--repeat", "2", "--dry-run").Stdout), &dry)).To(Succeed())
		Expect(dry.Models).To(ConsistOf(And(HaveField("Trials", 32), HaveField("Reused", 16), HaveField("Calls", 16),
			HaveField("Tokens.Input", BeNumerically("~", paid.Tokens.Input, paid.Tokens.Input/4)), HaveField("Cost", Not(BeNil())))))
		Expect(e.asked()).To(BeEmpty())
		Expect(latestRecord().Repeat).To(Equal(1))
	})
})
