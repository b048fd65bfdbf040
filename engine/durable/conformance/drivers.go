// Package conformance is the one suite that every driver of tasks must pass: memory, and each durable store.
package conformance

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2" //nolint:revive,staticcheck // these are specs
	. "github.com/onsi/gomega"    //nolint:revive,staticcheck // these are specs

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
)

// patience is far longer than anything that a spec waits for.
const patience = 90 * time.Second

// Connect opens one more handle on the same store, as another process would. The suite closes it.
type Connect func() durable.Store

// DescribeMemory runs the common specs on the engine alone.
func DescribeMemory() bool {
	return Describe("tasks in memory", func() {
		open := func(p *Project) driver { return &memory{engine: p.Engine()} }
		common(open)
		loopsAndUndos(open)
	})
}

// DescribeStore runs every spec on a store. fresh is called within each spec, and makes a store whose
// workers get no other spec's tasks. Ids are never used by two specs. decorators are Ginkgo's, such as labels.
func DescribeStore(name string, fresh func() Connect, decorators ...any) bool {
	return Describe("tasks on "+name, append(decorators, func() {
		open := func(p *Project) driver {
			s := connected(p, fresh())
			s.work()
			return s
		}
		common(open)
		loopsAndUndos(open)
		lasting(fresh)
		lastingUndos(fresh)
	})...)
}

// driver is what memory and the stores have in common. rest and cancel return the task once it has ended or waits.
type driver interface {
	begin(request engine.Request) (id string)
	rest(id string) *engine.Task
	decide(id string, answer task.Answer, data any) error
	cancel(id string) *engine.Task
	interrupt(id string) // asks a running task to stop, and does not wait
}

type memory struct {
	engine *engine.Engine
	tasks  sync.Map // id to *inMemory
}

type inMemory struct {
	task func() *engine.Task
	stop context.CancelFunc
}

func (m *memory) begin(request engine.Request) string {
	ctx, stop := context.WithTimeout(context.Background(), patience)
	DeferCleanup(stop)
	request.ID = rand.Text()
	started := &inMemory{task: sync.OnceValue(func() *engine.Task { return m.engine.Start(ctx, request) }), stop: stop}
	m.tasks.Store(request.ID, started)
	go started.task()
	return request.ID
}

func (m *memory) find(id string) *inMemory {
	found, _ := m.tasks.Load(id)
	return found.(*inMemory)
}

func (m *memory) rest(id string) *engine.Task { return m.find(id).task() }

func (m *memory) decide(id string, answer task.Answer, data any) error {
	return m.rest(id).Decide(context.Background(), answer, "ana", data)
}

func (m *memory) cancel(id string) *engine.Task {
	m.find(id).stop()
	m.rest(id).Cancel(context.Background())
	return m.rest(id)
}

func (m *memory) interrupt(id string) { m.find(id).stop() }

// stored is one process's view of a store.
type stored struct {
	*durable.Tasks
	ctx context.Context
}

func connected(p *Project, connect Connect) *stored {
	store := connect()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	DeferCleanup(store.Close)
	DeferCleanup(cancel)
	return &stored{Tasks: p.On(store), ctx: ctx}
}

// work starts a worker. pause tells it to stop, and the channel is closed once it has.
func (s *stored) work() (pause func(), stopped <-chan struct{}) {
	ctx, cancel := context.WithCancel(s.ctx)
	done := make(chan struct{})
	go func() {
		defer GinkgoRecover()
		defer close(done)
		Expect(s.Work(ctx, 8, func(summary durable.Summary, err error) { GinkgoWriter.Println(summary.ID, summary.State, err) })).To(Succeed())
	}()
	DeferCleanup(func() {
		cancel()
		Eventually(done).WithTimeout(patience).Should(BeClosed())
	})
	return cancel, done
}

func order(request engine.Request) *durable.Order {
	GinkgoHelper()
	made, err := durable.NewOrder(request, durable.Setting{})
	Expect(err).NotTo(HaveOccurred())
	return made
}

func (s *stored) begin(request engine.Request) string {
	GinkgoHelper()
	t, created, err := s.Submit(s.ctx, order(request))
	Expect(err).NotTo(HaveOccurred())
	Expect(created).To(BeTrue())
	return t.Order.ID
}

func (s *stored) await(id string) *durable.Task {
	GinkgoHelper()
	t, err := s.Await(s.ctx, id)
	Expect(err).NotTo(HaveOccurred())
	Expect(t.Summary.State).To(Equal(t.State()), "the summary agrees with the journal")
	return t
}

func (s *stored) rest(id string) *engine.Task {
	GinkgoHelper()
	return s.await(id).Task
}

func (s *stored) decide(id string, answer task.Answer, data any) error {
	_, err := s.Decide(s.ctx, id, durable.Decision{Answer: answer, By: "ana", Data: data})
	return err
}

func (s *stored) cancel(id string) *engine.Task {
	GinkgoHelper()
	Expect(s.Cancel(s.ctx, id, "ana", "")).Error().NotTo(HaveOccurred())
	return s.rest(id)
}

func (s *stored) interrupt(id string) {
	GinkgoHelper()
	Expect(s.Store.Interrupt(s.ctx, id, durable.Act{By: "ana", Action: string(task.Cancel)})).To(Succeed())
}

func outputOf(t *engine.Task) any {
	GinkgoHelper()
	Expect(t.State()).To(Equal(task.Done), "%+v %+v", t.Trace().Failure, t.Question())
	return t.Output()
}

func stepsOf(t *engine.Task) (steps []string) {
	for _, step := range t.Trace().Steps {
		steps = append(steps, step.ID+" "+string(step.Status))
	}
	return steps
}
