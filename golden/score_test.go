package golden_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
)

var _ = Describe("Scoring a trial", func() {
	const falseTrigger, quiet = true, false
	score := func(expect, not string, answer golden.Answer) golden.Score {
		c := golden.Case{Expect: strings.Fields(expect), Not: strings.Fields(not)}
		return c.Score(answer, []string{"helper"})
	}

	DescribeTable("holds what fired against the labels",
		func(expect, not, fired string, outcome golden.Outcome, triggered bool) {
			got := score(expect, not, golden.Answer{Fired: strings.Fields(fired)})
			Expect(got).To(And(HaveField("Outcome", outcome), HaveField("FalseTrigger", triggered)))
		},
		EntryDescription("expect [%s], not [%s], fired [%s]: %s, false trigger %t"),
		Entry(nil, "a", "", "a", golden.Correct, quiet),
		Entry(nil, "a", "", "", golden.Wrong, quiet),
		Entry(nil, "a", "", "b", golden.Wrong, quiet),
		Entry(nil, "a", "", "a b", golden.Wrong, quiet),
		Entry(nil, "a b", "", "a b", golden.Correct, quiet),
		Entry(nil, "a", "", "helper a", golden.Correct, quiet),
		Entry(nil, "a", "", "helper", golden.Wrong, quiet),
		Entry(nil, "helper", "", "helper", golden.Correct, quiet),
		Entry(nil, "a no_skill", "", "", golden.Correct, quiet),
		Entry(nil, "a no_skill", "", "a", golden.Correct, quiet),
		Entry(nil, "a no_skill", "", "b", golden.Wrong, quiet),
		Entry(nil, "no_skill", "", "", golden.Correct, quiet),
		Entry(nil, "no_skill", "", "helper", golden.Correct, quiet),
		Entry(nil, "no_skill", "", "a", golden.Wrong, falseTrigger),
		Entry(nil, "", "a", "", golden.Correct, quiet),
		Entry(nil, "", "a", "b", golden.Correct, quiet),
		Entry(nil, "", "a", "b a", golden.Wrong, falseTrigger),
		Entry(nil, "", "helper", "helper", golden.Wrong, falseTrigger),
		Entry(nil, "a", "b", "a b", golden.Wrong, falseTrigger),
		Entry(nil, "a", "b", "c", golden.Wrong, quiet),
	)

	It("takes a malformed answer as a miss on a positive and a false trigger on a negative", func() {
		Expect(score("a", "", golden.Answer{Fired: []string{"a"}, Malformed: true})).To(Equal(golden.Score{Outcome: golden.Malformed}))
		Expect(score("no_skill", "", golden.Answer{Malformed: true}).FalseTrigger).To(BeTrue())
		Expect(score("", "a", golden.Answer{Malformed: true}).FalseTrigger).To(BeTrue())
	})

	It("takes an error as no evidence, whatever fired before it", func() {
		Expect(score("no_skill", "", golden.Answer{Fired: []string{"a"}, Errored: true})).To(Equal(golden.Score{Outcome: golden.Error}))
	})
})
