package target

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/anthropic"
	"github.com/skilldrill/skilldrill/engine/model/openai"
)

var _ = DescribeTable("The price of cached tokens", func(prices Prices, vendor model.Vendor, want float64) {
	used := model.Usage{Input: 10e6, CacheRead: 6e6, CacheWrite: 3e6, CacheWriteHour: 1e6, Output: 1e6, Reasoning: 5e5}
	Expect(prices.At(vendor).Cost(used)).To(BeNumerically("~", want, 1e-9))
},
	Entry("has no discount that is not known", Prices{Input: 2, Output: 10}, openai.Vendor(), 2+12+5+4+10.0),
	Entry("has Anthropic's discount", Prices{Input: 2, Output: 10}, anthropic.Vendor(), 2+1.2+5+4+10),
	Entry("is as written", Prices{Input: 2, Output: 10, CacheRead: new(0.0), CacheWrite: new(1.0), CacheWriteHour: new(3.0)},
		anthropic.Vendor(), 2+0+2+3+10.0),
)

var _ = It("A cost cap starts no second call before it knows what the first one cost", func() {
	m := &meter{Budget: NewBudget(Caps{Cost: 1}), prices: &Prices{Input: 1, Output: 100}}
	settle, err := m.Reserve(10)
	Expect(err).NotTo(HaveOccurred())
	second := make(chan error, 1)
	go func() {
		_, err := m.Reserve(10)
		second <- err
	}()
	Consistently(second).ShouldNot(Receive())
	settle(model.Usage{Input: 10, Output: 6000, Reasoning: 5990}, true)
	Eventually(second).Should(Receive(MatchError(ContainSubstring("cost cap"))))
})
