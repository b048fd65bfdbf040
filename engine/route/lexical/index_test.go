package lexical_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

func office() []skills.Listing {
	return []skills.Listing{
		{Name: "weather", Description: "Gives the weather forecast for a city: rain, wind and temperature."},
		{Name: "translate", Description: "Translates text from one language into another."},
		{Name: "book-room", Description: "Reserves a meeting room for a date and a number of people."},
		{Name: "expenses", Description: "Files an expense claim from a receipt.", Keywords: []string{"reimbursement"}},
		{Name: "getUserId"},
		{Name: "leave", Description: "提交请假申请，查询剩余年假天数。"},
		{Name: "invoice", Description: "開立電子發票，並寄給客戶。"},
	}
}

func officeWithExamples() []skills.Listing {
	listings := office()
	listings[0].Examples = []string{"do I need an umbrella today", "what is it like outside", "how do I dress for the cold"}
	listings[1].Examples = []string{"how do I say thanks in French", "what is the German for dog", "say hello in Spanish"}
	return listings
}

// route returns the skill that fires, or skills.NoSkill.
func route(listings []skills.Listing, request string) string {
	matches, fits := lexical.Train(listings).Rank(request, 1)
	if !fits {
		return skills.NoSkill
	}
	return matches[0].Skill
}

func ranking(index *lexical.Index, request string) []lexical.Match {
	matches, _ := index.Rank(request, 1000)
	return matches
}

var _ = Describe("Ranking", func() {
	DescribeTable("fires the skill that shares key words, alone or among others, whoever has examples",
		func(request, skill string) {
			alone := slices.DeleteFunc(office(), func(l skills.Listing) bool { return l.Name != skill })
			Expect(route(alone, request)).To(Equal(skill))
			Expect(route(office(), request)).To(Equal(skill))
			Expect(route(officeWithExamples(), request)).To(Equal(skill))
		},
		Entry("in a paraphrase", "Will there be rain in Oslo tomorrow?", "weather"),
		Entry("in another inflection", "I am reserving rooms", "book-room"),
		Entry("misspelt", "wether forcast", "weather"),
		Entry("in full-width capitals", "ＷＥＡＴＨＥＲ", "weather"),
		Entry("among its keywords", "how do I get a reimbursement", "expenses"),
		Entry("inside an identifier", "what is the id of this user", "getUserId"),
		Entry("in Simplified Chinese", "我今年还剩几天年假？", "leave"),
		Entry("in a Chinese word that holds a particle", "我想请假", "leave"),
		Entry("in Traditional Chinese", "幫我開一張發票", "invoice"),
		Entry("in Traditional for a Simplified description", "查詢申請", "leave"),
		Entry("in Simplified for a Traditional description", "帮我开张发票", "invoice"),
		Entry("in mixed scripts", "帮我translate一下", "translate"),
	)

	DescribeTable("abstains in a catalogue of any size",
		func(request string) {
			for size := range len(office()) + 1 {
				Expect(route(office()[:size], request)).To(Equal(skills.NoSkill), "%d skills", size)
				Expect(route(officeWithExamples()[:size], request)).To(Equal(skills.NoSkill), "%d with examples", size)
			}
		},
		Entry("on another topic", "Who won the football match last night?"),
		Entry("when only the phrasing is like an example's", "what is the capital of Peru"),
		Entry("on another topic in Chinese", "给我讲一个笑话吧"),
		Entry("on function words", "for a from the and"),
		Entry("on an empty request", ""),
		Entry("on symbols and broken UTF-8", "?! 🙂 \xff\x00"),
	)

	DescribeTable("fires on one key word of a long request and a description in two languages",
		func(request string) {
			listings := append(office(), skills.Listing{
				Name:        "debug",
				Description: "Finds the cause of a crash, exception or stack trace. 排查程序的报错、崩溃和异常。",
			})
			Expect(route(listings, request)).To(Equal("debug"))
		},
		Entry("in English", "Our app crashes at startup since yesterday's upgrade"),
		Entry("in Chinese", "昨天升级之后应用一打开就崩溃"),
	)

	It("learns words from examples that the description lacks", func() {
		Expect(route(office(), "should I take an umbrella")).To(Equal(skills.NoSkill))
		Expect(route(officeWithExamples(), "should I take an umbrella")).To(Equal("weather"))
	})

	It("tells many overlapping skills apart by their examples", func() {
		g := newGenerator()
		index := lexical.Train(g.catalogue(30, 30))
		hits := 0
		for i := range 300 {
			if ranking(index, g.text(i%30, 12))[0].Skill == fmt.Sprintf("skill-%d", i%30) {
				hits++
			}
		}
		Expect(hits).To(BeNumerically(">=", 270))
	})

	DescribeTable("learns from examples what single words do not say",
		func(request, skill string) {
			Expect(route([]skills.Listing{
				{Name: "a", Examples: []string{"cancel my order", "renew my plan"}},
				{Name: "b", Examples: []string{"cancel my plan", "renew my order"}},
				{Name: "c", Examples: []string{"track 4471", "track 90210"}},
				{Name: "d", Examples: []string{"track", "track it"}},
			}, request)).To(Equal(skill))
		},
		Entry("words that go together, in any order", "the order, cancel", "a"),
		Entry("the same word in other company", "the plan, cancel", "b"),
		Entry("that a number belongs there", "track 83", "c"),
	)

	It("keeps nothing of one request for the next", func() {
		index := lexical.Train(officeWithExamples())
		want := ranking(index, "say rain in French")
		ranking(index, newGenerator().text(1, 5000)+" weather receipt")
		Expect(ranking(index, "say rain in French")).To(Equal(want))
	})

	It("leaves a skill's score alone when others gain examples", func() {
		const request = "file my receipt"
		Expect(ranking(lexical.Train(officeWithExamples()), request)[0]).
			To(Equal(ranking(lexical.Train(office()), request)[0]))
	})

	It("gives matches even when it abstains, with ties by name", func() {
		matches, fits := lexical.Train(office()).Rank("zzz", 3)
		Expect(fits).To(BeFalse())
		Expect(matches).To(Equal([]lexical.Match{{Skill: "book-room"}, {Skill: "expenses"}, {Skill: "getUserId"}}))
	})

	It("cuts the same ranking and gives the same decision at any limit", func() {
		const request = "translate the weather forecast for the meeting"
		index := lexical.Train(office())
		all := ranking(index, request)
		Expect(all).To(HaveLen(len(office())))
		Expect([]string{all[0].Skill, all[1].Skill, all[2].Skill}).To(Equal([]string{"weather", "translate", "book-room"}))
		for limit := -1; limit <= len(all); limit++ {
			matches, fits := index.Rank(request, limit)
			Expect(matches).To(HaveExactElements(all[:max(limit, 0)]))
			Expect(fits).To(BeTrue())
		}
	})

	It("copes with skills and examples that hold no words", func() {
		listings := append(office(), skills.Listing{Name: "-", Examples: []string{"", "…"}})
		Expect(route(listings, "weather forecast")).To(Equal("weather"))
	})
})

