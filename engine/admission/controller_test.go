package admission_test

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
)

type entry struct {
	leave   func(*failure.Failure)
	refused *failure.Failure
}

// watchedContext says when Enter first looks at it, which is after it has taken its place in line.
type watchedContext struct {
	context.Context
	looked func()
}

func (c watchedContext) Done() <-chan struct{} {
	c.looked()
	return c.Context.Done()
}

var _ = Describe("the controller", func() {
	var (
		controller *admission.Controller
		elapsed    atomic.Int64
	)
	BeforeEach(func() {
		elapsed.Store(0)
		controller = admission.NewController(func() time.Time { return time.Unix(1e9, elapsed.Load()) })
	})
	pass := func(duration time.Duration) { elapsed.Add(int64(duration)) }
	enter := func(need admission.Need) func(*failure.Failure) {
		GinkgoHelper()
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		leave, refused := controller.Enter(ctx, need)
		Expect(refused).To(BeNil())
		return leave
	}
	queue := func(ctx context.Context, need admission.Need) <-chan entry {
		inLine, entered := make(chan struct{}), make(chan entry, 1)
		go func() {
			leave, refused := controller.Enter(watchedContext{ctx, sync.OnceFunc(func() { close(inLine) })}, need)
			entered <- entry{leave, refused}
		}()
		<-inLine
		return entered
	}
	admitted := func(entered <-chan entry) func(*failure.Failure) {
		GinkgoHelper()
		got := <-entered
		Expect(got.refused).To(BeNil())
		return got.leave
	}
	locks := func(names ...string) admission.Need { return admission.Need{Skill: "report", Locks: names} }

	Describe("locks", func() {
		It("lets attempts with different locks run together, and takes a repeated name once", func() {
			Expect(enter(locks("a", "a"))).NotTo(BeNil())
			Expect(enter(locks("b"))).NotTo(BeNil())
		})

		It("serves in order of arrival, so that small claims cannot starve a large one", func(ctx SpecContext) {
			leaveA := enter(locks("a"))
			large := queue(ctx, locks("a", "b"))
			small := queue(ctx, locks("b"))
			leaveA(nil)
			leaveLarge := admitted(large)
			Expect(small).NotTo(Receive())
			leaveLarge(nil)
			admitted(small)
		})

		It("holds nothing after a cancelled wait", func(ctx SpecContext) {
			enter(locks("a"))
			impatient, cancel := context.WithCancel(ctx)
			both := queue(impatient, locks("a", "b"))
			behind := queue(ctx, locks("b"))
			cancel()
			Expect((<-both).refused).To(HaveField("Kind", failure.Cancelled))
			admitted(behind)
		})

		It("never shares a lock, deadlocks or leaks, whatever is claimed and cancelled", func() {
			names := []string{"a", "b", "c", "d"}
			rapid.Check(GinkgoT(), func(t *rapid.T) {
				claims := rapid.SliceOfN(rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID), 1, 30).Draw(t, "claims")
				controller := admission.NewController(time.Now)
				patience, stop := context.WithTimeout(context.Background(), 20*time.Second)
				defer stop()
				holders := map[string]*atomic.Int32{"a": {}, "b": {}, "c": {}, "d": {}}
				var shared, stuck atomic.Bool
				var attempts sync.WaitGroup
				for _, claim := range claims {
					ctx, cancel := context.WithCancel(patience)
					defer cancel()
					cancelled := rapid.Bool().Draw(t, "cancelled")
					if cancelled {
						attempts.Go(func() { runtime.Gosched(); cancel() })
					}
					attempts.Go(func() {
						leave, refused := controller.Enter(ctx, locks(claim...))
						if refused != nil {
							stuck.CompareAndSwap(false, !cancelled)
							return
						}
						for _, name := range claim {
							shared.CompareAndSwap(false, holders[name].Add(1) > 1)
						}
						runtime.Gosched()
						for _, name := range claim {
							holders[name].Add(-1)
						}
						leave(nil)
					})
				}
				attempts.Wait()
				_, leaked := controller.Enter(patience, locks(names...))
				if shared.Load() || stuck.Load() || leaked != nil {
					t.Fatalf("shared: %v, stuck: %v, leaked: %v", shared.Load(), stuck.Load(), leaked)
				}
			})
		})
	})

	Describe("a declared rate", func() {
		hourly := admission.Need{Skill: "report", Locks: []string{"a"}, PerMinute: 1.0 / 60}
		const gap = 75 * time.Minute // an hour, at 80%

		It("is held at 80%, and a cancelled wait uses neither the rate nor a lock", func(ctx SpecContext) {
			enter(hourly)(nil)
			pass(gap - time.Minute)
			impatient, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
			defer cancel()
			_, refused := controller.Enter(impatient, hourly)
			Expect(refused).To(HaveField("Kind", failure.Cancelled))
			pass(time.Minute)
			enter(hourly)
		})

		It("lets a waiting attempt start when its turn comes", func() {
			enter(hourly)(nil)
			pass(gap - time.Millisecond)
			Expect(enter(hourly)).NotTo(BeNil())
		})

		It("is each skill's own", func() {
			enter(hourly)(nil)
			Expect(enter(admission.Need{Skill: "other", PerMinute: hourly.PerMinute})).NotTo(BeNil())
		})
	})

	Describe("the circuit breaker", func() {
		need := admission.Need{Skill: "report"}
		fail := func(times int, kind failure.Kind) {
			GinkgoHelper()
			for range times {
				enter(need)(failure.New(kind, "no route to the warehouse"))
			}
		}
		refusal := func() *failure.Failure {
			_, refused := controller.Enter(context.Background(), need)
			return refused
		}
		isOpen := HaveField("Kind", failure.CircuitOpen)

		DescribeTable("after five failures in a row",
			func(kind failure.Kind, opens bool) {
				fail(5, kind)
				Expect(refusal() != nil).To(Equal(opens))
			},
			EntryDescription("%s: open is %v"),
			Entry(nil, failure.Unreachable, true),
			Entry(nil, failure.ConnectionLost, true),
			Entry(nil, failure.Timeout, true),
			Entry(nil, failure.ServerError, true),
			Entry(nil, failure.Rejected, false),
			Entry(nil, failure.RateLimited, false),
			Entry(nil, failure.CredentialsRefused, false),
			Entry(nil, failure.Cancelled, false),
		)

		It("names the last failure, and spares other skills", func() {
			fail(5, failure.Unreachable)
			Expect(refusal()).To(And(isOpen, HaveField("Message", ContainSubstring("unreachable: no route to the warehouse"))))
			enter(admission.Need{Skill: "other"})
		})

		It("counts afresh after an answer", func() {
			fail(4, failure.Timeout)
			enter(need)(nil)
			fail(4, failure.Timeout)
			Expect(refusal()).To(BeNil())
		})

		It("lets one probe through after 30 s, and closes if it succeeds", func() {
			fail(5, failure.Timeout)
			pass(30*time.Second - 1)
			Expect(refusal()).To(isOpen)
			pass(1)
			probe := enter(need)
			Expect(refusal()).To(isOpen)
			probe(nil)
			enter(need)
			enter(need)
		})

		It("stays open for another 30 s if the probe fails", func() {
			fail(5, failure.Timeout)
			pass(30 * time.Second)
			fail(1, failure.Timeout)
			pass(29 * time.Second)
			Expect(refusal()).To(isOpen)
		})

		It("allows another probe when the first is cancelled", func() {
			fail(5, failure.Timeout)
			pass(30 * time.Second)
			fail(1, failure.Cancelled)
			enter(need)
			Expect(refusal()).To(isOpen)
		})

		It("ignores an attempt that started before it opened", func() {
			slow := enter(need)
			fail(5, failure.Timeout)
			slow(nil)
			Expect(refusal()).To(isOpen)
		})

		It("refuses without waiting for a lock, and frees the lock of an attempt that was waiting", func(ctx SpecContext) {
			other := admission.Need{Skill: "other", Locks: []string{"a"}}
			leave := enter(other)
			waiting := queue(ctx, locks("a"))
			fail(5, failure.Timeout)
			_, refused := controller.Enter(ctx, locks("a"))
			Expect(refused).To(isOpen)
			leave(nil)
			Expect((<-waiting).refused).To(isOpen)
			enter(other)
		})
	})
})

func BenchmarkControllerWithNothingToWaitFor(b *testing.B) {
	controller := admission.NewController(time.Now)
	for b.Loop() {
		leave, refused := controller.Enter(b.Context(), admission.Need{Skill: "report"})
		if refused != nil {
			b.Fatal(refused)
		}
		leave(nil)
	}
}
