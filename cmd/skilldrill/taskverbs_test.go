package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
)

// till is a project whose workflow refund looks an order up, and pays once a person approves.
type till struct {
	*workspace
	remote *backend
	pays   atomic.Pointer[http.HandlerFunc]
}

func newTill() *till {
	t := &till{workspace: newWorkspace()}
	t.env["TOKEN"], t.env["USER"] = "token", "ana"
	t.payWith(answering(`{"receipt": "r1"}`))
	t.remote = newBackend(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/pay" {
			(*t.pays.Load())(w, r)
		} else {
			answering(`{"amount": 12.5}`)(w, r)
		}
	})
	writeHTTPSkill("look", "read_only", "")
	writeHTTPSkill("pay", "production", "version: 1.0.0\nside_effects: [moves money]")
	write("workflows/refund.yaml", `name: refund
description: Pays money back for an order.
steps:
  - {id: find, skill: look, inputs: {order: '${input.order}'}}
  - {id: send, skill: pay, inputs: {amount: '${find.output.data.amount}'}}
`)
	return t
}

func (t *till) payWith(handler http.HandlerFunc) { t.pays.Store(&handler) }

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func (t *till) refund(id string, flags ...string) outcome {
	return t.start(append([]string{"refund", "--id", id, "--input", `{"order": 7}`}, flags...)...)
}

// sent counts the requests that hold a field.
func (t *till) sent(field string) (n int) {
	for _, request := range t.remote.received() {
		n += strings.Count(request.Body, field)
	}
	return n
}

func (w *workspace) task(args ...string) outcome {
	return w.skilldrill(append([]string{"task"}, args...)...)
}

func (w *workspace) shown(id string) (view taskview.View) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(w.must("task", "show", id, "--format", "json").Stdout), &view)).To(Succeed())
	return view
}

func (w *workspace) stateOf(id string) func() task.StateName {
	return func() task.StateName { return w.shown(id).State }
}

func (w *workspace) listed(flags ...string) (ids []string) {
	GinkgoHelper()
	var list struct{ Tasks []durable.Summary }
	Expect(json.Unmarshal([]byte(w.must(append([]string{"task", "list", "--format", "json"}, flags...)...).Stdout), &list)).To(Succeed())
	for _, summary := range list.Tasks {
		ids = append(ids, summary.ID)
	}
	return ids
}

// job is a command that runs beside the spec.
type job struct {
	output    *gbytes.Buffer
	interrupt context.CancelFunc
	ended     chan struct{}
	code      int
}

func (w *workspace) inBackground(args ...string) *job {
	ctx, interrupt := context.WithCancel(context.Background())
	j := &job{output: gbytes.NewBuffer(), interrupt: interrupt, ended: make(chan struct{})}
	go func() {
		defer close(j.ended)
		j.code = execute(ctx, args, &world{stdout: j.output, stderr: j.output, getenv: func(name string) string { return w.env[name] }, now: time.Now})
	}()
	DeferCleanup(func() { j.stop() })
	return j
}

func (j *job) stop() int {
	j.interrupt()
	<-j.ended
	return j.code
}

const patiently = time.Minute

