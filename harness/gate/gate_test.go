package gate_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
)

var _ = Describe("the default gates", func() {
	many := "z: " + times(100, "+")

	DescribeTable("give the verdict", func(want gate.Status, lines ...string) {
		Expect(judge(runOf(lines...)).Status).To(Equal(want))
	},
		Entry("8 of 10 passes", gate.Pass, "a: ++++++++--"),
		Entry("799 of 1,000 fails", gate.Fail, "a: "+times(799, "+")+times(201, "-")),
		Entry("1 false trigger in 10 passes", gate.Pass, "!a: +++++++++-"),
		Entry("2 false triggers in 10 fail, whatever their kinds", gate.Fail, "!a: ++++-", "!: ++++-"),
		Entry("negatives cannot lift accuracy", gate.Fail, "a: +-", "!a: "+times(100, "+")),
		Entry("errors that could not change a pass leave it", gate.Pass, "a: ++++++++EE"),
		Entry("errors that could not change a failure leave it", gate.Fail, "a: +++++---EE"),
		Entry("errors that could go either way decide nothing", gate.Inconclusive, "a: +++++++-EE"),
		Entry("errors on negatives are not quiet answers", gate.Inconclusive, "!a: ++++++++EE"),
		Entry("a failure outranks an undecided gate", gate.Fail, "a: -----", "!a: EEEE"),
		Entry("a weak skill only warns", gate.Pass, many, "a: +++--"),
		Entry("a skill wrong on two cases of two only warns", gate.Pass, many, "a: --"),
		Entry("a skill wrong on all of three cases fails", gate.Fail, many, "a: ---"),
		Entry("a skill significantly under the threshold fails", gate.Fail, many, "a: ++--------"),
		Entry("repeats of two bad cases are still two cases", gate.Pass, "z: "+times(100, "++++ "), "a: ---- ---- ++++"),
		Entry("a skill that might be wrong on every case is undecided", gate.Inconclusive, many, "a: --E"),
		Entry("a skill that fires on all its own negatives fails, among many others", gate.Fail, "!a: ---", "!: "+times(100, "+")),
	)

	It("warns about the skill that is past a threshold", func() {
		Expect(titles(judge(runOf(many, "a: +++--")), gate.Warn)).To(ConsistOf("a: accuracy"))
	})

	It("shows a gate without cases as not judged, and says so in the verdict", func() {
		verdict := judge(runOf("a: +++"))
		Expect(titles(verdict, gate.NotJudged)).To(ConsistOf("false triggers"))
		Expect(verdict.Reason()).To(ContainSubstring("false triggers not judged"))
	})

	It("never passes an unfinished run", func() {
		run := runOf("a: ++++")
		run.End = nil
		Expect(judge(run).Status).To(Equal(gate.Inconclusive))
	})
})

var _ = Describe("the user's gates", func() {
	It("hold each skill to an exact floor", func() {
		run := runOf("z: "+times(50, "+"), "a: +++-")
		run.Gates.MinSkillAccuracy = threshold("80%")
		Expect(titles(judge(run), gate.Fail)).To(ConsistOf("a: accuracy"))
	})

	It("move the bar for a broken skill too", func() {
		run := runOf("a: -----")
		run.Gates.MinAccuracy = threshold("0")
		Expect(judge(run).Status).To(Equal(gate.Pass))
	})

	DescribeTable("fail a critical case without a majority", func(trials string, want gate.Status) {
		run := runOf("a: " + trials + " " + times(20, "++++ "))
		run.Cases[0].Critical = true
		Expect(judge(run).Status).To(Equal(want))
	},
		Entry(nil, "+++-", gate.Pass), Entry(nil, "++--", gate.Fail), Entry(nil, "++-E", gate.Inconclusive),
	)

	It("judge a case on its own threshold", func() {
		run := runOf("a: +++- " + times(20, "++++ "))
		run.Cases[0].Pass = threshold("80%")
		Expect(titles(judge(run), gate.Fail)).To(ConsistOf("a0: case threshold"))
	})

	It("are refused when they have no case to judge", func() {
		run := runOf("a: +++")
		Expect(gate.Check(run)).To(Succeed())
		run.Gates = record.Gates{MaxFalseTrigger: threshold("5%")}
		Expect(gate.Check(run)).To(MatchError(ContainSubstring("false-trigger threshold")))
	})
})
