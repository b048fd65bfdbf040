package journal_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/journal"
	"github.com/skilldrill/skilldrill/engine/task"
)

type object = map[string]any

const patience = time.Minute

// site is a project and the file of its store.
type site struct {
	*conformance.Project
	path string
}

// process is one opening of the store.
type process struct {
	*durable.Tasks
	store *journal.Store
	close func() error
}

func newSite() *site {
	return &site{Project: conformance.NewProject(GinkgoT().TempDir()), path: filepath.Join(GinkgoT().TempDir(), "tasks.db")}
}

func (s *site) open(more ...string) *process {
	GinkgoHelper()
	store, err := journal.OpenWith(context.Background(), s.path, more...)
	Expect(err).NotTo(HaveOccurred())
	p := &process{Tasks: s.On(store), store: store, close: sync.OnceValue(store.Close)}
	DeferCleanup(p.close)
	return p
}

func order(id, name string, input object) *durable.Order {
	made, _ := durable.NewOrder(engine.Request{ID: id, Name: name, Input: input}, durable.Setting{})
	return made
}

func (p *process) start(ctx context.Context, order *durable.Order) (*durable.Task, error) {
	return conformance.Start(ctx, p.Tasks, order)
}

func (p *process) submit(id, name string, input object) {
	GinkgoHelper()
	Expect(p.Submit(context.Background(), order(id, name, input))).Error().NotTo(HaveOccurred())
}

// work returns the troubles that the worker reports, by task.
func (p *process) work(limit int) func() map[string]string {
	ctx, stop := context.WithCancel(context.Background())
	var troubles sync.Map
	ended := make(chan error, 1)
	go func() {
		ended <- p.Work(ctx, limit, func(s durable.Summary, err error) { troubles.Store(s.ID, fmt.Sprint(err)) })
	}()
	DeferCleanup(func() {
		stop()
		Eventually(ended, patience).Should(Receive(Succeed()))
	})
	return func() map[string]string {
		all := map[string]string{}
		for id, trouble := range troubles.Range {
			all[id.(string)] = trouble.(string)
		}
		return all
	}
}

func (s *site) rewrite(change func([]byte) []byte) []byte {
	GinkgoHelper()
	content, err := os.ReadFile(s.path)
	Expect(err).NotTo(HaveOccurred())
	content = change(content)
	Expect(os.WriteFile(s.path, content, 0o600)).To(Succeed())
	return content
}

func beIn(state task.StateName) OmegaMatcher { return HaveField("Summary.State", state) }

