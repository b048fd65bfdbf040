package engine_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/executor/conformance"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

func executing(skill string) func() executor.Executor {
	return func() executor.Executor {
		e := newProject().skill("hang", hanging, reads).workflow("main", `- {id: a, skill: `+skill+`, inputs: "${input}"}`).engine()
		return e.Executor(e.Library.Find("main"))
	}
}

var _ = conformance.Describe("workflow", conformance.Factory{Echo: executing("echo"), Failing: executing("broken"), Hanging: executing("hang")})

var _ = Describe("a workflow used as a skill", func() {
	var p *project
	BeforeEach(func() { p = newProject() })

	It("gives its output, and passes on that it is degraded", func() {
		t := p.workflow("inner", `- {id: a, skill: broken, on_failure: skip_and_notify}`, `- {id: b, skill: echo, inputs: {n: "${input.n * 2}"}}`).
			run(`- {id: a, skill: inner, inputs: {n: 2}}`)
		Expect(outputOf(t)).To(Equal(object{"n": 4.0}))
		Expect(stepsOf(t)).To(HaveExactElements("a done", "a/a missed", "a/b done"))
		Expect(t.Trace().Notices).To(HaveExactElements(HaveField("Step", "a/a")))
	})

	It("names its own step that failed", func() {
		t := p.workflow("inner", `- {id: x, skill: broken}`).run(`- {id: a, skill: inner}`)
		Expect(reportOf(t)).To(And(HaveField("Step", "a"), HaveField("Message", "step x: no")))
	})

	Describe("that needs a person, two levels down", func() {
		var t *engine.Task
		BeforeEach(func() {
			t = p.skill("deploy", echo, production).
				workflow("inner", `- {id: a, skill: echo}`, `- {id: b, skill: deploy, inputs: {to: east}}`, `- {id: c, approval: Done?}`).
				workflow("middle", `- {id: b, skill: inner, inputs: {other: 1}}`).run(`- {id: b, skill: middle}`)
		})

		It("asks each question, and repeats no step", func() {
			Expect(t.Question()).To(And(HaveField("Step", "b/b/b"), HaveField("Subject", object{"to": "east"})))
			Expect(t.Trace().Data).To(HaveKeyWithValue(t.Question().Input, object{"to": "east"}))
			answer(t, task.Approve)
			Expect(t.Question().Subject).To(Equal("Done?"))
			answer(t, task.Approve)
			Expect(outputOf(t)).To(Equal(object{"to": "east"}))
			Expect(p.calls()).To(HaveExactElements("echo", "deploy"))
		})

		It("ends at every level when denied", func() {
			answer(t, task.Deny)
			Expect(t.Trace()).To(And(HaveField("State", task.Rejected), HaveField("Failure.Step", "b/b/b")))
			Expect(stepsOf(t)).To(HaveExactElements("b cancelled", "b/b cancelled", "b/b/a done", "b/b/b cancelled"))
		})
	})

	It("takes a person's data for its own step", func(ctx SpecContext) {
		t := p.workflow("inner", `- {id: x, skill: broken, on_failure: escalate}`).run(`- {id: a, skill: inner}`)
		Expect(t.Decide(ctx, task.Approve, "ana", object{"n": 1})).To(Succeed())
		Expect(outputOf(t)).To(Equal(object{"n": 1.0}))
	})

	It("keeps its idempotency keys when a person has it run again, and the data of both runs", func() {
		mail, check := serve(200), serve(400, 200)
		t := p.http("send", mail.URL, writes).http("check", check.URL, reads).
			workflow("inner", `- {id: x, skill: send}`, `- {id: y, skill: check}`).run(`- {id: a, skill: inner, on_failure: escalate}`)
		answer(t, task.Retry)
		Expect(mail.requests()).To(HaveExactElements(Not(BeEmpty()), mail.requests()[0]))
		Expect(stepsOf(t)).To(HaveExactElements("a done", "a/x done", "a/y done"))
		Expect(t.Trace().Data).To(And(HaveKey("a.1.x.1.output"), HaveKey("a.2.x.1.output")))
	})

	DescribeTable("is stopped at its timeout, on the task's clock", func(ctx SpecContext, first string, state task.StateName) {
		asked := request("main")
		asked.Script = taking(20 * time.Second)
		t := p.skill("send", echo, writes).workflow("inner", `- {id: x, skill: `+first+`}`, `- {id: y, skill: echo}`, `- {id: z, skill: send}`).
			workflow("main", `- {id: a, skill: inner, timeout_seconds: 30}`).engine().Start(ctx, asked)
		Expect(t.State()).To(Equal(state))
		Expect(stepsOf(t)[1:]).To(HaveExactElements("a/x done", "a/y cancelled"))
		Expect(t.Trace().Attempts[0].Failure.Kind).To(Equal(failure.Timeout))
	},
		Entry("and fails if it had sent nothing", "echo", task.Failed),
		Entry("and is in doubt if it had", "send", task.HumanApproval),
	)

	It("shares the clock of the task around it, so that events keep their order", func(ctx SpecContext) {
		asked := request("main")
		asked.Script = taking(20 * time.Second)
		t := p.workflow("inner", `- {id: x, skill: echo}`).workflow("main", `- {id: a, skill: echo}`, `- {id: b, skill: inner}`, `- {id: c, skill: echo}`).engine().Start(ctx, asked)
		var done []string
		for _, event := range t.Trace().Events {
			if event.To == string(task.StepDone) {
				done = append(done, event.Step)
			}
		}
		Expect(done).To(HaveExactElements("a", "b/x", "b", "c"))
		Expect(spanOf(t)).To(BeNumerically("~", time.Minute, 10*time.Second))
	})
})
