package admission_test

import (
	"context"
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/admission"
)

func settledInFlight(h history) int {
	late := slices.Sorted(slices.Values(h.inFlight[len(h.inFlight)/2:]))
	return late[len(late)/2]
}

func always(latency time.Duration, result admission.Result) server {
	return func(time.Duration) (time.Duration, admission.Result) { return latency, result }
}

var _ = Describe("concurrency", func() {
	DescribeTable("settles at what the endpoint can serve", func(serve server, want int) {
		Expect(settledInFlight(simulate(admission.Limits{}, 1000, serve))).To(Equal(want))
	},
		Entry("a hosted API", steady(200*time.Millisecond), admission.MaxWindow),
		Entry("a hosted API whose latency varies", jittery(1), admission.MaxWindow),
		Entry("a local server with one slot", queueing(1, time.Second), 1),
		Entry("a local server with four slots", queueing(4, time.Second), 4),
	)

	It("does not queue a slow local server into timeouts", func() {
		Expect(slices.Max(simulate(admission.Limits{}, 100, queueing(1, 6*time.Second)).inFlight)).To(BeNumerically("<=", 4))
	})

	It("stays where the user fixed it", func() {
		h := simulate(admission.Limits{Concurrency: 16}, 200, queueing(1, time.Second))
		Expect(slices.Max(h.inFlight)).To(Equal(16))
		Expect(settledInFlight(h)).To(Equal(16))
	})
})

var _ = Describe("rate limits", func() {
	DescribeTable("that are declared are used to 80%", func(limits admission.Limits) {
		starts := simulate(limits, 200, steady(time.Millisecond)).starts
		Expect(slices.IndexFunc(starts, func(at time.Duration) bool { return at >= time.Minute })).To(Equal(80))
	},
		Entry("requests", admission.Limits{RequestsPerMinute: 100}),
		Entry("tokens", admission.Limits{TokensPerMinute: 100_000}),
	)

	DescribeTable("of 10 a second that are not declared are learnt", func(allow func(time.Duration) bool, within time.Duration) {
		h := simulate(admission.Limits{}, 500, limited(allow, 50*time.Millisecond, time.Second))
		Expect(h.answered).To(Equal(500))
		Expect(h.took).To(BeNumerically("<", within))
		Expect(h.refused).To(BeNumerically("<", 25))
	},
		Entry("a token bucket", bucket(10, 10), 56*time.Second),
		Entry("a fixed window", fixedWindow(10), 56*time.Second),
		Entry("a sliding window", slidingWindow(10), 56*time.Second),
		Entry("a bucket with no burst", bucket(10, 1), 65*time.Second),
	)

	It("are not imagined from refusals that come at random", func() {
		Expect(simulate(admission.Limits{}, 500, limited(mostlyAllowed(0.95), 50*time.Millisecond, time.Second)).took).To(BeNumerically("<", 3*time.Minute))
	})

	It("start nothing until Retry-After has passed", func() {
		calls := 0
		h := simulate(admission.Limits{}, 20, limited(func(time.Duration) bool { calls++; return calls != 2 }, time.Second, 7*time.Second))
		Expect(h.starts[4]).To(BeNumerically(">=", 7*time.Second))
	})

	DescribeTable("read Retry-After", func(header http.Header, want time.Duration) {
		Expect(admission.RetryAfter(header, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))).To(Equal(want))
	},
		Entry("in seconds", http.Header{"Retry-After": {"1.5"}}, 1500*time.Millisecond),
		Entry("as a date", http.Header{"Retry-After": {"Tue, 01 Jan 2030 00:00:09 GMT"}}, 9*time.Second),
		Entry("by the server's clock", http.Header{"Retry-After": {"Tue, 01 Jan 2030 01:00:09 GMT"}, "Date": {"Tue, 01 Jan 2030 01:00:07 GMT"}}, 2*time.Second),
		Entry("as nothing when it is nonsense", http.Header{"Retry-After": {"soon"}}, time.Duration(0)),
	)
})

var _ = Describe("an endpoint", func() {
	DescribeTable("is given up", func(serve server, within time.Duration) {
		h := simulate(admission.Limits{}, 1000, serve)
		Expect(h.gaveUp).To(HaveOccurred())
		Expect(h.took).To(BeNumerically("<=", within))
		Expect(h.refused).To(BeNumerically("<", 50))
	},
		Entry("in seconds when it is dead", always(time.Millisecond, failing(admission.Failed, 0)), 8*time.Second),
		Entry("after one round of timeouts when it hangs", always(30*time.Second, failing(admission.Slow, 0)), 30*time.Second),
		Entry("at once when it refuses the key", always(time.Millisecond, failing(admission.Broken, 0)), time.Millisecond),
		Entry("in seconds when it only ever says 429", always(time.Millisecond, failing(admission.Limited, time.Second)), 8*time.Second),
		Entry("at once when it asks for an hour's wait", always(time.Millisecond, failing(admission.Limited, time.Hour)), time.Millisecond),
		Entry("after a few calls when it rejects every one", always(time.Millisecond, failing(admission.Refused, 0)), time.Second),
	)

	It("that has answered is given time to come back", func() {
		h := simulate(admission.Limits{}, 2000, func(at time.Duration) (time.Duration, admission.Result) {
			if at > time.Second && at < 12*time.Second {
				return time.Millisecond, failing(admission.Failed, 0)
			}
			return 100 * time.Millisecond, admission.Result{}
		})
		Expect(h.gaveUp).NotTo(HaveOccurred())
		Expect(h.answered).To(Equal(2000))
	})
})

var _ = Describe("a limiter", func() {
	var limiter *admission.Limiter
	var first admission.Ticket
	var second chan error
	var cancel context.CancelFunc

	BeforeEach(func() {
		limiter, second = admission.NewLimiter(admission.Limits{Concurrency: 1}), make(chan error, 1)
		var ctx context.Context
		ctx, cancel = context.WithCancel(context.Background())
		DeferCleanup(cancel)
		first, _ = limiter.Acquire(ctx, 0, false)
		go func(limiter *admission.Limiter, second chan error) {
			_, err := limiter.Acquire(ctx, 0, false)
			second <- err
		}(limiter, second)
		Consistently(second, "20ms").ShouldNot(Receive())
	})

	It("lets a waiting call through when another ends", func() {
		limiter.Release(first, admission.Result{})
		Eventually(second).Should(Receive(Succeed()))
	})

	It("turns a waiting call away when the endpoint is given up", func() {
		limiter.Release(first, failing(admission.Broken, 0))
		Eventually(second).Should(Receive(BeAssignableToTypeOf(&admission.GaveUpError{})))
	})

	It("lets a waiting call be cancelled", func() {
		cancel()
		Eventually(second).Should(Receive(MatchError(context.Canceled)))
	})
})
