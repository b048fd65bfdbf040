package lexical_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("A priority", func() {
	const nearTie = "draw a bar chart of sales"
	charts := func(priority int) []skills.Listing {
		return append(office(),
			skills.Listing{Name: "part", Description: "Draws a bar chart of sales from given rows."},
			skills.Listing{Name: "whole", Description: "Draws a bar chart of sales from the live warehouse.", Priority: priority})
	}

	DescribeTable("routes",
		func(priority int, request, want string) { Expect(route(charts(priority), request)).To(Equal(want)) },
		Entry("a near tie by score when there is none", 0, nearTie, "part"),
		Entry("a near tie to the higher", 1, nearTie, "whole"),
		Entry("a clear lead as before", 100, "a bar chart from the given rows", "part"),
		Entry("an unrelated request to nothing", 100, "sing me a lullaby", skills.NoSkill),
	)

	It("changes the order of the first two matches, and no score", func() {
		before, _ := lexical.Train(charts(0)).Rank(nearTie, 3)
		after, _ := lexical.Train(charts(1)).Rank(nearTie, 3)
		Expect(after).To(Equal([]lexical.Match{before[1], before[0], before[2]}))
	})
})
