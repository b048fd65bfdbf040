package journal_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/task"
)

var _ = Describe("a lock whose holder's process has gone", func() {
	var s *site
	leave := func(ctx context.Context, holder string, limit time.Duration) *process {
		s = newSite()
		s.Skill("db", conformance.Echo, conformance.Reads, "resource_lock: db")
		p := s.open()
		p.submit("older", "db", object{"of": "older"})
		p.submit("holder", "db", object{"of": "holder"})
		lease, err := p.store.Take(ctx, "holder")
		Expect(err).NotTo(HaveOccurred())
		Expect(lease.Lock(ctx, engine.Claim{Holder: holder, Names: []string{"db"}, For: limit})).Error().NotTo(HaveOccurred())
		Expect(p.close()).To(Succeed())
		return s.open()
	}

	It("stays with its task, which a worker takes up even when it is full of those that wait", func(ctx SpecContext) {
		p := leave(ctx, "holder/db", 0)
		p.work(1)
		Expect(p.Await(ctx, "older")).To(beIn(task.Done))
		Expect(s.Received("db")).To(HaveExactElements(object{"of": "holder"}, object{"of": "older"}))
	}, SpecTimeout(patience))

	It("is free once its call must be over", func(ctx SpecContext) {
		Expect(leave(ctx, "holder/db", time.Millisecond).Resume(ctx, "older")).To(beIn(task.Done))
	}, SpecTimeout(patience))

	It("is free once its task is cancelled", func(ctx SpecContext) {
		p := leave(ctx, "holder/db", 0)
		Expect(p.Cancel(ctx, "holder", "ana", "")).To(beIn(task.Cancelled))
		Expect(p.Resume(ctx, "older")).To(beIn(task.Done))
	}, SpecTimeout(patience))

	It("does not block its own task, if the step that held it was aborted", func(ctx SpecContext) {
		Expect(leave(ctx, "holder/aborted", 0).Resume(ctx, "holder")).To(beIn(task.Done))
	}, SpecTimeout(patience))
})

var _ = Describe("a request to cancel from another process", func() {
	It("is heard even if the task comes to a question the moment after", func(ctx SpecContext) {
		s := newSite()
		other := s.open()
		s.Skill("ask", func(ctx context.Context, input object) (any, error) {
			return input, other.store.Interrupt(context.WithoutCancel(ctx), "one", durable.Act{By: "ana", Action: "cancel"})
		}, conformance.Reads).Workflow("main", `- {id: a, skill: ask}`, `- {id: b, skill: deploy}`)
		Expect(s.open().start(ctx, order("one", "main", nil))).To(beIn(task.Cancelled))
		Expect(other.Get(ctx, "one")).To(And(HaveField("State()", task.Cancelled), HaveField("Acts", ConsistOf(HaveField("By", "ana")))))
	})
})
