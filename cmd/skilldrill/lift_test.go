package main

import (
	"encoding/json"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/lift"
)

var _ = Describe("skilldrill lift", func() {
	var w *workspace
	liftOn := func(model modelstub.Model, args ...string) outcome {
		return w.skilldrill(append([]string{"lift", "--model", "openai:stub", "--base-url", serve(model).url, "--format", "json"}, args...)...)
	}
	skillsOf := func(got outcome) []lift.Skill {
		GinkgoHelper()
		var report struct{ Skills []lift.Skill }
		Expect(json.Unmarshal([]byte(got.Stdout), &report)).To(Succeed(), "%+v", got)
		return report.Skills
	}
	BeforeEach(func() {
		w = newWorkspace()
		writeRefunds(6, `expect: {calls: [refund, tone], never: [delete_order], answer: Refunded, check: "'tone' in skills"}`)
	})

	It("finds a gain for the skill that helps, and none for one that is merely loaded", func() {
		got := liftOn(obedient)
		Expect(got).To(exitWith(exitPass))
		refund, tone := skillsOf(got)[0], skillsOf(got)[1]
		Expect([]lift.Effect{refund.Effect, tone.Effect}).To(Equal([]lift.Effect{lift.Gain, lift.Unclear}))
		Expect([]float64{refund.Success.Difference.Value, tone.Success.Difference.Value}).To(Equal([]float64{1, 0}))
		Expect(*refund.Tokens.Difference.Low).To(BeNumerically(">", 0))
		Expect(refund.PassWithout).To(And(HaveLen(6), HaveEach(HaveField("About", "never calls delete_order"))))
		Expect(tone.PassWithout).To(ContainElement(lift.Expectation{Case: "order0", Grader: "answer", About: "the answer", Passed: 3, Checked: 3}))
		Expect(".skilldrill/runs").NotTo(BeADirectory())
	})

	It("takes away a skill that the case loads, and draws a table", func() {
		writeRefunds(6, "skill: refund, expect: {answer: Refunded}")
		Expect(liftOn(obedient, "refund", "--format", "markdown").Stdout).To(MatchRegexp(`refund \| gain \| 6 \| 100.* \\?\+100 .*tokens`))
	})

	It("lists the judge's statements that pass without the skill, and drops one on loading it", func() {
		writeRefunds(6, "skill: refund, expect: {judge: [Says Refunded, Says ., It uses the refund skill]}")
		got := liftOn(judgedBy(knowing(literal), obedient), "--judge", "openai:j", "--repeat", "1")
		Expect(got.Stderr).To(contain("not counted", "It uses the refund skill"))
		Expect(skillsOf(got)[0].Effect).To(Equal(lift.Gain))
		Expect(skillsOf(got)[0].PassWithout).To(And(HaveLen(6), HaveEach(HaveField("About", "Says ."))))
	})

	It("takes no error for a miss", func() {
		got := liftOn(func(request modelstub.Request) modelstub.Reply {
			if !strings.Contains(string(request.Body), "Returns money") {
				return modelstub.Reply{Wire: modelstub.Error(http.StatusBadRequest, "no")}
			}
			return obedient(request)
		}, "refund")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(skillsOf(got)[0]).To(And(HaveField("Effect", lift.NotMeasured), HaveField("Success", BeNil())))
	})

	It("stops at a cap", func() { Expect(liftOn(obedient, "--max-calls", "5")).To(exitWith(exitNotMeasured)) })

	It("refuses what it cannot measure", func() {
		Expect(w.skilldrill("lift")).To(beRefused("needs a language model"))
		Expect(liftOn(obedient, "refunnd")).To(beRefused(`did you mean "refund"`))
		writeRefunds(2, "expect: {calls: [refund]}")
		Expect(liftOn(obedient)).To(beRefused("no skill has an agent case to measure"))
	})
})
