package lexical_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("A conversation", func() {
	const forecast = "weather forecast for Oslo"
	last := func(requests ...string) string {
		n := len(requests) - 1
		ranking := lexical.Train(office()).RankAfter(requests[:n], requests[n], 1, lexical.DefaultBar)
		if !ranking.Fits {
			return skills.NoSkill
		}
		return ranking.Matches[0].Skill
	}

	DescribeTable("repeats the skill for a request that points back",
		func(request string) {
			Expect(last(request)).To(Equal(skills.NoSkill))
			Expect(last(forecast, request)).To(Equal("weather"))
		},
		func(request string) string { return request },
		Entry(nil, "the same, but for Shanghai"),
		Entry(nil, "Thanks! What about Friday?"),
		Entry(nil, "And in Paris?"),
		Entry(nil, "and tomorrow?"),
		Entry(nil, "do it again"),
		Entry(nil, "Make it Bergen instead"),
		Entry(nil, "那上海呢？"),
		Entry(nil, "換成台北"),
	)

	DescribeTable("stays quiet for small talk and other topics",
		func(request string) { Expect(last(forecast, request)).To(Equal(skills.NoSkill)) },
		func(request string) string { return request },
		Entry(nil, "thanks"),
		Entry(nil, "Thanks again!"),
		Entry(nil, "ok, great"),
		Entry(nil, "same to you"),
		Entry(nil, "I'm fine, and you?"),
		Entry(nil, "How about you?"),
		Entry(nil, "and tell me a joke"),
		Entry(nil, "Who won the match?"),
		Entry(nil, "谢谢，再见"),
		Entry(nil, "我很好，你呢？"),
		Entry(nil, ""),
	)

	It("lets a request that fits by itself change the skill", func() {
		Expect(last(forecast, "what about a meeting room")).To(Equal("book-room"))
	})

	It("follows a chain back to its nearest request, and no further", func() {
		Expect(last("translate this text", forecast, "and in Paris?", "and tomorrow?")).To(Equal("weather"))
		Expect(last(forecast, "Who won the match?", "and in Paris?")).To(Equal(skills.NoSkill))
	})
})

var _ = Describe("The bar", func() {
	It("fires up to the confidence, and not beyond", func() {
		index := lexical.Train(office())
		at := func(bar float64) lexical.Ranking { return index.RankAfter(nil, "rain in Oslo", 1, bar) }
		confidence := at(lexical.DefaultBar).Confidence
		Expect(at(confidence).Fits).To(BeTrue())
		Expect(at(confidence + 0.001).Fits).To(BeFalse())
		Expect(at(confidence + 0.001).Confidence).To(Equal(confidence))
	})

	It("never fires without any evidence", func() {
		Expect(lexical.Train(office()).RankAfter(nil, "zzz", 1, 0).Fits).To(BeFalse())
	})
})
