package temporal_test

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/temporal"
)

type object = map[string]any

// world is a project with a queue of its own.
type world struct {
	*conformance.Project
	ctx    context.Context
	config temporal.Config
	store  *temporal.Store
	tasks  *durable.Tasks
}

func newWorld() *world {
	w := &world{Project: conformance.NewProject(GinkgoT().TempDir()), config: freshQueue()}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	w.ctx, w.store = ctx, open(w.config)
	w.tasks = &durable.Tasks{Store: w.store}
	DeferCleanup(w.store.Close)
	DeferCleanup(cancel)
	return w
}

// during runs a worker until stop is called, or the spec ends.
func (w *world) during(work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(w.ctx)
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		Eventually(done).Should(Receive(BeNil()))
	})
	DeferCleanup(stop)
	return stop
}

func (w *world) work() (stop func()) {
	tasks := w.On(w.store)
	return w.during(func(ctx context.Context) error { return tasks.Work(ctx, 8, func(durable.Summary, error) {}) })
}

func (w *world) submit(name string) string {
	GinkgoHelper()
	order, err := durable.NewOrder(engine.Request{Name: name}, durable.Setting{})
	Expect(err).NotTo(HaveOccurred())
	Expect(w.tasks.Submit(w.ctx, order)).Error().NotTo(HaveOccurred())
	return order.ID
}

// leases hands a spec each lease, which lasts until the spec sends how its run ended.
func (w *world) leases() (given chan durable.Lease, end chan error) {
	given, end = make(chan durable.Lease, 8), make(chan error)
	w.during(func(ctx context.Context) error {
		return w.store.Work(ctx, 8, func(lease durable.Lease) error {
			given <- lease
			select {
			case err := <-end:
				return err
			case <-ctx.Done():
				return nil
			}
		})
	})
	return given, end
}

func next(given chan durable.Lease) (lease durable.Lease) {
	GinkgoHelper()
	Eventually(given).Should(Receive(&lease))
	return lease
}

func commitOf(id string, state task.StateName, verbs ...task.Verb) durable.Commit {
	var record engine.Record
	for _, verb := range verbs {
		record.Events = append(record.Events, task.Event{Verb: verb})
	}
	body, _ := json.Marshal(durable.Entry{Records: []engine.Record{record}})
	return durable.Commit{Body: body, Summary: durable.Summary{ID: id, State: state}}
}

// noise gives so many bytes that cannot be compressed.
func noise(size int) func(context.Context, object) (any, error) {
	return func(context.Context, object) (any, error) {
		data := make([]byte, size)
		_, _ = rand.Read(data)
		return object{"text": base64.StdEncoding.EncodeToString(data)}, nil
	}
}

func inState(state task.StateName) OmegaMatcher { return HaveField("Summary.State", state) }

