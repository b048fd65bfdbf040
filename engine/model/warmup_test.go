package model_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
)

// held is a provider whose calls each end when they are given an error or nil.
type held struct {
	madeUp
	started atomic.Int32
	ends    chan error
}

func (h *held) Send(context.Context, model.Question, *model.Exchange) (model.Reply, error) {
	h.started.Add(1)
	return model.Reply{Text: "Yes."}, <-h.ends
}

var _ = Describe("Calls that start together", func() {
	start := func(sharedBytes int, timeout time.Duration) *held {
		h := &held{ends: make(chan error)}
		config := model.Config{SystemPrompt: strings.Repeat("a", sharedBytes)}
		client, err := model.NewClient(h, config, []model.Tool{{Name: "pay"}}, "", timeout)
		Expect(err).NotTo(HaveOccurred())
		caller := &model.Caller{Client: client, Limiter: admission.NewLimiter(admission.Limits{Concurrency: 8})}
		var calls sync.WaitGroup
		for range 5 {
			calls.Go(func() { _, _ = caller.Call(context.Background(), model.Prompt("Hi")) })
		}
		DeferCleanup(func() { close(h.ends); calls.Wait() })
		return h
	}

	It("go one at a time until the provider has read the catalogue", func() {
		h := start(20_000, time.Minute)
		h.ends <- model.Failf(model.Refused, "no")
		Eventually(h.started.Load).Should(BeEquivalentTo(2))
		Consistently(h.started.Load).Should(BeEquivalentTo(2))
		h.ends <- nil
		Eventually(h.started.Load).Should(BeEquivalentTo(5))
	})

	It("do not wait out a first call that hangs", func() {
		Eventually(start(20_000, 100*time.Millisecond).started.Load).Should(BeEquivalentTo(5))
	})

	It("do not wait when the catalogue is too small to be cached", func() {
		Eventually(start(100, time.Minute).started.Load).Should(BeEquivalentTo(5))
	})
})
