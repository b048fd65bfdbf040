package main

import (
	"encoding/json"
	"fmt"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness"
)

var _ = Describe("calibrate", func() {
	var w *workspace
	calibrate := func(flags ...string) harness.Calibration {
		GinkgoHelper()
		got := w.skilldrill(append([]string{"calibrate", "--cases", "validation.yaml", "--format", "json"}, flags...)...)
		Expect(got).To(exitWith(exitPass))
		var report struct{ Models []harness.Calibration }
		Expect(json.Unmarshal([]byte(got.Stdout), &report)).To(Succeed())
		Expect(report.Models).To(HaveLen(1))
		return report.Models[0]
	}
	run := func() outcome { return w.skilldrill("run", "--cases", "validation.yaml", "--format", "json") }

	BeforeEach(func() {
		w = newShop()
		write("validation.yaml", `
- {input: "shipping: Tracks parcels on their way.", expect: shipping}
- {input: "refunds: Returns money for faulty goods.", expect: refunds}
- {input: copies of my holiday photographs, expect: no_skill}
- {input: money and goods markets, expect: no_skill}
- {input: shipping forecast, expect: no_skill}
- {input: sing a song, expect: no_skill}`)
	})

	DescribeTable("picks the lowest threshold that a run then confirms", func(configure func(threshold string)) {
		configure("")
		chosen := *calibrate("--max-false-trigger", "1/4").Threshold
		configure(fmt.Sprintf("threshold: %.2f", chosen))
		Expect(run().model().FalseTriggerRate).To(count(1, 4))
		Expect(run().model().Accuracy).To(count(2, 2))
		configure(fmt.Sprintf("threshold: %.2f", chosen-0.01))
		Expect(run().model().FalseTriggerRate.Hits).To(BeNumerically(">", 1))
	},
		Entry("for builtin", func(threshold string) {
			write("skilldrill.yaml", "skills: [skills.yaml]\nmodels: {builtin: {"+threshold+"}}")
		}),
		Entry("for an embeddings model", func(threshold string) { serveVectors().configure(threshold) }),
	)

	It("shows the trade-off, and a setting that can be pasted", func() {
		got := w.skilldrill("calibrate", "--cases", "validation.yaml", "--max-false-trigger", "0")
		Expect(got.Stdout).To(contain("chosen", "1.00 now", "0/4", "95% interval", "fitted to 4 negatives"))
		Expect(".skilldrill").NotTo(BeADirectory())
		write("skilldrill.yaml", regexp.MustCompile(`models: .*`).FindString(got.Stdout))
		Expect(run().model().FalseTriggerRate).To(count(0, 4))
	})

	It("keeps to the project's gate, and leaves its language models alone", func() {
		chat := serve(perfect)
		write("skilldrill.yaml", "gates: {max_false_trigger: 2/4}\nmodels: {builtin: {}, chat: {model: m, api_key_env: UNSET, base_url: \""+chat.url+"\"}}")
		Expect(calibrate().Wanted.String()).To(Equal("2/4"))
		Expect(chat.asked()).To(BeEmpty())
		Expect(w.skilldrill("calibrate", "--cases", "validation.yaml", "--model", "chat")).To(beRefused("only builtin and embeddings"))
	})

	It("picks nothing when a case could not be routed", func() {
		s := serveVectors()
		s.answer = func([]string, []map[string]any) (int, any) { return 401, "expired" }
		s.configure("")
		Expect(w.skilldrill("calibrate", "--cases", "validation.yaml")).To(And(exitWith(exitNotMeasured), HaveField("Stdout", BeEmpty())))
	})

	It("needs a validation set with cases of both kinds", func() {
		Expect(w.skilldrill("calibrate")).To(beRefused("--cases"))
		Expect(w.skilldrill("calibrate", "--cases", "golden/refunds.yaml")).To(beRefused("both kinds"))
	})
})

var _ = Describe("A case whose input is among the examples", func() {
	var w *workspace
	BeforeEach(func() {
		w = newShop()
		edit("skills.yaml", "on their way.", `on their way., examples: ["Where's my parcel?", Is it late]`)
		write("golden/seen.yaml", "- {input: '  wheres MY   parcel', expect: shipping}\n- {input: Is it later, expect: shipping}")
	})

	It("is warned of, whatever its case, spacing and punctuation, and the report says so too", func() {
		got := w.skilldrill("run", "--format", "json")
		Expect(got.Stderr).To(contain("seen.yaml:1", "the input of 1 case", "shipping"))
		Expect(got.report().Notes).To(ContainElement(ContainSubstring("the input of 1 case")))
	})

	It("is no matter to a language model, which is shown no example", func() {
		got := w.run(serve(perfect))
		Expect(got.Stderr + got.Stdout).NotTo(ContainSubstring("examples hold"))
	})
})