var _ = Describe("a store on Temporal", func() {
	var w *world
	BeforeEach(func() { w = newWorld() })

	It("names a namespace that the server does not have", func() {
		w.config.Namespace = "elsewhere"
		Expect(temporal.Open(w.ctx, w.config)).Error().To(MatchError(ContainSubstring("elsewhere")))
	})

	It("says that no worker polls, and keeps the task for one", func() {
		id := w.submit("echo")
		_, err := w.tasks.Resume(w.ctx, id)
		Expect(err).To(MatchError(temporal.ErrNoWorker))
		w.work()
		Expect(w.tasks.Resume(w.ctx, id)).To(inState(task.Done))
	})

	DescribeTable("refuses an entry", func(state task.StateName, verb task.Verb, why string) {
		id := w.submit("echo")
		Expect(w.store.Amend(w.ctx, 1, commitOf(id, state, verb))).To(MatchError(ContainSubstring(why)))
		Expect(w.store.Read(w.ctx, id)).To(HaveField("Entries", HaveLen(1)))
	},
		Entry("that the reducer refuses", task.Done, task.Conclude, task.ErrStale.Error()),
		Entry("whose summary is not what its events make", task.Done, task.Start, "its events make it PLANNING"),
	)

	It("lets no lease write or claim after the next has the task", func() {
		id, claim := w.submit("echo"), engine.Claim{Holder: "a", Names: []string{"db"}}
		given, end := w.leases()
		first := next(given)
		end <- nil
		second := next(given)
		Expect(second.Lock(w.ctx, claim)).NotTo(BeNil())
		Expect(first.Lock(w.ctx, claim)).Error().To(MatchError(temporal.ErrLost))
		Expect(first.Append(w.ctx, commitOf(id, task.Planning, task.Start))).To(MatchError(temporal.ErrLost))
		Expect(second.Append(w.ctx, commitOf(id, task.Planning, task.Start))).To(Succeed())
		Expect(w.store.Read(w.ctx, id)).To(And(HaveField("Entries", HaveLen(2)), HaveField("Running", true)))
	})

	It("frees the lock of a task whose run has gone, but not before its call must be over", func() {
		const call = time.Second
		w.submit("echo")
		given, end := w.leases()
		first, began := next(given), time.Now()
		Expect(first.Lock(w.ctx, engine.Claim{Holder: "a", Names: []string{"db", "mail"}, For: call})).NotTo(BeNil())
		end <- nil
		Expect(next(given).Lock(w.ctx, engine.Claim{Holder: "b", Names: []string{"mail"}})).NotTo(BeNil())
		Expect(time.Now()).To(BeTemporally(">", began.Add(call)))
	})

	It("keeps a lock while its workflow continues as new, and frees it when its task ends", func() {
		id := w.submit("echo")
		given, _ := w.leases()
		holder := next(given)
		Expect(holder.Lock(w.ctx, engine.Claim{Holder: "a", Names: []string{"db"}})).NotTo(BeNil())
		w.submit("echo")
		other := next(given)
		run := func() string {
			described, err := w.store.Client().DescribeWorkflow(w.ctx, w.config.Queue+"/locks", "")
			Expect(err).NotTo(HaveOccurred())
			return described.WorkflowExecution.RunID
		}
		before := run()
		for range temporal.UpdatesPerLockRun/2 + 1 {
			unlock, err := other.Lock(w.ctx, engine.Claim{Holder: "b", Names: []string{"mail"}})
			Expect(err).NotTo(HaveOccurred())
			unlock()
		}
		Expect(run()).NotTo(Equal(before))
		brief, cancel := context.WithTimeout(w.ctx, time.Second)
		defer cancel()
		Expect(other.Lock(brief, engine.Claim{Holder: "b", Names: []string{"db"}})).Error().To(MatchError(context.DeadlineExceeded))
		Expect(holder.Append(w.ctx, commitOf(id, task.Cancelled, task.Cancel))).To(Succeed())
		Expect(other.Lock(w.ctx, engine.Claim{Holder: "b", Names: []string{"db"}})).NotTo(BeNil())
		w.keepHistory("locks", w.config.Queue+"/locks")
	})

	It("hands a lock on in turn, among more waiters than a workflow may have updates under way", func() {
		const many = 24
		w.submit("echo")
		given, _ := w.leases()
		lease, turns := next(given), make(chan int, many)
		claim := func(i int) (func(), error) {
			return lease.Lock(w.ctx, engine.Claim{Holder: fmt.Sprint(i), Names: []string{"db"}})
		}
		release, err := claim(-1)
		Expect(err).NotTo(HaveOccurred())
		var waiting sync.WaitGroup
		for i := range many {
			waiting.Go(func() {
				defer GinkgoRecover()
				unlock, err := claim(i)
				Expect(err).NotTo(HaveOccurred())
				turns <- i
				unlock()
			})
			Eventually(w.store.ClaimsSeen).Should(Equal(i + 2))
		}
		Expect(turns).To(BeEmpty())
		release()
		waiting.Wait()
		for i := range many {
			Expect(turns).To(Receive(Equal(i)))
		}
		Eventually(w.store.ClaimsSeen).Should(BeZero())
	})

	It("shows why a worker could not run a task, and offers it again", func() {
		w.Skill("hang", conformance.Until(nil), conformance.Reads).Workflow("main", `- {id: a, skill: deploy}`, `- {id: b, skill: hang}`)
		tasks, mended := w.On(w.store), atomic.Bool{}
		sound := tasks.Engine
		tasks.Engine = func(ctx context.Context, setting durable.Setting) (*engine.Engine, error) {
			if !mended.Load() {
				return nil, errors.New("no such version")
			}
			return sound(ctx, setting)
		}
		w.during(func(ctx context.Context) error { return tasks.Work(ctx, 1, func(durable.Summary, error) {}) })
		id := w.submit("main")
		Eventually(w.tasks.Get).WithArguments(w.ctx, id).Should(HaveField("Summary.Trouble", "no such version"))
		mended.Store(true)
		Expect(w.tasks.Await(w.ctx, id)).To(And(inState(task.HumanApproval), HaveField("Summary.Trouble", "")))
		Expect(w.tasks.Decide(w.ctx, id, durable.Decision{Answer: task.Approve, By: "ana"})).Error().NotTo(HaveOccurred())
		Eventually(w.Calls).Should(ContainElement("hang"))
		Expect(w.tasks.Cancel(w.ctx, id, "ana", "")).Error().NotTo(HaveOccurred())
		Expect(w.tasks.Await(w.ctx, id)).To(inState(task.Cancelled))
		w.keepHistory("task", w.config.Queue+"/task/"+id)
	})

	It("can still read and cancel a task whose workflow was terminated", func() {
		id := w.submit("echo")
		Expect(w.store.Client().TerminateWorkflow(w.ctx, w.config.Queue+"/task/"+id, "", "")).To(Succeed())
		Expect(w.tasks.Get(w.ctx, id)).To(HaveField("Summary.Trouble", ContainSubstring("terminated")))
		Expect(w.tasks.Cancel(w.ctx, id, "ana", "")).Error().NotTo(HaveOccurred())
		Expect(w.tasks.Get(w.ctx, id)).To(inState(task.Cancelled))
	})

	It("reopens a task once when several ask, and carries a journal that needs many payloads", func() {
		w.Skill("big", noise(3<<19), conformance.Reads).Skill("check", conformance.Failing(failure.SkillError, 1), conformance.Writes)
		w.Workflow("main", `- {id: a, skill: big}`, `- {id: b, skill: check}`)
		stop, id := w.work(), w.submit("main")
		Expect(w.tasks.Await(w.ctx, id)).To(inState(task.Failed))
		stop()
		var reopened atomic.Int32
		var asking sync.WaitGroup
		for range 3 {
			asking.Go(func() {
				if _, err := w.tasks.Reopen(w.ctx, id, "", "ana", ""); err == nil {
					reopened.Add(1)
				}
			})
		}
		asking.Wait()
		Expect(reopened.Load()).To(BeEquivalentTo(1))
		w.work()
		Expect(w.tasks.Await(w.ctx, id)).To(And(inState(task.Done), HaveField("Acts", HaveLen(1))))
		Expect(w.Calls()).To(HaveExactElements("big", "check", "check"))
		Eventually(w.store.List).WithArguments(w.ctx, durable.Query{}).Should(ConsistOf(HaveField("State", task.Done)))
	})

	It("runs 200 writes in a row", func() {
		var steps []string
		for i := range 200 {
			steps = append(steps, fmt.Sprintf("- {id: s%d, skill: send}", i))
		}
		w.Workflow("main", steps...)
		w.work()
		Expect(w.tasks.Await(w.ctx, w.submit("main"))).To(inState(task.Done))
		Expect(w.Calls()).To(HaveLen(200))
	})

	It("stops a task that outgrows its history before it sends more, and can still cancel it", func() {
		w.Skill("big", noise(25<<20), conformance.Reads).Workflow("main", `- {id: a, skill: big}`, `- {id: b, skill: send}`)
		w.work()
		id := w.submit("main")
		_, err := w.tasks.Resume(w.ctx, id)
		Expect(err).To(MatchError(temporal.ErrFull))
		Expect(w.tasks.Get(w.ctx, id)).To(HaveField("Summary.Trouble", ContainSubstring("24 MiB")))
		Expect(w.tasks.Cancel(w.ctx, id, "ana", "")).Error().NotTo(HaveOccurred())
		Expect(w.tasks.Await(w.ctx, id)).To(inState(task.Cancelled))
		Expect(w.Calls()).To(HaveExactElements("big"))
	})
})
