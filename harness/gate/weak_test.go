package gate_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/advice"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

var _ = Describe("weak labels", func() {
	// weakRun is runOf on builtin, where the cases of the skill "weak" have weak labels.
	weakRun := func(lines ...string) *record.Run {
		run := onBuiltin(runOf(lines...))
		for i := range run.Cases {
			run.Cases[i].Weak = strings.HasPrefix(run.Cases[i].ID, "weak")
		}
		return graded(run)
	}

	DescribeTable("decide no threshold", func(strong, weak string, want gate.Status) {
		Expect(judge(weakRun(strong, weak)).Status).To(Equal(want))
	},
		Entry("by missing", "a: ++++", "weak: "+times(20, "-"), gate.Pass),
		Entry("by passing", "a: ++-", "weak: "+times(20, "+"), gate.Fail),
		Entry("by erring", "a: ++++", "weak: EEEE", gate.Pass),
	)

	It("leave a run with nothing else inconclusive, even under a threshold", func() {
		run := weakRun("weak: ++++")
		run.Gates.MinAccuracy = threshold("90%")
		Expect(gate.Check(run)).To(Succeed())
		Expect(judge(run).Status).To(Equal(gate.Inconclusive))
	})

	It("give no advice", func() {
		run := weakRun("weak: " + times(10, "-"))
		for i := range run.Cases {
			run.Cases[i].Input = "convert the invoice"
		}
		Expect(advice.Of(run, summary.Of(run))).To(BeEmpty())
	})

	DescribeTable("against a baseline", func(before, after []string, want gate.Status) {
		Expect(judge(against(weakRun(before...), weakRun(after...), false)).Status).To(Equal(want))
	},
		Entry("pass when they hold", []string{"weak: +---"}, []string{"weak: +---"}, gate.Pass),
		Entry("fail when they regress", []string{"weak: +++"}, []string{"weak: ---"}, gate.Fail),
		Entry("fail when the only case is lost", []string{"weak: +"}, []string{"weak: -"}, gate.Fail),
		Entry("turn nothing when it lacks them", []string{"a: +---"}, []string{"a: +---", "weak: " + times(20, "-")}, gate.Pass),
		Entry("hide no loss by their gains", []string{"a: +++++", "b: +++++", "c: +++++", "weak: -----"},
			[]string{"a: ++++-", "b: ++++-", "c: ++++-", "weak: +++++"}, gate.Fail),
		Entry("excuse no new case", []string{"weak: ++++++"}, []string{"weak: ++++++", "a: --"}, gate.Fail),
	)
})
