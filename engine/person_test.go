package engine_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/task"
)

var _ = Describe("a person's word", func() {
	var p *project
	BeforeEach(func() { p = newProject().skill("deploy", echo, production) })

	It("is awaited at an approval step", func() {
		t := p.run(`- {id: a, skill: echo, inputs: {n: 3}}`, `- {id: ok, approval: "Send ${a.output.data.n}?"}`, `- {id: b, skill: echo}`)
		Expect(t.Question()).To(And(HaveField("Step", "ok"), HaveField("Subject", "Send 3?")))
		Expect(p.calls()).To(HaveLen(1))
		answer(t, task.Approve)
		Expect(stepsOf(t)).To(HaveExactElements("a done", "ok done", "b done"))
		Expect(t.Trace().Events).To(ContainElement(HaveField("Decision", HaveValue(HaveField("By", "ana")))))
	})

	It("is needed each time that a production skill runs, on its exact inputs", func() {
		t := p.run(`- {id: a, skill: deploy, inputs: {to: east}}`, `- {id: b, skill: deploy, inputs: {to: west}}`)
		for sent, to := range []string{"east", "west"} {
			Expect(t.Question()).To(And(HaveField("Subject", object{"to": to}), HaveField("SideEffects", HaveExactElements("deploys"))))
			Expect(p.calls()).To(HaveLen(sent))
			answer(t, task.Approve)
		}
		Expect(t.State()).To(Equal(task.Done))
	})

	DescribeTable("cannot be got round", func(name string) {
		p.http("undeclared", serve(200).URL).manifest("wrapper", "executor: {workflow: release}").
			workflow("release", "auth: {scope: production}", `- {id: a, skill: echo}`)
		Expect(p.start(name).Trace()).To(And(HaveField("State", task.HumanApproval), HaveField("Attempts", BeEmpty())))
	},
		Entry("by running the skill alone", "deploy"),
		Entry("by declaring no scope", "undeclared"),
		Entry("by naming a production workflow", "release"),
		Entry("by wrapping one in a manifest", "wrapper"),
	)

	It("can reject the task", func() {
		t := p.start("deploy")
		answer(t, task.Deny)
		Expect(t.Trace()).To(And(HaveField("State", task.Rejected), HaveField("Failure.Message", "denied by ana")))
		Expect(p.calls()).To(BeEmpty())
	})

	It("must fit the question", func(ctx SpecContext) {
		t := p.start("deploy")
		Expect(t.Decide(ctx, task.Happened, "ana", nil)).To(MatchError(ContainSubstring("takes one of [approve deny]")))
		Expect(t.Decide(ctx, task.Approve, "ana", object{})).To(MatchError(ContainSubstring("takes no data")))
		t.Cancel(ctx)
		Expect(t.Decide(ctx, task.Approve, "ana", nil)).To(MatchError("the task is not waiting for a person"))
		Expect(p.calls()).To(BeEmpty())
	})

	Describe("on a write in doubt", func() {
		It("comes before any second send, which has the same idempotency key", func() {
			mail := serve(503, 200)
			t := p.http("send", mail.URL, writes).run(`- {id: a, skill: send, on_failure: skip_and_notify}`, `- {id: b, skill: send}`)
			Expect(t.Trace()).To(And(HaveField("Question.Reason", task.Doubt), HaveField("InDoubt", HaveExactElements("a"))))
			Expect(mail.requests()).To(HaveLen(1))
			answer(t, task.Retry)
			keys := mail.requests()
			Expect(keys).To(HaveExactElements(Not(BeEmpty()), keys[0], Not(Equal(keys[0]))))
			Expect(t.Trace()).To(And(HaveField("State", task.Done), HaveField("InDoubt", BeEmpty())))
		})

		It("can say that it happened", func() {
			t := p.skill("send", hanging, writes, "runtime: {timeout_seconds: 0.01}").start("send")
			answer(t, task.Happened)
			Expect(t.Trace()).To(And(HaveField("State", task.Done), HaveField("Degraded", true), HaveField("Attempts", HaveLen(1))))
		})
	})
})
