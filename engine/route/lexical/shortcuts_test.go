package lexical_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = DescribeTableSubtree("In a catalogue of overlapping skills", func(priorities int) {
	var index *lexical.Index
	var requests []string
	BeforeEach(func() {
		g := newGenerator()
		listings := make([]skills.Listing, 200)
		for i := range listings {
			listings[i] = skills.Listing{Name: fmt.Sprint("skill-", i), Description: g.text(i%20, 20), Priority: i % priorities}
		}
		index, requests = lexical.Train(listings), []string{"", "zzz"}
		for i := range 300 {
			naming := []string{"", "", "", " /skill-2", " as skill-41 does"}[i%5]
			requests = append(requests, g.text(i%3, 1+i%7)+naming)
		}
	})

	It("says whether some skills lead just as ranking does", func() {
		isAmong := func(skill string) bool { return slices.Contains([]string{"skill-2", "skill-20", "skill-41"}, skill) }
		leads, led := index.LeadsWith(isAmong), 0
		for _, request := range requests {
			matches, _ := index.Rank(request, 1)
			Expect(leads(request)).To(Equal(matches[0].Score > 0 && isAmong(matches[0].Skill)), request)
			if leads(request) {
				led++
			}
		}
		Expect(led).To(BeNumerically("~", 120, 100))
	})

	It("gives one ranking at every bar of its span, also after an earlier turn", func() {
		for i, request := range requests[:100] {
			earlier, request := requests[i+1:i+2], []string{"", "same for "}[i%2]+request
			var last lexical.Ranking
			for bar := 0.05; bar < 6; bar += 0.25 {
				now := index.RankAfter(earlier, request, 3, bar)
				Expect(now.Steady.Holds(bar)).To(BeTrue())
				if last.Steady.Holds(bar) {
					Expect(now).To(Equal(last), request)
				}
				last = now
			}
		}
	})
}, Entry("of one priority", 1), Entry("of several priorities", 3))
