package gate_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// calling has a case for each mark: those of runOf, and x for a right choice with a wrong argument.
func calling(marks string) *record.Run {
	run := runOf("a: " + strings.ReplaceAll(marks, "x", "+"))
	for i, mark := range marks {
		run.Cases[i].Arguments = &golden.Arguments{}
		switch mark {
		case '+':
			run.Trials[i].Scores = grade.Scores{{Name: grade.Arguments, Result: grade.Pass}}
		case 'x':
			run.Trials[i].Scores = grade.Scores{{Name: grade.Arguments, Result: grade.Miss, Why: `a: argument "city" is missing`}}
		}
	}
	return graded(run)
}

func statusOfRule(run *record.Run, rule string) gate.Status {
	for _, g := range judge(run).Gates {
		if g.Rule == rule {
			return g.Status
		}
	}
	return ""
}

var _ = Describe("The gate on arguments", func() {
	DescribeTable("judges the right choices alone", func(marks string, status gate.Status) {
		Expect(statusOfRule(calling(marks), "arguments")).To(Equal(status))
	},
		Entry("at 8/10", "++++++++xx", gate.Pass),
		Entry("under it", "+++++++xxx", gate.Fail),
		Entry("one case", "x", gate.Fail),
		Entry("beside wrong choices", "++-------", gate.Pass),
		Entry("with no right choice", "--", gate.NotJudged),
		Entry("when an error could decide", "+++++++xxE", gate.Inconclusive),
		Entry("when no error could save it", "+xxxE", gate.Fail),
		Entry("with nothing but errors", "EE", gate.Inconclusive),
	)

	It("leaves accuracy to the choice, and counts both in the cases passed", func() {
		m := summary.Of(calling("++x-"))[0]
		Expect([]int{m.Accuracy.Hits, m.Accuracy.Total, m.ArgumentRate.Hits, m.ArgumentRate.Total, m.PassRate.Hits}).To(Equal([]int{3, 4, 2, 3, 2}))
	})

	It("fails a critical case, and names the argument", func() {
		run := calling("x+++++++++")
		run.Cases[0].Critical = true
		Expect(judge(run).Gates[0]).To(And(HaveField("Status", gate.Fail), HaveField("Detail", ContainSubstring(`"city"`))))
	})

	It("says so when the router gives none, and then cannot meet a floor that was set", func() {
		run := runOf("a: +++++++++E")
		for i := range run.Cases {
			run.Cases[i].Arguments = &golden.Arguments{}
		}
		Expect(judge(run).Status).To(Equal(gate.Pass))
		Expect(judge(run).Reason()).To(ContainSubstring("arguments not judged"))
		run.Gates.MinArguments = threshold("1/2")
		Expect(judge(run).Status).To(Equal(gate.Inconclusive))
	})

	DescribeTable("has its own test against a baseline", func(before, now string, arguments, accuracy gate.Status) {
		run := against(calling(before), calling(now), true)
		Expect(statusOfRule(run, "arguments_regression")).To(Equal(arguments))
		Expect(statusOfRule(run, "accuracy_regression")).To(Equal(accuracy))
	},
		Entry("as weak as before", times(10, "+x"), times(10, "+x"), gate.Pass, gate.Pass),
		Entry("arguments lost", times(20, "+"), times(10, "+x"), gate.Fail, gate.Pass),
		Entry("choices lost", times(20, "+"), times(10, "+-"), gate.Pass, gate.Fail),
		Entry("answers lost", times(20, "+"), times(10, "+E"), gate.Inconclusive, gate.Inconclusive),
	)
})
