package main

import (
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("dedupe", func() {
	It("keeps the best hit of each page and of each wording", func() {
		best, other := hit{"/returns", "Returns are free for 30 days.", 0.9}, hit{"/delivery", "Delivery is free.", 0.2}
		hits := []hit{other, {"/returns/#top", "Print a label.", 0.5}, best, {"/faq", "All returns are FREE for 30 days!", 0.7}}
		Expect(dedupe(dedupeInput{hits})).To(Equal(dedupeOutput{[]hit{best, other}}))
	})

	It("keeps five, of 200 characters each", func() {
		var hits []hit
		for i := range 7 {
			hits = append(hits, hit{URL: strconv.Itoa(i), Text: strings.Repeat(strconv.Itoa(i)+"页", 150)})
		}
		Expect(dedupe(dedupeInput{hits})).To(HaveField("Passages", And(HaveLen(5), HaveEach(HaveField("Text", MatchRegexp(`^.{199}…$`))))))
	})
})
