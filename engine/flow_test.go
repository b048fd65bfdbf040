package engine_test

import (
	"context"
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

var _ = Describe("a workflow", func() {
	var p *project
	BeforeEach(func() { p = newProject() })

	It("runs its steps in order, and its references keep their types", func() {
		t := p.http("fetch", serve(200).URL, reads).workflow("main",
			`- {id: a, skill: fetch}`,
			`- {id: b, skill: echo, inputs: {ok: "${a.output.data.ok}", n: "${input.n + 1}", id: "${input.id}", tags: "${input.tags}", text: "n is ${input.n}"}}`,
		).start("main", object{"n": 2, "id": int64(9007199254740993), "tags": []string{"x"}})
		Expect(outputOf(t)).To(Equal(object{"ok": true, "n": 3.0, "id": json.Number("9007199254740993"), "tags": []any{"x"}, "text": "n is 2"}))
		Expect(stepsOf(t)).To(HaveExactElements("a done", "b done"))
		Expect(t.Trace().Degraded).To(BeFalse())
	})

	It("reads the request's text, the task, the variables and the id of a result", func(ctx SpecContext) {
		p.Vars = map[string]string{"REGION": "east"}
		t := p.workflow("main", `- {id: a, skill: echo}`,
			`output: ["${user_input}", "${task.today}", "${task.caller}", "${vars.REGION}", "${a.output.id}", "${a.output.status}"]`,
		).engine().Start(ctx, engine.Request{ID: "t1", Name: "main", Caller: "cron", Text: "hello", Now: time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)})
		Expect(outputOf(t)).To(HaveExactElements("hello", "2030-01-02", "cron", "east", "t1/a.1.output", "success"))
	})

	It("passes over a step whose condition is false, without being degraded", func() {
		t := p.run(`- {id: a, skill: broken, when: "1 > 2", placeholder: {n: 0}}`, `output: ["${a.output.status}", "${a.output.data.n}"]`)
		Expect(outputOf(t)).To(HaveExactElements("skipped", 0.0))
		Expect(p.calls()).To(BeEmpty())
		Expect(t.Trace().Degraded).To(BeFalse())
	})

	DescribeTable("takes the first branch that applies", func(n int, want string) {
		t := p.workflow("main", `- {id: pick, branches: [
  {when: input.n > 10, steps: [{id: big, skill: echo, inputs: {size: big}}]},
  {when: "${input.n > 5}", steps: [{id: mid, skill: echo, inputs: {size: mid}}]},
  {steps: [{id: small, skill: echo, inputs: {size: small}}]}]}`).start("main", object{"n": n})
		Expect(outputOf(t)).To(Equal(object{"size": want}))
		Expect(stepsOf(t)).To(HaveExactElements("pick done", want+" done"))
	}, Entry(nil, 11, "big"), Entry(nil, 6, "mid"), Entry(nil, 0, "small"))

	It("commits only the declared fields of an output, with their defaults", func() {
		t := p.skill("user", giving(object{"name": "Ana", "internal": "row-7"}), reads,
			`output_schema: {properties: {name: {type: string}, tier: {default: free}}}`).run(`- {id: a, skill: user}`)
		Expect(outputOf(t)).To(Equal(object{"name": "Ana", "tier": "free"}))
		Expect(json.Marshal(t.Trace())).NotTo(ContainSubstring("row-7"))
	})

	DescribeTable("checks what goes in and what comes out", func(input object, kind failure.Kind, message string, calls int) {
		t := p.skill("sum", echo, reads,
			`input_schema: {properties: {day: {type: string, format: date}, n: {default: 1}}}`,
			`output_schema: {properties: {n: {type: integer}}}`,
			`validation_rules: {business: ["input.n != 13", "output.n > 0"]}`,
		).workflow("main", `- {id: a, skill: sum, inputs: "${input}"}`).start("main", input)
		Expect(reportOf(t)).To(And(HaveField("Step", "a"), HaveField("Kind", kind), HaveField("Class", failure.Engineering), HaveField("Message", ContainSubstring(message))))
		Expect(p.calls()).To(HaveLen(calls))
	},
		Entry("a format, before the call", object{"day": "today"}, failure.InvalidInput, "/day", 0),
		Entry("a rule on the input, before the call", object{"n": 13}, failure.RuleBroken, "input.n is 13", 0),
		Entry("the output's schema", object{"n": 1.5}, failure.InvalidOutput, "/n: expected integer", 1),
		Entry("a rule on the output", object{"n": -1}, failure.RuleBroken, "`output.n > 0` does not hold: output.n is -1", 1),
	)

	It("names the step whose reference finds nothing", func() {
		t := p.run(`- {id: a, skill: echo, inputs: {total: 1}}`, `- {id: b, skill: echo, inputs: {n: "${a.output.data.totl}"}}`)
		Expect(reportOf(t)).To(And(HaveField("Step", "b"), HaveField("Kind", failure.BadReference), HaveField("Message", ContainSubstring(`"total"`))))
	})

	It("holds its own output to its schema, and knows which step a field came from", func() {
		t := p.run(`output_schema: {properties: {n: {minimum: 5}}}`, `output: {n: "${a.output.data.n}"}`, `- {id: a, skill: echo, inputs: {n: 1}}`)
		Expect(reportOf(t).Kind).To(Equal(failure.InvalidOutput))
		Expect(t.Origin("n: too small")).To(Equal(" (from step a)"))
		Expect(t.Results()).To(HaveKeyWithValue("a", HaveKeyWithValue("input", object{"n": 1.0})))
	})

	DescribeTable("is refused before it starts", func(asked engine.Request, message string) {
		e := p.workflow("main", `input_schema: {required: [day]}`, `- {id: a, skill: echo, inputs: {text: "${user_input}"}}`).engine()
		Expect(e.Check(asked)).Error().To(MatchError(ContainSubstring(message)))
		Expect(reportOf(e.Start(context.Background(), asked)).Message).To(ContainSubstring(message))
		Expect(p.calls()).To(BeEmpty())
	},
		Entry("under a wrong name", engine.Request{Name: "mian"}, `did you mean "main"`),
		Entry("with no text", engine.Request{Name: "main", Input: object{"day": 1}}, "has no text"),
		Entry("with a field missing", engine.Request{Name: "main", Text: "x"}, "missing properties: 'day'"),
		Entry("with input that is not JSON", engine.Request{Name: "main", Input: object{"day": func() {}}}, "not JSON"),
	)

	Describe("with a step that fails", func() {
		It("stops there", func() {
			Expect(reportOf(p.run(`- {id: a, skill: broken}`, `- {id: b, skill: echo}`)).Step).To(Equal("a"))
			Expect(p.calls()).To(HaveExactElements("broken"))
		})

		It("can go on with a placeholder, and says that it is degraded", func() {
			t := p.run(`- {id: a, skill: broken, on_failure: skip_and_notify, placeholder: {n: 0}}`,
				`- {id: b, skill: echo, inputs: {n: "${a.output.data.n}", why: "${a.output.error.kind}"}}`)
			Expect(outputOf(t)).To(Equal(object{"n": 0.0, "why": "skill_error"}))
			Expect(t.Trace()).To(And(HaveField("Degraded", true), HaveField("Notices", HaveExactElements(HaveField("Step", "a")))))
		})

		It("can fall back to a skill that gets the same inputs", func() {
			t := p.run(`- {id: a, skill: broken, inputs: {n: 1}, on_failure: {fallback: echo}}`, `output: "${a.output.data.n}"`)
			Expect(outputOf(t)).To(Equal(1.0))
			Expect(t.Trace().Notices).To(HaveExactElements(HaveField("Message", ContainSubstring("fell back to echo"))))
		})

		It("can ask a person, whose data must pass the step's checks", func(ctx SpecContext) {
			t := p.skill("count", failing(failure.Rejected), reads, `output_schema: {properties: {n: {type: integer}}}`).
				run(`- {id: a, skill: count, on_failure: escalate}`)
			Expect(t.Question()).To(HaveField("Reason", task.Escalation))
			Expect(t.Decide(ctx, task.Approve, "ana", object{"n": "many"})).To(Succeed())
			Expect(t.Question().Failure.Kind).To(Equal(failure.InvalidOutput))
			Expect(t.Decide(ctx, task.Approve, "ana", object{"n": 4})).To(Succeed())
			Expect(outputOf(t)).To(Equal(object{"n": 4.0}))
		})
	})

	It("is cancelled with its context, in the middle of a call", func() {
		ctx, cancel := context.WithCancel(context.Background())
		t := p.skill("send", func(ctx context.Context, input object) (any, error) {
			cancel()
			return hanging(ctx, input)
		}, writes).workflow("main", `- {id: a, skill: send}`, `- {id: b, skill: echo}`).engine().Start(ctx, request("main"))
		Expect(t.Trace()).To(And(HaveField("State", task.Cancelled), HaveField("InDoubt", HaveExactElements("a"))))
		Expect(p.calls()).To(HaveExactElements("send"))
	})
})
