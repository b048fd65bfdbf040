package golden_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
)

var _ = Describe("A threshold", func() {
	DescribeTable("means the same share in each form, and compares exactly",
		func(written string, denominator int) {
			threshold, err := golden.ParseThreshold(written)
			Expect(err).NotTo(HaveOccurred())
			Expect(threshold.Compare(799, 1000)).To(Equal(-1))
			Expect(threshold.Compare(8, 10)).To(Equal(0))
			Expect(threshold.Compare(801, 1000)).To(Equal(1))
			Expect(threshold.Float()).To(Equal(0.8))
			Expect(threshold.Denominator()).To(Equal(denominator))
		},
		func(written string, _ int) string { return written },
		Entry(nil, "8/10", 10), Entry(nil, " 4 / 5 ", 5), Entry(nil, "80%", 0), Entry(nil, "80.0 %", 0),
		Entry(nil, "080%", 0), Entry(nil, "0.8", 0), Entry(nil, ".8", 0),
	)

	DescribeTable("refuses what is not a share, and shows the forms",
		func(written string) {
			_, err := golden.ParseThreshold(written)
			Expect(err).To(MatchError(ContainSubstring("write it as 8/10, 80% or 0.8")))
		},
		EntryDescription("%q"),
		Entry(nil, ""), Entry(nil, "80"), Entry(nil, "101%"), Entry(nil, "11/10"), Entry(nil, "0/0"),
		Entry(nil, "-0.1"), Entry(nil, "1e-1"), Entry(nil, "NaN"),
	)

	It("does not round a third up to 0.334 or down to 0.333", func() {
		Expect(golden.OutOf(1, 3).Compare(333, 1000)).To(Equal(-1))
		Expect(golden.OutOf(1, 3).Compare(334, 1000)).To(Equal(1))
	})

	It("is stored as it was written", func() {
		var threshold golden.Threshold
		Expect(json.Unmarshal([]byte(`"8/10"`), &threshold)).To(Succeed())
		Expect(threshold).To(Equal(golden.OutOf(8, 10)))
		Expect(json.Marshal(threshold)).To(MatchJSON(`"8/10"`))
	})
})
