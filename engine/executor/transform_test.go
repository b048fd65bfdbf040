package executor_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/failure"
)

var _ = Describe("a transform", func() {
	const total = `{total: "${sum(input.rows.map(r, r.amount))}"}`

	It("computes its data from its input", func() {
		Expect(run(transforming(total)(), object{"rows": []any{object{"amount": 1.5}, object{"amount": 2.0}}})).To(succeedWith(object{"total": 3.5}))
	})

	It("fails as the skill's own error", func() {
		Expect(run(transforming(total)(), object{"rows": []any{object{}}})).To(failWith(failure.SkillError, "amount"))
	})
})