var _ = Describe("Determinism", func() {
	It("gives the same scores for any order of listings, and leaves that order alone", func() {
		g := newGenerator()
		listings, request := g.catalogue(20, 5), g.text(3, 9)
		want := ranking(lexical.Train(listings), request)
		slices.Reverse(listings)
		Expect(ranking(lexical.Train(listings), request)).To(Equal(want))
		Expect(listings[0].Name).To(Equal("skill-19"))
	})

	It("gives the same scores to concurrent callers", func() {
		index := lexical.Train(officeWithExamples())
		results := make([][]lexical.Match, 8)
		var callers sync.WaitGroup
		for i := range results {
			callers.Go(func() { results[i] = ranking(index, "say rain in French") })
		}
		callers.Wait()
		Expect(results).To(HaveEach(Equal(ranking(index, "say rain in French"))))
	})

	// Users commit baselines, so a change of these numbers is a change that they will notice.
	It("gives these exact scores on every processor", func() {
		matches, _ := lexical.Train(officeWithExamples()).Rank("how do I say I need an umbrella in the meeting room", 3)
		Expect(fmt.Sprint(matches)).To(Equal(
			"[{book-room 0.3567999303340912} {weather 0.20314037799835205} {expenses 0}]"))
	})
})

var _ = Describe("A description that turns requests away", func() {
	scoreOfSummary := func(description, request string) float64 {
		matches := ranking(lexical.Train([]skills.Listing{
			{Name: "summary", Description: description},
			{Name: "pay-back", Description: "Returns money."},
		}), request)
		return matches[slices.IndexFunc(matches, func(m lexical.Match) bool { return m.Skill == "summary" })].Score
	}

	DescribeTable("draws what it claims, and not what it disclaims",
		func(description string) {
			claimed, disclaimed := "sales", "refunds"
			if !strings.Contains(description, claimed) {
				claimed, disclaimed = "销售", "退款"
			}
			Expect(scoreOfSummary(description, claimed)).To(BeNumerically(">", 0.1))
			Expect(scoreOfSummary(description, disclaimed)).To(BeZero())
		},
		func(description string) string { return description },
		Entry(nil, "Totals sales. Not for refunds."),
		Entry(nil, "Totals sales, not refunds."),
		Entry(nil, "DO NOT USE FOR: refunds. Totals sales."),
		Entry(nil, "Totals sales. Not for disputes\nor refunds."),
		Entry(nil, "Totals sales; does not handle refunds."),
		Entry(nil, "Totals sales. For refunds, disputes and credit, use pay-back."),
		Entry(nil, "Totals sales (for refunds, see `pay-back`)."),
		Entry(nil, "Totals sales. Use the pay-back skill for refunds."),
		Entry(nil, "汇总销售额。不适用于退款。"),
		Entry(nil, "彙總銷售額，退款請用 pay-back。"),
	)

	DescribeTable("keeps a clause that only looks like a disclaimer",
		func(description string) {
			Expect(scoreOfSummary(description, "refunds")).To(BeNumerically(">", 0.1))
		},
		func(description string) string { return description },
		Entry(nil, "Use when the books do not match the refunds."),
		Entry(nil, "For refunds, use summary."),
		Entry(nil, "For refunds, use read-only mode."),
		Entry(nil, "Runs after pay-back to total the refunds."),
	)
})
