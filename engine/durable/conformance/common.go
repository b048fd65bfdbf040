package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2" //nolint:revive,staticcheck // these are specs
	. "github.com/onsi/gomega"    //nolint:revive,staticcheck // these are specs

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// alone fails if two calls are ever within it at once.
func alone() executor.Func {
	var within atomic.Int32
	return func(context.Context, object) (any, error) {
		defer within.Add(-1)
		if within.Add(1) > 1 {
			return nil, errors.New("the lock is shared")
		}
		time.Sleep(5 * time.Millisecond)
		return object{}, nil
	}
}

func common(open func(*Project) driver) {
	var p *Project
	var d driver
	var id string
	BeforeEach(func() { p = NewProject(GinkgoT().TempDir()).Skill("hang", Until(nil), Reads) })
	begin := func(input object, lines ...string) {
		d = open(p.Workflow("main", lines...))
		id = d.begin(engine.Request{Name: "main", Input: input})
	}
	run := func(lines ...string) *engine.Task {
		GinkgoHelper()
		begin(nil, lines...)
		return d.rest(id)
	}
	answer := func(answer task.Answer) *engine.Task {
		GinkgoHelper()
		Expect(d.decide(id, answer, nil)).To(Succeed())
		return d.rest(id)
	}

	It("runs steps in order, each once, and keeps big integers whole", func() {
		big := json.Number("9007199254740993")
		begin(object{"id": big, "n": 2}, `- {id: a, skill: echo, inputs: "${input}"}`, `- {id: ok, approval: Go?}`,
			`- {id: b, skill: send, inputs: {id: "${a.output.data.id}", same: "${input.id}", n: "${a.output.data.n + 1}"}}`)
		d.rest(id)
		want := object{"id": big, "same": big, "n": 3.0}
		Expect(outputOf(answer(task.Approve))).To(Equal(want))
		Expect(p.Calls()).To(HaveExactElements("echo", "send"))
		Expect(p.Received("send")).To(HaveExactElements(want))
	})

	It("retries a safe step after a growing backoff", func() {
		p.Skill("flaky", Failing(failure.ServerError, 2), Reads, Retried)
		t := run(`- {id: a, skill: flaky, inputs: {n: 1}}`)
		Expect(outputOf(t)).To(Equal(object{"n": 1.0}))
		Expect(p.Calls()).To(HaveLen(3))
		var waits []time.Duration
		for _, event := range t.Trace().Events {
			if event.From == string(task.BackingOff) {
				waits = append(waits, event.Took)
			}
		}
		Expect(waits).To(HaveExactElements(BeNumerically(">=", p.Policy.Backoff), BeNumerically(">=", 2*p.Policy.Backoff)))
	})

	DescribeTable("fails a step for good", func(step string, kind failure.Kind, attempts int) {
		p.Skill("down", Failing(failure.Unreachable, -1), Reads, Retried)
		Expect(run(step, `- {id: b, skill: send}`).Trace()).To(And(HaveField("State", task.Failed),
			HaveField("Failure.Step", "a"), HaveField("Failure.Kind", kind), HaveField("Attempts", HaveLen(attempts))))
		Expect(p.Received("send")).To(BeEmpty())
	},
		Entry("when its retries are spent", `- {id: a, skill: down}`, failure.Unreachable, 3),
		Entry("at its timeout", `- {id: a, skill: hang, timeout_seconds: 0.05}`, failure.Timeout, 1),
	)

	It("falls back or skips, and says that it is degraded", func() {
		t := run(`- {id: a, skill: broken, inputs: {n: 1}, on_failure: {fallback: echo}}`, `- {id: b, skill: broken, on_failure: skip_and_notify, placeholder: {n: 0}}`,
			`output: ["${a.output.data.n}", "${b.output.data.n}"]`)
		Expect(outputOf(t)).To(HaveExactElements(1.0, 0.0))
		Expect(t.Trace().Notices).To(HaveExactElements(HaveField("Step", "a"), HaveField("Step", "b")))
		Expect(p.Calls()).To(HaveExactElements("broken", "echo", "broken"))
	})

	It("takes only the branch that applies", func() {
		begin(object{"n": 1}, `- {id: pick, branches: [{when: input.n > 5, steps: [{id: big, skill: send}]}, {steps: [{id: small, skill: echo}]}]}`)
		Expect(stepsOf(d.rest(id))).To(HaveExactElements("pick done", "small done"))
		Expect(p.Calls()).To(HaveExactElements("echo"))
	})

	It("runs a group's members at once, and joins what came", func() {
		pair := make(chan struct{})
		p.Skill("meet", func(ctx context.Context, input object) (any, error) {
			select { // neither can end alone
			case pair <- struct{}{}:
			case <-pair:
			case <-ctx.Done():
			}
			return input, ctx.Err()
		}, Reads)
		t := run(`- {id: g, parallel: [{id: a, skill: meet, inputs: {x: 1}}, {id: b, skill: meet, inputs: {z: 2}}, {id: c, skill: broken}]}`, `output: ["${g.output.data}", "${g.output.gaps}"]`)
		Expect(outputOf(t)).To(HaveExactElements(object{"x": 1.0, "z": 2.0}, []any{"c"}))
		Expect(p.Calls()).To(ConsistOf("meet", "meet", "broken"))
	})

	It("stops a group when a member that it needs fails", func() {
		t := run(`- {id: g, on_failure: {fallback: {skill: echo, inputs: {n: 1}}}, parallel: [{id: a, skill: hang}, {id: b, skill: broken, on_failure: fail}]}`)
		Expect(stepsOf(t)).To(HaveExactElements("g done", "a cancelled", "b failed", "g_fallback done"))
	})

	Describe("with approvals two workflows down", func() {
		var t *engine.Task
		BeforeEach(func() {
			p.Workflow("inner", `- {id: a, skill: send}`, `- {id: b, skill: deploy, inputs: {to: east}}`, `- {id: c, approval: Done?}`).Workflow("middle", `- {id: m, skill: inner}`)
			t = run(`- {id: o, skill: middle}`)
		})

		It("asks each question with its exact inputs, and repeats no step", func() {
			Expect(t.Question()).To(And(HaveField("Step", "o/m/b"), HaveField("Subject", object{"to": "east"}), HaveField("SideEffects", ConsistOf("deploys"))))
			Expect(p.Calls()).To(HaveExactElements("send"))
			Expect(answer(task.Approve).Question().Subject).To(Equal("Done?"))
			Expect(outputOf(answer(task.Approve))).To(Equal(object{"to": "east"}))
			Expect(p.Calls()).To(HaveExactElements("send", "deploy"))
		})

		DescribeTable("ends at every level", func(end func() *engine.Task, state task.StateName) {
			t = end()
			Expect(t.State()).To(Equal(state))
			Expect(stepsOf(t)).To(HaveExactElements("o cancelled", "o/m cancelled", "o/m/a done", "o/m/b cancelled"))
			Expect(d.decide(id, task.Approve, nil)).NotTo(Succeed())
			Expect(p.Calls()).To(HaveExactElements("send"))
		},
			Entry("when denied", func() *engine.Task { return answer(task.Deny) }, task.Rejected),
			Entry("when cancelled", func() *engine.Task { return d.cancel(id) }, task.Cancelled),
		)
	})

	It("refuses an answer that does not fit, and takes a person's data for a failed step", func() {
		run(`- {id: a, skill: broken, on_failure: escalate}`, `- {id: b, skill: send, inputs: "${a.output.data}"}`)
		Expect(d.decide(id, task.Happened, nil)).To(MatchError(ContainSubstring("takes one of")))
		Expect(d.decide(id, task.Approve, object{"n": 4})).To(Succeed())
		outputOf(d.rest(id))
		Expect(p.Received("send")).To(HaveExactElements(object{"n": 4.0}))
	})

	It("runs a model's plan, and sends a write of its second plan again only on a person's word", func() {
		p.Model = Planner{
			First: `{"steps": [{"id": "a", "skill": "send", "inputs": {"t": "${user_input}"}}, {"id": "b", "skill": "broken"}]}`,
			Again: `{"steps": [{"id": "a", "skill": "send", "inputs": {"t": "again"}}]}`,
		}
		d = open(p)
		id = d.begin(engine.Request{Planner: engine.ByModel, Text: "do it"})
		Expect(d.rest(id).Question()).To(HaveField("Skill", "send"))
		Expect(p.Received("send")).To(HaveExactElements(object{"t": "do it"}))
		Expect(answer(task.Approve).Trace()).To(And(HaveField("Output", object{"t": "again"}), HaveField("Degraded", true)))
		Expect(p.Calls()).To(HaveExactElements("send", "broken", "send"))
	})

	DescribeTable("hands a write in doubt to a person", func(word task.Answer, state task.StateName, calls ...string) {
		p.Skill("pay", Failing(failure.ConnectionLost, 1), Writes)
		Expect(run(`- {id: a, skill: pay, on_failure: skip_and_notify}`, `- {id: b, skill: echo}`).Trace()).To(And(HaveField("Question.Reason", task.Doubt), HaveField("InDoubt", ConsistOf("a"))))
		Expect(answer(word).State()).To(Equal(state))
		Expect(p.Calls()).To(Equal(calls))
	},
		Entry("who says that it happened", task.Happened, task.Done, "pay", "echo"),
		Entry("who has it sent again", task.Retry, task.Done, "pay", "pay", "echo"),
		Entry("who ends the task", task.Deny, task.Rejected, "pay"),
	)

	DescribeTable("is cancelled in the middle of a write, which is then in doubt", func(skill, doubted string) {
		p.Skill("pay", Until(nil), Writes).Workflow("inner", `- {id: x, skill: pay}`)
		begin(nil, `- {id: a, skill: `+skill+`}`, `- {id: b, skill: echo}`)
		Eventually(p.Calls).WithTimeout(patience).ShouldNot(BeEmpty())
		Expect(d.cancel(id).Trace()).To(And(HaveField("State", task.Cancelled), HaveField("InDoubt", ConsistOf(doubted))))
		Expect(p.Calls()).To(HaveExactElements("pay"))
	}, Entry("of its own", "pay", "a"), Entry("of a workflow within", "inner", "a/x"))

	It("is cancelled during a backoff", func() {
		p.Policy.Backoff = 20 * time.Second
		p.Skill("down", Failing(failure.Unreachable, -1), Reads, Retried)
		begin(nil, `- {id: a, skill: down}`)
		Eventually(p.Calls).WithTimeout(patience).ShouldNot(BeEmpty())
		Expect(d.cancel(id).State()).To(Equal(task.Cancelled))
		Expect(p.Calls()).To(HaveLen(1))
	})

	It("gives a lock to one step at a time, also within groups and workflows", func() {
		d = open(p.Skill("db", alone(), Reads, "resource_lock: db").Workflow("inner", "resource_lock: other", `- {id: a, skill: db}`).
			Workflow("main", `- {id: g, parallel: [{id: a, skill: db, on_failure: fail}, {id: b, skill: db, on_failure: fail}]}`, `- {id: c, skill: inner}`))
		var ids []string
		for range 4 {
			ids = append(ids, d.begin(engine.Request{Name: "main"}))
		}
		for _, id := range ids {
			outputOf(d.rest(id))
		}
		Expect(p.Calls()).To(HaveLen(12))
	})

	It("masks an input from the start, if a later step would pass it to a sensitive field", func() {
		const card = "4111-1111"
		p.Skill("charge", Echo, Reads, `input_schema: {properties: {pan: {sensitive: true}, memo: {}}}`).
			Workflow("inner", `- {id: x, skill: charge, inputs: {pan: "${input.number}", memo: "${input.memo}"}}`)
		begin(object{"card": card, "who": "Ana"}, `- {id: a, skill: echo, inputs: "${input}"}`, `- {id: b, approval: "Charge ${input.card} of ${input.who}?"}`,
			`- {id: c, skill: inner, inputs: {number: "${input.card}", memo: "${a.output.data.who}"}}`)
		Expect(d.rest(id).Question().Subject).To(Equal("Charge *** of Ana?"))
		Expect(json.Marshal(d.rest(id).Trace())).NotTo(ContainSubstring(card))
		outputOf(answer(task.Approve))
		Expect(p.Received("charge")).To(HaveExactElements(object{"pan": card, "memo": "Ana"}))
	})

	It("masks sensitive values wherever they go, but gives skills the real ones", func() {
		const card = "4111-1111"
		p.Skill("wallet", Echo, Reads, `output_schema: {properties: {card: {sensitive: true}}}`).Workflow("inner", `- {id: w, skill: wallet, inputs: "${input}"}`)
		begin(object{"card": card}, `- {id: w, skill: inner, inputs: "${input}"}`, `- {id: b, skill: deploy, inputs: {note: "pay ${w.output.data.card}"}}`)
		Expect(d.rest(id).Question().Subject).To(Equal(object{"note": "pay ***"}))
		Expect(json.Marshal(answer(task.Approve).Trace())).NotTo(ContainSubstring(card))
		Expect(p.Received("deploy")).To(HaveExactElements(object{"note": "pay " + card}))
	})
}
