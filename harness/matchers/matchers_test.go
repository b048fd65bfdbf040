package matchers_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/skilldrill/skilldrill/harness/goldenset"
	. "github.com/skilldrill/skilldrill/harness/matchers"
)

// resultWith has one gate and one case on each of several models.
func resultWith(statuses ...goldenset.Status) *goldenset.Result {
	result := &goldenset.Result{Verdict: statuses[len(statuses)-1], Reason: "the evidence"}
	for i, status := range statuses {
		model := fmt.Sprint("m", i)
		result.Gates = append(result.Gates, goldenset.Gate{Name: "accuracy", Model: model, Status: status, Detail: "the evidence"})
		result.Cases = append(result.Cases, goldenset.Case{ID: "weekly", Model: model, Status: status, Detail: "the evidence"})
	}
	return result
}

var _ = DescribeTableSubtree("A matcher", func(matcher types.GomegaMatcher) {
	It("matches a pass", func() { Expect(resultWith(goldenset.Pass, goldenset.Pass)).To(matcher) })

	It("shows the evidence of a failure on any model", func() {
		result := resultWith(goldenset.Pass, goldenset.Inconclusive, goldenset.Fail)
		Expect(result).NotTo(matcher)
		Expect(matcher.FailureMessage(result)).To(ContainSubstring("the evidence"))
	})

	It("matches neither way what errors left open, or what is no result", func() {
		for _, actual := range []any{resultWith(goldenset.Pass, goldenset.Inconclusive), resultWith("not_judged"), (*goldenset.Result)(nil), "pass"} {
			_, err := matcher.Match(actual)
			Expect(err).To(HaveOccurred(), "%v", actual)
		}
	})
}, Entry("of the verdict", PassAllGates()), Entry("of a gate", PassGate("accuracy")), Entry("of a case", PassCase("weekly")))

var _ = It("refuses a misspelt name, and takes no warning for a pass", func() {
	_, err := PassCase("weekli").Match(resultWith(goldenset.Pass))
	Expect(err).To(MatchError(ContainSubstring(`"weekly"`)))
	Expect(resultWith("warn")).NotTo(PassGate("accuracy"))
})
