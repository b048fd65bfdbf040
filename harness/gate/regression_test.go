package gate_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

func healthySkills(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("healthy-%d: %s", i, times(10, "+"))
	}
	return lines
}

var _ = Describe("the regression gate", func() {
	verdictOf := func(before, after string, confirms bool) gate.Status {
		return judge(against(runOf(append(healthySkills(30), before)...), runOf(append(healthySkills(30), after)...), confirms)).Status
	}

	DescribeTable("on a steady model, with confirmation trials", func(before, after string, want gate.Status) {
		Expect(verdictOf(before, after, true)).To(Equal(want))
	},
		Entry("lets a weak skill stay weak", "a: ----------", "a: ----------", gate.Pass),
		Entry("lets one of four cases flip", "a: ++++", "a: +++-", gate.Pass),
		Entry("fails three lost cases of one skill among many", "a: ++++++++++", "a: +++++++---", gate.Fail),
		Entry("fails a skill that starts to fire on its negatives", "!a: +++++", "!a: ++---", gate.Fail),
		Entry("fails a skill that starts to fire when nothing should", "!: "+times(40, "+"), "!: "+times(34, "+")+times(6, "-"), gate.Fail),
		Entry("lets a model lose cases while it wins about as many", "a: "+times(30, "+")+times(25, "-"), "a: "+times(30, "-")+times(25, "+"), gate.Pass),
		Entry("is undecided when errors could hide a loss", "a: +++++", "a: EEEEE", gate.Inconclusive),
		Entry("passes when errors could not", "a: +++++", "a: ++++E", gate.Pass),
		Entry("does not read an outage in the baseline as a pass or a loss", "a: EEEEE", "a: -----", gate.Inconclusive),
	)

	DescribeTable("on a steady model, with one look", func(before, after string, want gate.Status) {
		Expect(verdictOf(before, after, false)).To(Equal(want))
	},
		Entry("fails a skill that lost six cases, since the others could not have failed", "a: ++++++", "a: ------", gate.Fail),
		Entry("does not pass a skill that lost all of too few cases to be sure", "a: ++++", "a: ----", gate.Inconclusive),
	)

	It("does not let many repeats of two cases fail a suite", func() {
		ten := times(10, "+") + " "
		run := against(runOf("a: "+times(50, ten)), runOf("a: "+times(48, ten)+times(2, times(10, "-")+" ")), true)
		Expect(judge(run).Status).To(Equal(gate.Pass))
	})

	It("is undecided until the confirmation trials have run", func() {
		run := against(runOf("a: +++++"), runOf("a: ++---"), false)
		run.Confirms = true
		Expect(judge(run).Status).To(Equal(gate.Inconclusive))
	})

	It("still applies the user's own threshold", func() {
		run := against(runOf("a: +++++-----"), runOf("a: +++++-----"), true)
		Expect(judge(run).Status).To(Equal(gate.Pass))
		run.Gates.MinAccuracy = threshold("8/10")
		Expect(judge(run).Status).To(Equal(gate.Fail))
	})

	It("fails a suite that lost every trial, however small it is", func() {
		Expect(judge(against(runOf("a: +-"), runOf("a: +-"), true)).Status).To(Equal(gate.Pass))
		Expect(judge(against(runOf("a: ++"), runOf("a: --"), true)).Status).To(Equal(gate.Fail))
		Expect(judge(against(onBuiltin(runOf("a: +", "b: +")), onBuiltin(runOf("a: -", "b: -")), true)).Status).To(Equal(gate.Fail))
	})

	It("holds a skill that the baseline says nothing about to the default gate", func() {
		run := against(runOf(healthySkills(5)...), runOf(append(healthySkills(5), "new: -----")...), true)
		Expect(titles(judge(run), gate.Fail)).To(ConsistOf("accuracy", "new: accuracy"))
	})

	DescribeTable("holds the cases that the baseline lacks to the thresholds",
		func(before, after []string, want gate.Status) {
			Expect(judge(against(runOf(before...), runOf(after...), true)).Status).To(Equal(want))
		},
		Entry("half are new and wrong", []string{"a: +++++"}, []string{"a: +++++-----"}, gate.Fail),
		Entry("one is new and wrong", healthySkills(5), append(healthySkills(4), "healthy-4: ++++++++++-"), gate.Pass),
		Entry("they are as weak as what was accepted", []string{"a: " + times(20, "+-")}, []string{"a: " + times(40, "+-")}, gate.Pass),
		Entry("they are weaker than that", []string{"a: " + times(20, "+-")}, []string{"a: " + times(20, "+-") + times(20, "-")}, gate.Fail),
		Entry("most are new and wrong", []string{"a: +++++"}, []string{"a: +++++------"}, gate.Fail),
		Entry("most are new and unanswered", []string{"a: +++++"}, []string{"a: +++++EEEEEE"}, gate.Inconclusive),
		Entry("most of one skill's are new and wrong", append(healthySkills(5), "a: +"), append(healthySkills(5), "a: +---------"), gate.Fail),
	)

	It("says in the verdict's line which cases were not compared", func() {
		verdict := judge(against(runOf("a: +++", "b: +++"), runOf("a: +++++", "b: ++"), true))
		Expect(verdict.Reason()).To(HaveSuffix("2 of 7 cases not in the baseline; 1 case removed"))
	})

	It("fails a suite with no noise that slips under its threshold, however small the loss", func() {
		Expect(titles(judge(against(onBuiltin(runOf("a: ++++")), onBuiltin(runOf("a: +++-")), true)), gate.Fail)).To(ConsistOf("accuracy"))
	})

	It("fails a small suite that stays under the threshold that it met, or that new cases take under it", func() {
		Expect(judge(against(runOf("a: +++ +++ +++ +++"), runOf("a: +++-"), true)).Status).To(Equal(gate.Fail))
		Expect(judge(against(runOf("a: +++++"), runOf("a: +++++--"), true)).Status).To(Equal(gate.Fail))
	})

	It("fails a skill that has gone", func() {
		Expect(titles(judge(against(runOf("a: +++", "b: +++"), runOf("a: +++"), true)), gate.Fail)).To(ConsistOf("b: gone"))
	})

	It("says why a loss within the tolerance fails, and only then", func() {
		detail := func(after string) string {
			gates := judge(against(onBuiltin(runOf("a: ++++")), onBuiltin(runOf(after)), true)).Gates
			return gates[slices.IndexFunc(gates, func(g gate.Gate) bool { return g.Rule == "accuracy_regression" })].Detail
		}
		Expect(detail("a: ++--")).To(HaveSuffix("tolerance 2; losing half of the correct cases fails even so"))
		Expect(detail("a: +---")).To(HaveSuffix("lost 3 and won 0, tolerance 2"))
	})

	DescribeTable("on builtin", func(after, tolerance string, want gate.Status) {
		run := against(onBuiltin(runOf(append(healthySkills(30), "a: ++++++++--")...)), onBuiltin(runOf(append(healthySkills(30), after)...)), true)
		if tolerance != "" {
			run.Gates.SkillTolerance = threshold(tolerance)
		}
		Expect(judge(run).Status).To(Equal(want))
	},
		Entry("tolerates a loss of two cases in ten", "a: ++++++----", "", gate.Pass),
		Entry("fails a loss of three", "a: +++++-----", "", gate.Fail),
		Entry("sets wins against losses", "a: +++++---+-", "", gate.Pass),
		Entry("takes a tolerance of none exactly", "a: +++++++---", "0", gate.Fail),
	)
})
