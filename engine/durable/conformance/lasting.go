package conformance

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2" //nolint:revive,staticcheck // these are specs
	. "github.com/onsi/gomega"    //nolint:revive,staticcheck // these are specs

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

func refused() OmegaMatcher {
	return MatchError(func(err error) bool { return errors.As(err, &durable.Refusal{}) }, "a refusal")
}

// lasting has the specs that only a store can pass.
func lasting(fresh func() Connect) {
	var p *Project
	var connect Connect
	BeforeEach(func() { p, connect = NewProject(GinkgoT().TempDir()), fresh() })
	worker := func() *stored {
		s := connected(p, connect)
		s.work()
		return s
	}
	main := engine.Request{Name: "main"}

	It("starts one task for an id, however often it is submitted", func() {
		s, request := worker(), engine.Request{ID: rand.Text(), Name: "send", Input: object{"n": 1}}
		var created atomic.Int32
		var submitting sync.WaitGroup
		for range 4 {
			submitting.Go(func() {
				defer GinkgoRecover()
				_, isNew, err := s.Submit(s.ctx, order(request))
				if Expect(err).NotTo(HaveOccurred()); isNew {
					created.Add(1)
				}
			})
		}
		submitting.Wait()
		Expect(created.Load()).To(BeEquivalentTo(1))
		outputOf(s.rest(request.ID))
		Expect(Start(s.ctx, s.Tasks, order(request))).To(HaveField("State()", task.Done))
		request.Input = object{"n": 2}
		Expect(s.Submit(s.ctx, order(request))).Error().To(MatchError(durable.ErrOtherOrder))
		Expect(p.Calls()).To(HaveLen(1))
	})

	It("knows no task that was never submitted", func() {
		s := connected(p, connect)
		Expect(s.Get(s.ctx, rand.Text())).Error().To(MatchError(durable.ErrUnknown))
		Expect(s.Cancel(s.ctx, rand.Text(), "ana", "")).Error().To(MatchError(durable.ErrUnknown))
	})

	It("lists tasks by state and workflow, the newest first", func() {
		s := worker()
		done := s.await(s.begin(engine.Request{Name: "echo"})).Order.ID
		waiting := s.await(s.begin(engine.Request{Name: "deploy"})).Order.ID
		lists := func(query durable.Query) AsyncAssertion {
			return Eventually(func() (ids []string, err error) {
				found, err := s.Store.List(s.ctx, query)
				for _, summary := range found {
					if summary.ID == done || summary.ID == waiting {
						ids = append(ids, summary.ID)
					}
				}
				return ids, err
			}).WithTimeout(patience)
		}
		lists(durable.Query{}).Should(HaveExactElements(waiting, done))
		lists(durable.Query{States: []task.StateName{task.HumanApproval}}).Should(HaveExactElements(waiting))
		lists(durable.Query{Workflow: "echo"}).Should(HaveExactElements(done))
		Expect(s.Store.List(s.ctx, durable.Query{Limit: 1})).To(HaveLen(1))
	})

	It("refuses an answer to a question that is past, and records who answered", func() {
		p.Workflow("main", `- {id: a, skill: deploy}`, `- {id: b, skill: deploy}`)
		s := worker()
		id := s.begin(main)
		first := durable.Decision{Answer: task.Approve, Question: s.rest(id).Question().ID, By: "ana", Note: "fine"}
		Expect(s.Decide(s.ctx, id, first)).Error().NotTo(HaveOccurred())
		Expect(s.rest(id).Question().Step).To(Equal("b"))
		Expect(s.Decide(s.ctx, id, first)).Error().To(refused())
		Expect(s.await(id).Acts).To(ConsistOf(And(HaveField("By", "ana"), HaveField("Step", "a"), HaveField("Note", "fine"), HaveField("At", Not(BeZero())))))
		Expect(p.Calls()).To(HaveLen(1))
	})

	It("goes on from the step that failed, and repeats an earlier write only on a person's word", func() {
		p.Skill("check", Failing(failure.SkillError, 1), Reads).Workflow("main", `- {id: a, skill: send, inputs: {n: 1}}`, `- {id: b, skill: check, inputs: "${a.output.data}"}`)
		s := worker()
		id := s.begin(main)
		Expect(s.rest(id).State()).To(Equal(task.Failed))
		Expect(s.Reopen(s.ctx, id, "", "ana", "")).Error().NotTo(HaveOccurred())
		Expect(outputOf(s.rest(id))).To(Equal(object{"n": 1.0}))
		Expect(s.Reopen(s.ctx, id, "a", "ana", "")).Error().NotTo(HaveOccurred())
		Expect(s.rest(id).Question()).To(HaveField("Step", "a"))
		Expect(s.Reopen(s.ctx, id, "a", "ana", "")).Error().To(refused())
		Expect(p.Calls()).To(HaveExactElements("send", "check", "check"))
		Expect(s.decide(id, task.Approve, nil)).To(Succeed())
		outputOf(s.rest(id))
		Expect(p.Received("send")).To(HaveLen(2))
	})

	It("cancels a task that no worker has come to", func() {
		s := connected(p, connect)
		id := s.begin(engine.Request{Name: "send"})
		Expect(s.Cancel(s.ctx, id, "ana", "")).Error().NotTo(HaveOccurred())
		Expect(worker().await(id)).To(And(HaveField("State()", task.Cancelled), HaveField("Acts", ConsistOf(HaveField("By", "ana")))))
		Expect(p.Calls()).To(BeEmpty())
	})

	It("cancels a task that another process is running", func() {
		p.Skill("hang", Until(nil), Reads)
		id := worker().begin(engine.Request{Name: "hang"})
		Eventually(p.Calls).WithTimeout(patience).ShouldNot(BeEmpty())
		Expect(connected(p, connect).cancel(id).State()).To(Equal(task.Cancelled))
	})

	It("loses no cancel that comes just before a question", func() {
		open := make(chan struct{})
		p.Skill("wait", Until(open), Reads).Workflow("main", `- {id: a, skill: wait}`, `- {id: b, skill: deploy}`)
		s := connected(p, connect)
		s.Store = deafened{s.Store}
		s.work()
		id := s.begin(main)
		Eventually(p.Calls).WithTimeout(patience).ShouldNot(BeEmpty())
		Expect(connected(p, connect).Cancel(s.ctx, id, "ana", "")).Error().NotTo(HaveOccurred())
		close(open)
		Expect(s.await(id)).To(And(HaveField("State()", task.Cancelled), HaveField("Acts", ConsistOf(HaveField("By", "ana")))))
	})

	It("reports no state that it could not store", func() {
		s := connected(p, connect)
		s.Store = failingAtRest{s.Store}
		s.begin(engine.Request{Name: "send"})
		ctx, stop := context.WithCancel(s.ctx)
		defer stop()
		var reported []task.StateName
		Expect(s.Work(ctx, 1, func(summary durable.Summary, _ error) {
			reported = append(reported, summary.State)
			stop()
		})).To(Succeed())
		Expect(reported).To(HaveExactElements(task.WaitingSkill))
	})

	It("gives a task to one worker, and a lock to one step among all workers", func() {
		const many = 12
		p.Skill("db", alone(), Reads, "resource_lock: db").Workflow("main", `- {id: a, skill: send, inputs: "${input}"}`, `- {id: b, skill: db}`)
		workers := []*stored{worker(), worker()}
		var ids []string
		var inputs []object
		for i := range many {
			inputs = append(inputs, object{"n": float64(i)})
			ids = append(ids, workers[i%2].begin(engine.Request{Name: "main", Input: inputs[i]}))
		}
		for _, id := range ids {
			outputOf(workers[0].rest(id))
		}
		Expect(p.Received("send")).To(ConsistOf(inputs))
		Expect(p.Received("db")).To(HaveLen(many))
	})

	DescribeTable("lets a stopping worker finish its write, and another go on", func(steps ...string) {
		open := make(chan struct{})
		p.Skill("pay", Until(open), Writes).Workflow("inner", `- {id: x, skill: pay}`, `- {id: y, skill: send}`).Workflow("main", steps...)
		s := connected(p, connect)
		pause, stopped := s.work()
		id := s.begin(main)
		Eventually(p.Calls).WithTimeout(patience).ShouldNot(BeEmpty())
		pause()
		close(open)
		Eventually(stopped).WithTimeout(patience).Should(BeClosed())
		Expect(p.Calls()).To(HaveExactElements("pay"))
		Expect(worker().rest(id).Trace()).To(And(HaveField("State", task.Done), HaveField("Degraded", false)))
		Expect(p.Calls()).To(HaveExactElements("pay", "send"))
	},
		Entry("between two steps", `- {id: a, skill: pay}`, `- {id: b, skill: send}`),
		Entry("within a workflow that holds a lock", `- {id: a, skill: inner, resource_lock: db}`),
	)

	It("carries megabytes from step to step", func() {
		var text strings.Builder
		for text.Len() < 3<<20 {
			text.WriteString(rand.Text())
		}
		p.Workflow("main", `- {id: a, skill: echo, inputs: "${input}"}`, `- {id: b, skill: deploy, inputs: "${a.output.data}"}`)
		s := worker()
		id := s.begin(engine.Request{Name: "main", Input: object{"text": text.String()}})
		s.rest(id)
		Expect(s.decide(id, task.Approve, nil)).To(Succeed())
		Expect(outputOf(s.rest(id)).(object)["text"] == text.String()).To(BeTrue()) //nolint:ginkgolinter // a failure must not print it
		Expect(p.Calls()).To(HaveExactElements("echo", "deploy"))
	})
}
