package engine_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

var _ = Describe("a task with writes to undo", func() {
	const pays = `- {id: pay, skill: send, undo: {skill: send}}`
	var p *conformance.Project
	var keys map[string][]string // of each call, by step
	var refused string           // the step whose calls fail
	ctx := context.Background()
	BeforeEach(func() { p, keys, refused = conformance.NewProject(GinkgoT().TempDir()), map[string][]string{}, "" })
	start := func(lines ...string) *engine.Task {
		answer := func(_ context.Context, step string, _ *workflow.Skill, call executor.Call, _ time.Duration) engine.Scripted {
			if keys[step] = append(keys[step], call.IdempotencyKey); step == refused {
				return engine.Scripted{Result: executor.Failed(failure.New(failure.Rejected, "no"))}
			}
			return engine.Scripted{Result: executor.Succeeded(object{})}
		}
		request := engine.Request{ID: "o1", Name: "main", SkipWaits: true, Now: time.Now(), StandIn: &engine.StandIn{Execute: answer}}
		return p.Workflow("main", lines...).Engine().Start(ctx, request)
	}

	It("has the idempotency keys that stored tasks of the first release have", func() {
		p.Workflow("inner", `- {id: c, skill: send}`)
		start(`- {id: a, skill: send}`, `- {id: b, skill: inner}`)
		Expect(keys).To(Equal(map[string][]string{"a": {"f21e778f0b4034deec9ce26d18515ba1"}, "b/c": {"37cdb5eab1753badf760f7daaa85e7eb"}}))
	})

	DescribeTable("gives a new key to a write within a workflow only if it was undone", func(failing string) {
		p.Workflow("inner", `- {id: mail, skill: send}`, pays, `- {id: check, skill: echo}`)
		refused = failing
		t := start(`- {id: in, skill: inner}`, `- {id: last, skill: echo}`)
		Expect(t.Trace().Undone).To(HaveExactElements("in/pay"))
		refused = ""
		Expect(t.GoOnFrom(ctx, "")).To(Succeed())
		Expect(t.Decide(ctx, task.Approve, "ana", nil)).To(Succeed())
		Expect(t.Trace()).To(And(HaveField("State", task.Done), HaveField("Undone", BeEmpty())))
		Expect(keys["in/mail"][1]).To(Equal(keys["in/mail"][0]))
		Expect(keys["in/pay"][1]).NotTo(BeElementOf(keys["in/pay"][0], keys["in/pay_undo"][0]))
	},
		Entry("by its own task", "in/check"),
		Entry("for the task around it", "last"),
	)

	It("asks about a workflow whose earlier run is out of reach", func() {
		p.Workflow("inner", `- {id: check, skill: echo}`, pays)
		t := start(`- {id: in, skill: inner}`)
		refused = "in/check"
		Expect(t.GoOnFrom(ctx, "in")).To(Succeed())
		Expect(t.Decide(ctx, task.Approve, "ana", nil)).To(Succeed())
		Expect(t.Question().Failure.Message).To(ContainSubstring("also ran before the task was retried"))
		Expect(t.Decide(ctx, task.Approve, "ana", nil)).To(Succeed())
		Expect(t.State()).To(Equal(task.Failed))
	})

	It("undoes a workflow that runs out of time, before its step is asked about", func() {
		p.Skill("hang", conformance.Until(nil), reads).Workflow("inner", pays, `- {id: wait, skill: hang}`)
		t := p.Workflow("main", `- {id: in, skill: inner, timeout_seconds: 0.3}`).Engine().Start(ctx, engine.Request{Name: "main"})
		Expect(t.Trace()).To(And(HaveField("Undone", HaveExactElements("in/pay")), HaveField("Question.Step", "in")))
	})

	It("lets a case run an approval's time out", func() {
		t := start(pays, `- {id: ok, approval: Go?, expires_seconds: 86400}`)
		Expect(t.Decide(ctx, engine.Expire, "", nil)).To(Succeed())
		Expect(t.Trace()).To(And(HaveField("Failure.Kind", failure.Expired), HaveField("Undone", HaveExactElements("pay"))))
	})
})
