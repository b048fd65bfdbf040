package engine_test

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

var _ = Describe("the engine's policy", func() {
	var p *project
	BeforeEach(func() { p = newProject() })

	It("skips backoff on request, which only the task's clock shows", func(ctx SpecContext) {
		slow := serve(503)
		e := p.http("fetch", slow.URL, reads, "runtime: {retry_policy: safe_retry, max_retries: 4}").engine()
		t := e.Start(ctx, request("fetch"))
		Expect(slow.requests()).To(HaveLen(5))
		Expect(spanOf(t)).To(BeNumerically(">=", 30*time.Second))
		events := t.Trace().Events
		Expect(events[len(events)-1].At).To(BeTemporally(">", time.Now()), "the task's clock is ahead of the real one")
	})

	It("still waits out a real backend's Retry-After", func() {
		const asked = 50 * time.Millisecond
		var times []time.Time
		t := p.skill("fetch", func(context.Context, object) (any, error) {
			if times = append(times, time.Now()); len(times) == 1 {
				return nil, &executor.FuncError{Kind: failure.RateLimited, Err: errors.New("later"), RetryAfter: asked}
			}
			return object{}, nil
		}, reads, retried).start("fetch")
		Expect(t.State()).To(Equal(task.Done))
		Expect(times[1].Sub(times[0])).To(BeNumerically(">=", asked))
	})

	It("retries a safe write under one key, which no other task has", func(ctx SpecContext) {
		mail := serve(503, 200)
		e := p.http("send", mail.URL, writes, retried).engine()
		for range 2 {
			Expect(e.Start(ctx, request("send")).State()).To(Equal(task.Done))
		}
		keys := mail.requests()
		Expect(keys).To(HaveExactElements(Not(BeEmpty()), keys[0], Not(Equal(keys[0]))))
	})

	DescribeTable("reports why a step failed for good", func(status int, kind failure.Kind, attempts int, advice string) {
		server := serve(status)
		if status == 0 {
			server.Close()
		}
		t := p.http("fetch", server.URL, reads, retried).start("fetch")
		Expect(reportOf(t)).To(And(HaveField("Kind", kind), HaveField("Class", failure.Engineering), HaveField("Attempts", attempts)))
		Expect(t.Trace().Advice).To(ContainSubstring(advice))
		Expect(t.Trace().Attempts[0].Outage()).To(BeTrue())
	},
		Entry("unreachable, after three attempts", 0, failure.Unreachable, 3, "is unreachable"),
		Entry("credentials refused, at once", http.StatusUnauthorized, failure.CredentialsRefused, 1, "refused the credentials"),
	)

	It("classes a model's bad answer as the model's, and lets it try again", func() {
		p.Model = replying(`{"n": "many"}`)
		t := p.manifest("count", "executor: {model: {prompt: Count.}}", "output_schema: {properties: {n: {type: integer}}}", retried).start("count")
		Expect(reportOf(t)).To(And(HaveField("Kind", failure.InvalidOutput), HaveField("Class", failure.Model), HaveField("Attempts", 3)))
	})

	It("stops calling a backend that keeps failing, for every task", func(ctx SpecContext) {
		down := serve(500)
		e := p.http("fetch", down.URL, reads).engine()
		for range 5 {
			Expect(reportOf(e.Start(ctx, request("fetch"))).Kind).To(Equal(failure.ServerError))
		}
		Expect(reportOf(e.Start(ctx, request("fetch"))).Kind).To(Equal(failure.CircuitOpen))
		Expect(down.requests()).To(HaveLen(5))
	})

	It("keeps to four fifths of a declared rate, across tasks", func(ctx SpecContext) {
		e := p.skill("fetch", echo, reads, "runtime: {rate_limit: {requests_per_minute: 3000}}").engine()
		started := time.Now()
		for range 5 {
			Expect(e.Start(ctx, request("fetch")).State()).To(Equal(task.Done))
		}
		Expect(time.Since(started)).To(BeNumerically(">=", 4*25*time.Millisecond))
	})

	It("gives a lock to one task at a time, and never deadlocks, however locks are ordered and nested", func(ctx SpecContext) {
		var holders [2]atomic.Int32
		holding := func(lock int) executor.Func {
			return func(context.Context, object) (any, error) {
				defer holders[lock].Add(-1)
				if holders[lock].Add(1) > 1 {
					return nil, errors.New("the lock is shared")
				}
				runtime.Gosched()
				return object{}, nil
			}
		}
		e := p.skill("left", holding(0), reads, "resource_lock: left").skill("right", holding(1), reads, "resource_lock: right").
			workflow("both", `- {id: g, parallel: [{id: a, skill: left, on_failure: fail}, {id: b, skill: left, on_failure: fail}, {id: c, skill: right, on_failure: fail}]}`).
			workflow("left_first", "resource_lock: left", `- {id: a, skill: right}`, `- {id: b, skill: both}`).
			workflow("right_first", "resource_lock: right", `- {id: a, skill: left}`, `- {id: b, skill: left_first}`).
			workflow("crossed", `- {id: a, skill: left, resource_lock: right}`, `- {id: b, skill: right, resource_lock: left}`).engine()
		names, tasks := []string{"left", "right", "both", "left_first", "right_first", "crossed"}, make([]*engine.Task, 120)
		var running sync.WaitGroup
		for i := range tasks {
			running.Go(func() { tasks[i] = e.Start(ctx, request(names[i%len(names)])) })
		}
		running.Wait()
		Expect(tasks).To(HaveEach(HaveField("State()", task.Done)))
	}, SpecTimeout(patience))

	Describe("when the engine is not live", func() {
		var mail *backend
		BeforeEach(func() {
			mail, p.Live = serve(200), false
			p.http("send", mail.URL, writes, retried).skill("store", echo, writes).workflow("inner", `- {id: x, skill: send}`)
		})
		AfterEach(func() {
			Expect(mail.requests()).To(BeEmpty())
			Expect(p.calls()).NotTo(ContainElement("store"))
		})

		DescribeTable("reaches no real write", func(step string) {
			t := p.run(step)
			Expect(reportOf(t)).To(And(HaveField("Kind", failure.Misconfigured), HaveField("Message", ContainSubstring("--live"))))
		},
			Entry("over HTTP", `- {id: a, skill: send}`),
			Entry("in Go", `- {id: a, skill: store}`),
			Entry("within a workflow", `- {id: a, skill: inner}`),
			Entry("as a fallback", `- {id: a, skill: broken, on_failure: {fallback: send}}`),
		)

		It("reaches none through a bare executor", func(ctx SpecContext) {
			e := p.engine()
			Expect(e.Executor(e.Library.Find("send")).Execute(ctx, executor.Call{}).Error.Kind).To(Equal(failure.Misconfigured))
		})

		It("sends to a stub, whose failures open no breaker", func(ctx SpecContext) {
			stub := serve(500, 500, 500, 500, 500, 500, 200)
			p.Stub = func(string) *url.URL {
				address, _ := url.Parse(stub.URL)
				return address
			}
			e := p.engine()
			for range 2 {
				Expect(e.Start(ctx, request("send")).State()).To(Equal(task.HumanApproval))
			}
			Expect(e.Start(ctx, request("send")).Trace()).To(And(HaveField("State", task.Done), HaveField("Attempts", HaveEach(HaveField("Backend", engine.StubBackend)))))
			Expect(reportOf(e.Start(ctx, request("store"))).Kind).To(Equal(failure.Misconfigured), "a stub cannot stand in for Go")
		})
	})
})
