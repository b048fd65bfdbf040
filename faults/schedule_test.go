package faults_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults"
)

var _ = Describe("a schedule", func() {
	DescribeTable("picks calls, on each route apart",
		func(text string, statuses ...int) {
			s := openShop("server_error:" + text)
			Expect(s.statuses("GET /a", 4)).To(Equal(statuses))
			Expect(s.statuses("GET /b", 4)).To(Equal(statuses))
		},
		Entry("by default the first", "", 503, 200, 200, 200),
		Entry("the first few", "first=2", 503, 503, 200, 200),
		Entry("by number", "calls=2,4", 200, 503, 200, 503),
		Entry("all", "always", 503, 503, 503, 503),
		Entry("inside a window", "until=1h", 503, 503, 503, 503),
		Entry("none before a window", "from=1h", 200, 200, 200, 200),
		Entry("none after a window", "until=1ns", 200, 200, 200, 200),
		Entry("that meet every condition", "first=3,calls=3,4,until=1h", 200, 200, 503, 200),
	)

	DescribeTable("counts only the calls of its route",
		func(route string) {
			s := openShop("server_error:route=" + route)
			Expect(append(s.statuses("GET /a", 1), s.statuses("GET /b/c", 2)...)).To(Equal([]int{200, 503, 200}))
		},
		Entry(nil, "b"), Entry(nil, "/b/c"), Entry(nil, "GET /b/c"),
	)

	It("gives a call to the first fault that is due", func() {
		Expect(openShop("rate_limit", "server_error:first=2").statuses("GET /a", 3)).To(Equal([]int{429, 503, 200}))
	})

	It("draws from the seed alone, whatever other routes are called", func() {
		drawn := func(seed uint64, others int) []int {
			s := openWith(faults.Options{Faults: parsed("server_error:probability=0.25"), Seed: seed})
			s.statuses("GET /other", others)
			return s.statuses("GET /a", 200)
		}
		first := drawn(1, 0)
		Expect(drawn(1, 7)).To(Equal(first))
		Expect(drawn(2, 0)).NotTo(Equal(first))
		Expect(len(slices.DeleteFunc(first, func(status int) bool { return status == 200 }))).To(BeNumerically("~", 50, 20))
	})
})
