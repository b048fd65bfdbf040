package lexical_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

// productTeam is large enough that one shared word in a long request is under the bar.
func productTeam(plugin string) []skills.Listing {
	listings := append(newGenerator().catalogue(60, 0), []skills.Listing{
		{Name: "develop-adr", Description: "Creates an Architecture Decision Record, with context and consequences."},
		{Name: "develop-risk-log", Description: "Lists what could go wrong, with an owner for each entry."},
		{Name: "write-sow", Description: "Sets out the scope, price and dates of a contract with a supplier."},
		{Name: "critic", Description: "Reviews a skill for unclear instructions, typos and missing steps."},
		{Name: "orders", Description: "Looks up where a customer's parcel is, and when it should arrive."},
	}...)
	for i := range listings {
		listings[i].Name = plugin + listings[i].Name
	}
	return listings
}

const aside = " about moving the billing service from nightly batches to streaming queues, because finance keeps " +
	"complaining that totals lag behind reality during holiday peaks across European warehouses, American shops, " +
	"Japanese kiosks, mobile apps, partner portals and several legacy mainframes nobody fully understands anymore"

var _ = Describe("A request that names a skill", func() {
	DescribeTable("fires it, in a plugin or not",
		func(request, skill string) {
			Expect(route(productTeam(""), request+aside)).To(Equal(skill))
			Expect(route(productTeam("team:"), request+aside)).To(Equal("team:" + skill))
		},
		Entry("by an acronym that the description spells out", "Write an ADR", "develop-adr"),
		Entry("by that acronym in small letters", "draft two adrs", "develop-adr"),
		Entry("by that acronym within Chinese", "写一份ADR", "develop-adr"),
		Entry("by another acronym, in capitals", "I need a SOW", "write-sow"),
		Entry("as a command", "/orders", "orders"),
		Entry("as a command in a sentence", "Please do /write-sow,", "write-sow"),
		Entry("with a dollar sign", "Ask $critic", "critic"),
		Entry("as a skill", "Maybe the critic skill knows", "critic"),
		Entry("in words", "Developing a risk log", "develop-risk-log"),
		Entry("in words, without its family", "Start a risk log", "develop-risk-log"),
	)

	DescribeTable("still abstains on what only looks like a name",
		func(request string) { Expect(route(productTeam(""), request+aside)).To(Equal(skills.NoSkill)) },
		Entry("a verb of one name", "Write a poem"),
		Entry("a verb of several", "Develop a theory"),
		Entry("a verb in capitals", "WRITE a poem"),
		Entry("an acronym that is an everyday word", "Do not sow doubt"),
		Entry("a path", "Why is GET /orders slow? Think"),
		Entry("a longer path", "/orders/17 fails. Think"),
		Entry("a name that it refuses", "A poem, not an ADR,"),
	)

	It("puts a skill that is called for before one that fits better, but not one that is only mentioned", func() {
		const review = " for unclear instructions, typos and missing steps"
		Expect(route(productTeam(""), "Review write-sow"+review)).To(Equal("critic"))
		Expect(route(productTeam(""), "Use write-sow"+review)).To(Equal("write-sow"))
		Expect(route(productTeam(""), "Do not use write-sow. Look"+review)).To(Equal("critic"))
	})

	It("holds a mention to a raised bar, but not a call", func() {
		index := lexical.Train(productTeam(""))
		Expect(index.RankAfter(nil, "Write an ADR"+aside, 1, 2).Fits).To(BeFalse())
		Expect(index.RankAfter(nil, "/develop-adr"+aside, 1, 2).Fits).To(BeTrue())
	})
})

var _ = Describe("A plugin's name", func() {
	It("changes no score", func() {
		const request = "Where is the parcel for our team?"
		plain := ranking(lexical.Train(productTeam("")), request)
		for i := range plain {
			plain[i].Skill = "team:" + plain[i].Skill
		}
		Expect(ranking(lexical.Train(productTeam("team:")), request)).To(Equal(plain))
	})

	It("tells skills of one name apart", func() {
		listings := []skills.Listing{
			{Name: "discord:access", Description: "Says who may send messages."},
			{Name: "telegram:access", Description: "Says who may send messages."},
		}
		Expect(route(listings, "Who may send me Telegram messages?")).To(Equal("telegram:access"))
		Expect(route(listings, "/telegram:access like on Discord, Discord")).To(Equal("telegram:access"))
	})

	It("is not needed in a referral", func() {
		listings := []skills.Listing{
			{Name: "shop:summary", Description: "Totals sales. For refunds, use pay-back."},
			{Name: "shop:pay-back", Description: "Returns money."},
		}
		Expect(route(listings, "refunds")).To(Equal(skills.NoSkill))
	})
})