var _ = Describe("A stored task", func() {
	var t *till
	BeforeEach(func() { t = newTill() })

	It("says its id, and the commands that answer it, which work as printed", func() {
		got := t.refund("a", "--format", "table", "--store", "elsewhere/t.db")
		Expect(got).To(And(exitWith(exitNotMeasured), HaveField("Stderr", contain("task a accepted")), HaveField("Stdout", contain(`{"amount":12.5}`, "moves money", "skilldrill task deny a"))))
		_, command, _ := strings.Cut(got.Stdout, "to go ahead: skilldrill ")
		command, _, _ = strings.Cut(command, "\n")
		Expect(t.must(strings.Fields(command)...).Stdout).To(contain("DONE", "r1"))
		Expect([]int{t.sent("order"), t.sent("amount")}).To(Equal([]int{1, 1}))
	})

	It("shows who did what, its versions, and each step's data", func() {
		t.refund("a")
		t.must("task", "approve", "a", "--by", "bo", "--note", "checked by phone")
		Expect(t.shown("a").Acts).To(ConsistOf(And(HaveField("By", "bo"), HaveField("Action", "approve"), HaveField("Step", "send"), HaveField("At", Not(BeZero())))))
		Expect(t.must("task", "show", "a").Stdout).To(contain("by ana", "pay@1.0.0", "checked by phone", "awaiting", `{"order":7}`))
		Expect(t.must("task", "show", "a", "--step", "a/find.1.output").Stdout).To(MatchJSON(`{"amount": 12.5}`))
		Expect(t.must("task", "show", "a", "--step", "send").Stdout).To(And(contain("12.5", "r1"), Not(contain("order"))))
		Expect(t.task("show", "a", "--step", "sned")).To(beRefused(`"send"`))
	})

	DescribeTable("ends, and sends nothing, on", func(verb string, state task.StateName) {
		t.refund("a")
		Expect(t.must("task", verb, "a", "--format", "json").trace().State).To(Equal(state))
		Expect(t.task(verb, "a")).To(beRefused(string(state)))
		Expect(t.task("approve", "a")).To(beRefused(string(state)))
		Expect(t.task("resume", "a")).To(exitWith(exitFail))
		Expect(t.sent("amount")).To(BeZero())
	}, Entry(nil, "deny", task.Rejected), Entry(nil, "cancel", task.Cancelled))

	DescribeTable("is unknown, with a store or without, to", func(verb string) {
		Expect(t.task(verb, "b")).To(beRefused("no such task"))
		Expect(".skilldrill").NotTo(BeADirectory())
		t.refund("a")
		Expect(t.task(verb, "b")).To(beRefused("no such task"))
		Expect(t.task(verb)).To(beRefused("task list"))
	}, Entry(nil, "show"), Entry(nil, "resume"), Entry(nil, "approve"), Entry(nil, "deny"), Entry(nil, "cancel"), Entry(nil, "retry"), Entry(nil, "replay"), Entry(nil, "case"))

	It("cannot be measured in a store that is damaged", func() {
		write("bad.db", strings.Repeat("not a database ", 500))
		for _, args := range [][]string{{"list"}, {"show", "a"}, {"approve", "a"}, {"start", "look"}} {
			Expect(t.task(append(args, "--store", "bad.db")...)).To(And(exitWith(exitNotMeasured), HaveField("Stderr", contain("bad.db"))))
		}
	})

	Context("whose write is in doubt", func() {
		var first string
		BeforeEach(func() {
			edit("workflows/refund.yaml", "skill: pay,", "skill: pay, on_failure: escalate,")
			t.payWith(status(http.StatusBadGateway))
			first = t.refund("a").trace().Question.ID
			Expect(t.task("approve", "a")).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("--happened", "--send-again"))))
			t.payWith(answering(`{"receipt": "r2"}`))
		})

		DescribeTable("is listed by --in-doubt, and no other is, until it is settled", func(listed bool, args ...string) {
			t.refund("only-waits")
			t.task(append(args, "a")...)
			got := t.task("list", "--in-doubt", "--format", "json")
			Expect(got).To(And(exitWith(exitPass), HaveField("Stdout", Not(contain("only-waits")))))
			Expect(strings.Contains(got.Stdout, `"a"`)).To(Equal(listed))
		}, Entry(nil, true, "show"), Entry(nil, true, "cancel"), Entry(nil, true, "deny"), Entry(nil, false, "approve", "--happened"))

		It("takes no bare approval, and no answer to its earlier question", func() {
			Expect(t.task("approve", "a")).To(beRefused("--happened", "--send-again"))
			Expect(t.task("approve", "a", "--send-again", "--question", first)).To(beRefused("has been answered"))
			Expect(t.sent("amount")).To(Equal(1))
		})

		DescribeTable("goes on after", func(sent int, says string, args ...string) {
			got := t.task(append(args, "a")...)
			Expect(got).To(exitWith(exitPass))
			Expect(got.Stdout + got.Stderr).To(ContainSubstring(says))
			Expect(t.sent("amount")).To(Equal(sent))
			Expect(t.task("replay", "a")).To(exitWith(exitPass))
			t.must("task", "case", "a", "--out", "golden/a.yaml")
			Expect(t.judge()).To(exitWith(exitPass))
		},
			Entry("--happened", 1, "ana confirmed", "approve", "--happened"),
			Entry("--happened with its reply", 1, "r9", "approve", "--happened", "--data", `{"receipt": "r9"}`),
			Entry("--send-again", 2, "r2", "approve", "--send-again"),
			Entry("retry", 2, "in doubt, and is sent again", "retry"),
		)
	})

	It("is retried from the step that failed, with the earlier results", func() {
		writeHTTPSkill("pay", "write", "")
		t.payWith(status(http.StatusUnauthorized))
		Expect(t.refund("a")).To(exitWith(exitFail))
		t.payWith(answering(`{"receipt": "r2"}`))
		t.must("task", "retry", "a")
		Expect([]int{t.sent("order"), t.sent("amount")}).To(Equal([]int{1, 2}))

		Expect(t.task("retry", "a")).To(beRefused("no step"))
		Expect(t.task("retry", "a", "--from", "find")).To(exitWith(exitNotMeasured), "it asks before it repeats the write")
		Expect([]int{t.sent("order"), t.sent("amount")}).To(Equal([]int{2, 2}))
		t.must("task", "approve", "a")
		t.must("task", "replay", "a")
		t.must("task", "case", "a", "--out", "golden/a.yaml")
		Expect(t.judge()).To(exitWith(exitPass))
	})

	It("is listed by state and workflow, the newest first", func() {
		Expect(t.listed()).To(BeEmpty())
		Expect(".skilldrill").NotTo(BeADirectory())
		t.refund("a")
		t.start("look", "--id", "b")
		Expect(t.refund("c", "--detach")).To(exitWith(exitPass))
		Expect(t.listed()).To(Equal([]string{"c", "b", "a"}))
		Expect(t.listed("--limit", "2")).To(Equal([]string{"c", "b"}))
		Expect(t.listed("--state", "done,pending", "--workflow", "refund")).To(Equal([]string{"c"}))
		Expect(t.must("task", "list").Stdout).To(contain("nobody is running it", "step send: approval"))
		Expect(t.task("list", "--state", "DOEN")).To(beRefused(`"DONE"`))
		Expect(t.must("__complete", "task", "approve", "").Stdout).To(HavePrefix("a\n:4"))
		Expect(t.must("__complete", "task", "show", "").Stdout).To(HavePrefix("c\nb\na\n:4"))
		Expect(t.must("__complete", "task", "show", "a", "").Stdout).To(HavePrefix(":4"))
	})

	It("is resumed with all others, though one of them cannot run", func() {
		t.refund("a", "--detach")
		t.start("look", "--id", "b", "--detach")
		Expect(os.RemoveAll(".skilldrill/.task-versions/refund")).To(Succeed())
		Expect(os.RemoveAll("workflows")).To(Succeed())
		Expect(t.task("resume", "--all")).To(And(exitWith(exitNotMeasured), HaveField("Stderr", contain("bring that version back"))))
		Expect(t.shown("b").State).To(Equal(task.Done))
		Expect(t.must("task", "list").Stdout).To(contain("nobody is running it: it started with refund@"))
		t.must("task", "cancel", "a")
		t.must("task", "resume", "--all")
	})

	DescribeTable("is stopped in the middle of a write, which is then in doubt, by", func(code int, who string, stop func(*job)) {
		t.refund("a")
		t.payWith(hangs)
		running := t.inBackground("task", "approve", "a", "--by", "bo")
		Eventually(func() int { return t.sent("amount") }, patiently).Should(Equal(1))
		stop(running)
		Eventually(running.ended, patiently).Should(BeClosed())
		Expect(running.code).To(Equal(code))
		Expect(t.shown("a").Trace).To(And(HaveField("State", task.Cancelled), HaveField("InDoubt", ConsistOf("send"))))
		Expect(t.shown("a").Acts).To(ContainElement(And(HaveField("Action", "cancel"), HaveField("By", who))))
		Expect(t.task("replay", "a")).To(beRefused("cancelled while it ran"))
		Expect(t.task("retry", "a")).To(exitWith(exitNotMeasured))
		Expect(t.sent("amount")).To(Equal(1))
	},
		Entry("Ctrl-C", exitInterrupted, "bo", func(j *job) { j.interrupt() }),
		Entry("task cancel", exitFail, "cy", func(*job) { t.must("task", "cancel", "a", "--by", "cy") }),
	)

	It("is pruned only once it has ended, and its copies only once they are old and unneeded", func() {
		t.refund("a")
		writeManifest("once", "executor: {transform: {a: b}}")
		t.start("once", "--id", "b")
		t.start("once", "--id", "c", "--store", ".skilldrill/other.db")
		Expect(t.task("prune")).To(beRefused("--older-than"))
		Expect(t.task("prune", "--older-than", "30")).To(beRefused("30d"))
		Expect(t.must("task", "prune", "--older-than", "1d").Stdout).To(contain("removed 0 tasks"))
		Eventually(func() string { return t.must("task", "prune", "--older-than", "0d").Stdout }).Should(contain("removed 1 task"))
		Expect(".skilldrill/.task-versions/once").To(BeADirectory(), "a task that is starting may need it")
		copies, _ := filepath.Glob(".skilldrill/.task-versions*/*/*")
		for _, path := range copies {
			Expect(os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -1))).To(Succeed())
		}
		t.must("task", "prune", "--older-than", "0d")
		Expect(".skilldrill/.task-versions/once").NotTo(BeADirectory())
		Expect(os.RemoveAll("skills")).To(Succeed())
		t.must("task", "approve", "a")
		t.must("task", "replay", "c", "--store", ".skilldrill/other.db")
	})

	It("sends each span once, whichever command carries it on", func() {
		c := &collector{}
		server := httptest.NewServer(c)
		DeferCleanup(server.Close)
		t.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = server.URL
		calls := func() (names []string) {
			for _, span := range c.received() {
				if name, isCall := strings.CutPrefix(span.Name, "execute_tool "); isCall {
					names = append(names, name)
				}
			}
			return names
		}
		t.refund("a")
		Expect(calls()).To(ConsistOf("look"))
		t.must("task", "approve", "a")
		sent := len(c.received())
		t.must("task", "resume", "a")
		t.must("task", "replay", "a")
		t.refund("a")
		Expect(calls()).To(ConsistOf("look", "pay"))
		Expect(c.received()).To(HaveLen(sent))
	})
})
