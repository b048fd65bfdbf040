package matchers

import (
	"context"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/goldenset"
)

// DescribeGoldenSet runs the set once, and declares a spec for its verdict and one for each case.
// They fail just when `skilldrill run` would: a miss that only counts in the rates is shown as skipped.
// Decorators, such as a Label, go on the container.
func DescribeGoldenSet(text string, options goldenset.Options, decorators ...any) bool {
	ginkgo.GinkgoHelper()
	body := func() {
		ids, err := goldenset.CaseIDs(context.Background(), options)
		if err != nil {
			ginkgo.It("has no mistakes", func() { ginkgo.Fail(err.Error()) })
			return
		}
		var result *goldenset.Result
		byID := map[string][]goldenset.Case{}
		ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) {
			if result, err = goldenset.Run(ctx, options); err != nil {
				ginkgo.Fail(err.Error())
			}
			for _, c := range result.Cases {
				byID[c.ID] = append(byID[c.ID], c)
			}
		})
		ginkgo.It("passes its gates", func() {
			for _, warning := range result.Warnings {
				ginkgo.AddReportEntry("warning", warning)
			}
			ginkgo.AddReportEntry("record", result.Record, ginkgo.ReportEntryVisibilityFailureOrVerbose)
			gomega.NewGomega(ginkgo.Fail).Expect(result).To(PassAllGates())
		})
		for _, id := range ids {
			ginkgo.It("case "+id, func() { judgeCase(byID[id]) })
		}
	}
	return ginkgo.Describe(text, append([]any{ginkgo.Ordered, ginkgo.ContinueOnFailure, body}, decorators...)...)
}

func judgeCase(onEachModel []goldenset.Case) {
	if len(onEachModel) == 0 {
		ginkgo.Fail("this case left the project after its spec was declared")
	}
	for _, c := range onEachModel {
		if c.Gated && c.Status != goldenset.Pass {
			ginkgo.Fail(c.String())
		}
	}
	for _, c := range onEachModel {
		if c.Status != goldenset.Pass {
			ginkgo.Skip("it counts only in the rates: " + c.String())
		}
	}
}
