package engine_test

import (
	"context"
	"os"
	"path/filepath"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/skills"
)

type router route.Decision

func (r router) Route(context.Context, route.Request) (route.Decision, error) {
	return route.Decision(r), nil
}

type modelFunc func() string

func (f modelFunc) Complete(context.Context, string, bool) (string, *failure.Failure) {
	return f(), nil
}

var _ = Describe("planning", func() {
	var p *project
	BeforeEach(func() { p = newProject().skill("send", echo, writes) })
	ask := func(planner engine.Planner, input object) *engine.Task {
		return p.engine().Start(context.Background(), engine.Request{Planner: planner, Text: "do it", Input: input, SkipWaits: true})
	}

	Describe("by the router", func() {
		BeforeEach(func() {
			p.workflow("report", "input_schema: {properties: {days: {type: integer}, team: {}}}", `- {id: a, skill: echo, inputs: "${input}"}`,
				`- {id: b, skill: echo, when: input.days == 0, inputs: {n: "${1 / input.days}"}}`)
		})

		It("runs what it chose, with its arguments under the caller's", func() {
			p.Router = router{Fired: []string{"report"}, Calls: []route.Call{{Skill: "report", Arguments: `{"days": 7, "team": "guess"}`}}, Raw: "raw"}
			Expect(outputOf(ask(engine.ByRouter, object{"team": "sales"}))).To(Equal(object{"days": 7.0, "team": "sales"}))
		})

		DescribeTable("ends badly", func(decision router, state task.StateName, kind failure.Kind, class failure.Class) {
			p.Router, decision.Raw = &decision, "raw"
			Expect(ask(engine.ByRouter, nil).Trace()).To(And(
				HaveField("State", state), HaveField("Failure.Kind", kind), HaveField("Failure.Class", class), HaveField("Data", HaveKeyWithValue("plan", "raw"))))
		},
			Entry("when nothing fits", router{}, task.Rejected, failure.NoSkill, failure.Model),
			Entry("when several fire", router{Fired: []string{"echo", "report"}}, task.Failed, failure.BadPlan, failure.Model),
			Entry("when its call is malformed", router{Malformed: "not on offer"}, task.Failed, failure.BadPlan, failure.Model),
			Entry("when its arguments are wrong", router{Fired: []string{"report"}, Calls: []route.Call{{Skill: "report", Arguments: `{"days": "x"}`}}}, task.Failed, failure.InvalidInput, failure.Model),
			Entry("without blame for the workflow's own mistake", router{Fired: []string{"report"}, Calls: []route.Call{{Skill: "report", Arguments: `{"days": 0}`}}}, task.Failed, failure.BadReference, failure.Engineering),
		)
	})

	Describe("by a model", func() {
		It("runs the plan, fenced or not", func() {
			p.Model = replying("Here:\n```json\n" + `{"steps": [{"id": "a", "skill": "echo", "goal": "read", "inputs": {"t": "${user_input}"}},
				{"id": "b", "skill": "send", "depends_on": ["a"], "inputs": {"body": "${a.output.data.t}"}}]}` + "\n```")
			Expect(outputOf(ask(engine.ByModel, nil))).To(Equal(object{"body": "do it"}))
		})

		DescribeTable("runs no step of a bad plan, and keeps the raw reply", func(reply, message string) {
			p.Model = replying(reply)
			t := ask(engine.ByModel, nil)
			report := reportOf(t)
			Expect(report).To(And(HaveField("Kind", failure.BadPlan), HaveField("Class", failure.Model), HaveField("Message", ContainSubstring(message))))
			Expect(t.Trace().Data).To(HaveKeyWithValue(report.Data, reply))
			Expect(p.calls()).To(BeEmpty())
		},
			Entry("an unknown skill", `{"steps": [{"id": "a", "skill": "echo"}, {"id": "b", "skill": "fax"}]}`, `step b: unknown skill "fax"`),
			Entry("prose", "I would call echo.", "plan:1"),
		)

		It("is rejected when no skill fits", func() {
			p.Model = replying(`{"steps": []}`)
			Expect(ask(engine.ByModel, nil).State()).To(Equal(task.Rejected))
		})

		It("is an outage when there is no model", func() {
			t := ask(engine.ByModel, nil)
			Expect(reportOf(t).Class).To(Equal(failure.Engineering))
			Expect(t.Trace().Attempts[0].Outage()).To(BeTrue())
		})
	})

	It("shows a model the PROMPT.md of a skill that is a program", func() {
		folder := filepath.Join(p.files.Dir, "count")
		Expect(os.CopyFS(folder, fstest.MapFS{
			"manifest.yaml": {Data: []byte("{name: count, description: Counts., executor: {command: wc}}")},
			"PROMPT.md":     {Data: []byte("Check the\ndates first.")},
		})).To(Succeed())
		catalogue, err := skills.Load(folder)
		Expect(err).NotTo(HaveOccurred())
		library, err := workflow.Load(catalogue, workflow.DefaultPolicy())
		Expect(err).NotTo(HaveOccurred())
		planner := replying(`{"steps": []}`)
		engine.New(engine.Config{Library: library, Model: planner}).Start(context.Background(), engine.Request{Planner: engine.ByModel, Text: "count"})
		Expect(planner.prompts).To(ConsistOf(ContainSubstring("- count: Counts.\n  notes: Check the dates first.\n")))
	})

	Describe("again", func() {
		const replans = `- {id: z, skill: broken, on_failure: replan}`
		plan := func(skill string) string {
			return `{"steps": [{"id": "a", "skill": "` + skill + `", "inputs": {"n": 1}}]}`
		}

		It("happens once, and the model is told why", func() {
			planner := replying(plan("broken"))
			p.Model = planner
			Expect(reportOf(ask(engine.ByModel, nil)).Kind).To(Equal(failure.SkillError))
			Expect(planner.prompts).To(HaveExactElements(Not(ContainSubstring("earlier plan")), ContainSubstring("failed at broken (skill_error)")))
		})

		It("degrades the result", func() {
			p.Model = replying(plan("echo"))
			Expect(p.run(replans).Trace()).To(And(HaveField("Output", object{"n": 1.0}), HaveField("Degraded", true)))
		})

		It("must give the output that the workflow promised", func() {
			p.Model = replying(plan("echo"))
			Expect(reportOf(p.run("output_schema: {required: [total]}", replans))).To(And(HaveField("Kind", failure.InvalidOutput), HaveField("Class", failure.Model)))
		})

		It("does not recur through a plan that names the same workflow", func() {
			planner := replying(plan("main"))
			p.Model = planner
			Expect(reportOf(p.run("description: Does it.", replans)).Kind).To(Equal(failure.SkillError))
			Expect(planner.prompts).To(HaveLen(1))
		})

		DescribeTable("repeats no write without a person's word", func(steps ...string) {
			p.Model = replying(plan("send"))
			t := p.workflow("inner", replans).run(steps...)
			Expect(t.Question()).To(HaveField("Skill", "send"))
			Expect(p.calls()).To(HaveExactElements("send", "broken"))
		},
			Entry("of its own task", `- {id: a, skill: send}`, replans),
			Entry("of the task around it", `- {id: a, skill: send}`, `- {id: b, skill: inner}`),
		)

		It("can be cancelled while the model writes", func() {
			ctx, cancel := context.WithCancel(context.Background())
			p.Model = modelFunc(func() string {
				cancel()
				return plan("echo")
			})
			t := p.workflow("main", `- {id: a, skill: echo}`, replans).engine().Start(ctx, request("main"))
			Expect(t.State()).To(Equal(task.Cancelled))
			Expect(t.Results()).To(And(HaveKey("a"), HaveKey("z")))
		})
	})
})
