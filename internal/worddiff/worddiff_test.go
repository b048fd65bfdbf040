package worddiff_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/worddiff"
)

var _ = DescribeTable("a word diff", func(before, after, want string) {
	Expect(worddiff.Line(before, after)).To(Equal(want))
},
	Entry("marks what went and what came", "Totals orders by day", "Totals refunds by day", "Totals [-orders-] {+refunds+} by day"),
	Entry("cuts long unchanged stretches", "a b c d e f g h", "a b c d e f g h i", "... f g h {+i+}"),
	Entry("splits Chinese by character", "查询订单", "查询退款", "查询[-订单-] {+退款+}"),
	Entry("says when only spacing changed", "a b", "a\n b", "(spacing only)"),
)
