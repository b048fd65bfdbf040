package draft

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("A drafted request", func() {
	refund := &skills.Skill{
		Listing: skills.Listing{Name: "pay-back", Description: "Refunds an order when the customer asks for their money."},
		Written: []skills.Written{{Markdown: true, Body: []byte("Look up the purchase and check the date of delivery first.")}},
	}
	plan := &Plan{offered: []*skills.Skill{refund}}

	DescribeTable("for a skill",
		func(input string, flaw Flaw) {
			Expect(plan.flaw(batch{kind: Requests, skill: refund, language: "English"}, input)).To(Equal(flaw))
		},
		Entry(nil, "the kettle arrived broken, can I get a refund?", Flaw("")),
		Entry(nil, "Sorry to bother you, I was charged twice: <b>42 €</b>", Flaw("")),
		Entry(nil, "Here is the receipt, the shoes never came", Flaw("")),
		Entry(nil, "[urgent] charged twice for one kettle", Flaw("")),
		Entry(nil, "Please refund my orders", Echo),
		Entry(nil, "Kettle broke yesterday, so act when the customer asks for their money", Echo),
		Entry(nil, "Run pay-back on the kettle", NamesSkill),
		Entry(nil, "/refund the broken kettle", NamesSkill),
		Entry(nil, "/tmp/receipt.pdf shows two charges", Flaw("")),
		Entry(nil, "What does this skill do with kettles?", NamesSkill),
		Entry(nil, "Look up the purchase and check the date of delivery", Copied),
		Entry(nil, "A polite question", Copied),
		Entry(nil, "Ich möchte bitte mein Geld für die Kanne", WrongLanguage),
		Entry(nil, "Sure! Here you go", NotARequest),
		Entry(nil, "Message 2", NotARequest),
		Entry(nil, "Hi, I am [Your Name] and my kettle broke", NotARequest),
		Entry(nil, "Broken kettles:", NotARequest),
		Entry(nil, "kettle kettle kettle broke broke", NotARequest),
		Entry(nil, "?! 12 34", NotARequest),
		Entry("a whole page", "kettle "+strings.Repeat("x", 1000), NotARequest),
	)

	It("is not trusted in a reply that is nearly all rubbish", func() {
		b, texts := batch{kind: Requests, skill: refund}, strings.Split("Template: Kettle Notes"+strings.Repeat("|Summary:", 10), "|")
		Expect(plan.flaws(b, texts)[0]).To(Equal(AmongRubbish))
		Expect(plan.flaws(b, texts[:4])[0]).To(BeEmpty())
	})

	It("for no skill may be one word, and may not echo any description", func() {
		Expect(plan.flaw(batch{kind: NoSkill}, "thanks")).To(BeEmpty())
		Expect(plan.flaw(batch{kind: NoSkill}, "refund the order")).To(Equal(Echo))
	})

	It("is judged in a script without spaces too", func() {
		chinese := &skills.Skill{Listing: skills.Listing{Name: "tui", Description: "为客户办理订单退款"}}
		b := batch{kind: Requests, skill: chinese, language: "Chinese"}
		Expect(plan.flaw(b, "请办理订单退款")).To(Equal(Echo))
		Expect(plan.flaw(b, "水壶坏了，我想把钱要回来")).To(BeEmpty())
		Expect(plan.flaw(b, "kettle broke")).To(Equal(WrongLanguage))
	})
})

var _ = Describe("Languages", func() {
	DescribeTable("are told by script or by small words",
		func(text, name string) { Expect(detect(text)).To(Equal(name)) },
		Entry(nil, "Where is the parcel that I ordered?", "English"),
		Entry(nil, "Wo ist meine Bestellung?", "German"),
		Entry(nil, "Necesito el recibo de mi pedido", "Spanish"),
		Entry(nil, "注文をキャンセルしたい", "Japanese"),
		Entry(nil, "帮我写一个 PRD", "Chinese"),
		Entry(nil, "Где мой заказ?", "Russian"),
		Entry(nil, "Де мій лист?", "Ukrainian"),
		Entry(nil, "What is the meaning of the letter π here?", "English"),
		Entry(nil, "refund order 7", ""),
	)

	It("come from descriptions and from cases, but not from drafts", func() {
		offered := []*skills.Skill{{Listing: skills.Listing{Description: "Use this when the parcel is late."}}}
		cases := []golden.Case{
			{Input: "Wo ist meine Bestellung?"}, {Input: "parcel"}, {Input: "Где мой заказ?", Origin: golden.ModelLabelled},
		}
		Expect(languagesOf(cases, offered)).To(HaveExactElements("English", "German"))
	})
})
