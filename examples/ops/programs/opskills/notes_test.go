package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("clean",
	func(content, want string) { Expect(clean(cleanInput{content})).To(Equal(cleanOutput{want})) },
	Entry("turns markup into lines", "<p>Tea &amp; <b>cake</b></p><p>at four</p>", "Tea & cake\nat four"),
	Entry("drops time stamps and fillers", "[09:30] Um, we start.\r\n嗯，开始吧", "we start.\n开始吧"),
	Entry("drops blank and repeated lines", "yes\n\n yes\nno\nyes", "yes\nno\nyes"),
	Entry("spares what only looks like noise", "The sum of a < b > c, an umbrella, <ops@example.com>", "The sum of a < b > c, an umbrella, <ops@example.com>"),
)

var _ = Describe("summarize", func() {
	const notes = "Lunch was late. The kettle launch moves to May. It rained. Kettle stock is low. The launch needs kettle stock."

	DescribeTable("quotes the central sentences",
		func(limit int, want string) {
			Expect(summarize(summaryInput{notes, limit})).To(Equal(summaryOutput{want}))
		},
		Entry("in their own order", 2000, "The kettle launch moves to May. The launch needs kettle stock."),
		Entry("as far as they fit", 61, "The launch needs kettle stock."),
		Entry("cutting the best if none fits", 11, "The launch…"),
	)

	It("refuses blank content", func() {
		Expect(summarize(summaryInput{" \n ", 100})).Error().To(MatchError("the content is blank"))
	})
})

var _ = DescribeTable("extractTodos",
	func(content string, want []todo) {
		Expect(extractTodos(todosInput{content})).To(Equal(todosOutput{want}))
	},
	Entry("reads an owner and a date", "The Design team will ship v1.5 by Friday.", []todo{{"ship v1.5", "Design team", "Friday"}}),
	Entry("reads Chinese", "会议结束。客服组负责在周五前更新话术。", []todo{{"更新话术", "客服组", "周五"}}),
	Entry("takes marked lines with no owner", "TODO: book a room\n- [ ] order tea", []todo{{Task: "book a room"}, {Task: "order tea"}}),
	Entry("passes over forecasts and empty markers", "It will rain. Prices in May will rise.\nTODO:", []todo{}),
)
