package target

import (
	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

var _ = ginkgo.It("A cost cap starts no second call before it knows what the first one cost", func() {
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

var _ = ginkgo.It("A cost cap that calls in flight have filled waits to see what they really cost", func() {
	m := &meter{Budget: NewBudget(Caps{Cost: 1}), prices: &Prices{Output: 1000}, highest: 0.6, answered: 5}
	settle, err := m.Reserve(10)
	Expect(err).NotTo(HaveOccurred())
	second := make(chan error, 1)
	go func() {
		_, err := m.Reserve(10)
		second <- err
	}()
	Consistently(second).ShouldNot(Receive())
	settle(model.Usage{Input: 10, Output: 10}, true)
	Eventually(second).Should(Receive(Succeed()))
})
