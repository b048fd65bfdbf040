package golden_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
)

var _ = Describe("A label's origin", func() {
	inScratchFolder()

	It("makes it weak until it is confirmed, which keeps its id", func() {
		suite := mustLoad(writeFile("a.yaml", `{origin: observed, cases: [{input: a, expect: orders},
			{input: b, expect: orders, origin: Model-Labelled}, {input: c, expect: orders, origin: confirmed}]}`))

		Expect(eachCase(suite, func(c golden.Case) golden.Origin { return c.Origin })).
			To(Equal([]golden.Origin{golden.Observed, golden.ModelLabelled, ""}))
		Expect(eachCase(suite, func(c golden.Case) bool { return c.Weak })).To(Equal([]bool{true, true, false}))
		Expect(idsOf(mustLoad(writeFile("b.yaml", `[{input: a, expect: orders}]`)))).To(Equal(idsOf(suite)[:1]))
	})

	It("is an error when misspelt", func() {
		Expect(loadProblems(writeFile("a.yaml", `[{input: a, expect: orders, origin: observd}]`))).
			To(ConsistOf(ContainSubstring("origin must be model-labelled, observed or confirmed")))
	})
})
