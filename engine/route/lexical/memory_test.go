package lexical_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("A memory that indexes share", func() {
	It("changes no score, though an edit changes how the same description is read", func() {
		referring := append(office(), skills.Listing{Name: "trips", Description: "Plans trips. For rain, use weather."})
		catalogues := [][]skills.Listing{referring, referring[1:], officeWithExamples(), office()}
		requests := []string{"rain on my trips", "how do I say rain", "book room, not weather", "请假", "a\x00b", ""}
		memory := lexical.NewMemory()
		for _, listings := range append(catalogues, catalogues...) {
			shared, alone := memory.Train(listings), lexical.Train(listings)
			for _, request := range requests {
				want := alone.RankAfter(nil, request, 10, lexical.DefaultBar)
				Expect(shared.RankAfter(nil, request, 10, lexical.DefaultBar)).To(Equal(want), request)
			}
		}
	})
})