var _ = Describe("the store's file", func() {
	var s *site
	BeforeEach(func() { s = newSite() })

	It("of format 1 still opens, and its waiting task finishes", func(ctx SpecContext) {
		s.Workflow("inner", `- {id: y, skill: deploy, inputs: "${input}"}`).
			Workflow("main", `- {id: a, skill: send, inputs: "${input}"}`, `- {id: b, skill: inner, inputs: "${a.output.data}"}`)
		const fixture = "testdata/format1.db"
		content, err := os.ReadFile(fixture)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(s.path, content, 0o600)).To(Succeed())
		p := s.open()
		Expect(p.Get(ctx, "waiting")).To(HaveField("Question().Subject", object{"to": "east"}))
		Expect(p.Decide(ctx, "waiting", durable.Decision{Answer: task.Approve, By: "ana"})).Error().NotTo(HaveOccurred())
		Expect(p.Resume(ctx, "waiting")).To(And(beIn(task.Done), HaveField("Output()", object{"to": "east"})))
		Expect(s.Calls()).To(HaveExactElements("deploy"))
	})

	Describe("with a later format", func() {
		const second = `ALTER TABLE tasks ADD COLUMN team TEXT; UPDATE tasks SET team = workflow`
		BeforeEach(func() {
			p := s.open()
			p.submit("one", "send", nil)
			Expect(p.close()).To(Succeed())
		})

		It("is migrated once, keeps its tasks, and is then refused by an older build", func(ctx SpecContext) {
			Expect(s.open(second).close()).To(Succeed())
			p := s.open(second)
			Expect(p.store.Exec(`SELECT team FROM tasks`)).To(Succeed())
			Expect(p.Resume(ctx, "one")).To(beIn(task.Done))
			Expect(journal.Open(ctx, s.path)).Error().To(MatchError(ContainSubstring("format version 2, from a newer skilldrill")))
		})

		It("stays as it was when a migration stops halfway", func(ctx SpecContext) {
			Expect(journal.OpenWith(ctx, s.path, second, `DELETE FROM entries; SELECT nothing FROM nowhere`)).Error().To(HaveOccurred())
			p := s.open()
			Expect(p.store.Exec(`SELECT team FROM tasks`)).NotTo(Succeed())
			Expect(p.Resume(ctx, "one")).To(beIn(task.Done))
			Expect(s.open(second).Get(ctx, "one")).To(beIn(task.Done))
		})
	})

	It("is not taken from another program", func(ctx SpecContext) {
		other, err := sql.Open("sqlite", s.path)
		Expect(err).NotTo(HaveOccurred())
		Expect(other.ExecContext(ctx, `CREATE TABLE notes (text)`)).Error().NotTo(HaveOccurred())
		Expect(other.Close()).To(Succeed())
		Expect(journal.Open(ctx, s.path)).Error().To(MatchError(ContainSubstring("not a task store")))
	})

	It("refuses to grow on a full disk, sends nothing, and goes on once there is room", func(ctx SpecContext) {
		p := s.open()
		p.submit("before", "send", nil)
		Expect(p.store.Exec(`PRAGMA max_page_count = 1`)).To(Succeed())
		large := order("large", "send", object{"text": strings.Repeat("x", 1<<16)})
		_, err := p.start(ctx, large)
		Expect(err).To(MatchError(ContainSubstring("the disk is full")))
		Expect(s.Calls()).To(BeEmpty())
		Expect(p.store.Exec(`PRAGMA max_page_count = 10000`)).To(Succeed())
		Expect(p.Resume(ctx, "before")).To(beIn(task.Done))
		Expect(p.start(ctx, large)).To(beIn(task.Done))
	})

	It("is pruned of tasks that ended before a time, and of their data", func(ctx SpecContext) {
		p := s.open()
		for i := range 510 {
			Expect(p.start(ctx, order(fmt.Sprint("old", i), "echo", object{"text": "forget-me"}))).Error().NotTo(HaveOccurred())
		}
		Expect(p.start(ctx, order("waiting", "deploy", nil))).To(beIn(task.HumanApproval))
		p.submit("pending", "echo", nil)
		Expect(p.store.Prune(ctx, time.Now().Add(-time.Hour))).To(BeZero())
		Expect(p.store.Prune(ctx, time.Now().Add(time.Hour))).To(Equal(510))
		Expect(p.store.List(ctx, durable.Query{})).To(HaveExactElements(HaveField("ID", "pending"), HaveField("ID", "waiting")))
		Expect(p.Resume(ctx, "pending")).To(beIn(task.Done))
		Expect(p.close()).To(Succeed())
		content := s.rewrite(bytes.Clone)
		Expect(bytes.Count(content, []byte("forget-me"))).To(BeZero())
		Expect(len(content)).To(BeNumerically("<", 100<<10))
	})

	Describe("when damaged", func() {
		const page = 4096
		BeforeEach(func() {
			p := s.open()
			p.submit("hurt", "send", object{"text": strings.Repeat("pay-100 ", page)})
			p.submit("whole", "echo", nil)
			Expect(p.close()).To(Succeed())
		})

		DescribeTable("as a whole, says so and is left as it is", func(ctx SpecContext, damage func([]byte) []byte) {
			damaged := s.rewrite(damage)
			store, err := journal.Open(ctx, s.path)
			if err == nil {
				_, err = conformance.Start(ctx, s.On(store), order("hurt", "send", nil))
				Expect(store.Close()).To(Succeed())
			}
			Expect(err).To(MatchError(ContainSubstring("tasks.db is damaged; restore a backup")))
			Expect(s.Calls()).To(BeEmpty())
			Expect(bytes.Equal(s.rewrite(bytes.Clone), damaged)).To(BeTrue())
		},
			Entry("cut in half", func(b []byte) []byte { return b[:len(b)/2] }),
			Entry("emptied", func([]byte) []byte { return nil }),
			Entry("with its pages overwritten", func(b []byte) []byte { return append(b[:page], bytes.Repeat([]byte{0xa5}, len(b)-page)...) }),
			Entry("replaced by text", func([]byte) []byte { return bytes.Repeat([]byte("no database\n"), 500) }),
		)

		DescribeTable("in one task, does not run it, and stops no worker and no list", func(ctx SpecContext, damage func([]byte) []byte) {
			s.rewrite(damage)
			p := s.open()
			Eventually(p.work(1), patience).Should(And(HaveKeyWithValue("hurt", ContainSubstring("is damaged")), HaveKeyWithValue("whole", "<nil>")))
			Expect(p.Get(ctx, "hurt")).Error().To(MatchError(ContainSubstring("is damaged")))
			Expect(p.store.List(ctx, durable.Query{})).To(HaveExactElements(HaveField("State", task.Done), HaveField("Trouble", ContainSubstring("is damaged"))))
			Expect(s.Calls()).To(HaveExactElements("echo"))
		},
			Entry("by a byte of its journal", func(b []byte) []byte { return bytes.Replace(b, []byte("pay-100"), []byte("pay-900"), 1) }),
			Entry("by a byte of its summary", func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(`{"id":"hurt"`), []byte(`["id":"hurt"`)) }),
			Entry("by a page of its journal", func(b []byte) []byte {
				last := bytes.LastIndex(b, []byte("pay-100")) / page * page
				copy(b[last-2*page:], bytes.Repeat([]byte{0xa5}, page))
				return b
			}),
		)
	})
})
