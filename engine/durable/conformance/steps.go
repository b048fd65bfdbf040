package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2" //nolint:revive,staticcheck // these are specs
	. "github.com/onsi/gomega"    //nolint:revive,staticcheck // these are specs

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// failingOn fails once for each input whose n is one of those given, and otherwise gives its input.
func failingOn(kind failure.Kind, ns ...string) executor.Func {
	failed := make([]atomic.Bool, len(ns))
	return func(_ context.Context, input object) (any, error) {
		if i := slices.Index(ns, fmt.Sprint(input["n"])); i >= 0 && !failed[i].Swap(true) {
			return nil, &executor.FuncError{Kind: kind, Err: errors.New("no")}
		}
		return input, nil
	}
}

// ns lists the n of each call to a skill.
func (p *Project) ns(skill string) (ns []string) {
	for _, input := range p.Received(skill) {
		ns = append(ns, fmt.Sprint(input["n"]))
	}
	return ns
}

// undoable is a step that sends its id, and whose undo takes that from its result.
func undoable(id, skill string) string {
	return fmt.Sprintf(`- {id: %s, skill: %s, inputs: {n: %[1]s}, undo: {skill: back, inputs: {n: "${%[1]s.output.data.n}"}}}`, id, skill)
}

// loop is a step, "each", that calls a skill for a, b and c.
func loop(skill, more string) string {
	return fmt.Sprintf(`- {id: each, for_each: [a, b, c], skill: %s, inputs: {n: "${item}"}, %s}`, skill, more)
}

const (
	undoItem = `undo: {skill: back, inputs: {n: "${item}${each.output.data.n}"}}`
	stops    = `- {id: stop, fail: Out of stock}`
	asks     = `- {id: ok, approval: Go?}`
)

// loopsAndUndos are the specs of for_each, undo and fail.
func loopsAndUndos(open func(*Project) driver) {
	var p *Project
	var d driver
	var id string
	BeforeEach(func() { p = NewProject(GinkgoT().TempDir()).Skill("back", Echo, Writes) })
	begin := func(input object, lines ...string) {
		d = open(p.Workflow("main", lines...))
		id = d.begin(engine.Request{Name: "main", Input: input})
	}
	run := func(lines ...string) *engine.Task {
		GinkgoHelper()
		begin(nil, lines...)
		return d.rest(id)
	}
	answer := func(step string, answer task.Answer, data any) *engine.Task {
		GinkgoHelper()
		Expect(d.rest(id).Question()).To(HaveField("Step", step))
		Expect(d.decide(id, answer, data)).To(Succeed())
		return d.rest(id)
	}
	ends := func(t *engine.Task, state task.StateName, undone ...string) {
		GinkgoHelper()
		Expect(t.State()).To(Equal(state), "%+v %+v", t.Trace().Failure, t.Question())
		Expect(t.Trace().Undone).To(Equal(undone))
	}

	Describe("for_each", func() {
		const overInput = `- {id: each, for_each: "${input.list}", max_items: 3, skill: send, inputs: {n: "${item}", at: "${index}"}}`

		It("runs items at once, and gives their results in the order of the list", func() {
			lastCame := make(chan struct{})
			p.Skill("meet", func(ctx context.Context, input object) (any, error) {
				if input["n"] == "c" {
					close(lastCame)
				}
				return Until(lastCame)(ctx, input)
			}, Writes)
			Expect(outputOf(run(loop("meet", "limit: 3")))).To(HaveExactElements(object{"n": "a"}, object{"n": "b"}, object{"n": "c"}))
		})

		DescribeTable("takes any list within its bound", func(list, want []any) {
			begin(object{"list": list}, overInput)
			Expect(outputOf(d.rest(id))).To(Equal(want))
		},
			Entry("an empty one", []any{}, []any{}),
			Entry("with an index", []any{"x", "x"}, []any{object{"n": "x", "at": 0.0}, object{"n": "x", "at": 1.0}}),
		)

		DescribeTable("sends nothing", func(list any, why string) {
			begin(object{"list": list}, overInput)
			Expect(d.rest(id).Trace().Failure).To(HaveField("Message", why))
			Expect(p.Calls()).To(BeEmpty())
		},
			Entry("for too many items", []any{1, 2, 3, 4}, "for_each got 4 items, and max_items allows 3"),
			Entry("for what is no list", "abc", "for_each needs a list, and got string"),
		)

		DescribeTable("applies on_failure to each item", func(recovery string, second any) {
			p.Skill("picky", failingOn(failure.Rejected, "b"), Writes)
			Expect(outputOf(run(loop("picky", recovery)))).To(HaveExactElements(object{"n": "a"}, second, object{"n": "c"}))
		},
			Entry("skipping", "on_failure: skip_and_notify, placeholder: none", "none"),
			Entry("falling back", `on_failure: {fallback: {skill: echo, inputs: {n: "${item} ${each.output.error.kind}"}}}`, object{"n": "b rejected"}),
		)

		It("has the status error, with the gaps, once it has gone on without an item", func() {
			p.Skill("picky", failingOn(failure.Rejected, "b"), Writes)
			t := run(loop("picky", "on_failure: skip_and_notify"),
				`output: ["${each.output.status}", "${each.output.error.kind}", "${each.output.gaps}"]`)
			Expect(outputOf(t)).To(HaveExactElements("error", "rejected", ConsistOf("each[1]")))
		})

		It("asks about each item in doubt in turn", func() {
			p.Skill("lossy", failingOn(failure.ConnectionLost, "a", "c"), Writes)
			run(loop("lossy", "limit: 3"))
			answer("each[0]", task.Happened, object{"n": "given"})
			Expect(outputOf(answer("each[2]", task.Retry, nil))).To(HaveExactElements(object{"n": "given"}, object{"n": "b"}, object{"n": "c"}))
			Expect(p.ns("lossy")).To(ConsistOf("a", "b", "c", "c"))
		})

		It("has the exact inputs of each production item approved, within workflows too", func() {
			p.Workflow("inner", `- {id: go, skill: deploy, inputs: "${input}"}`)
			run(loop("inner", "limit: 2"))
			Expect(answer("each[0]/go", task.Approve, nil).Question().Subject).To(Equal(object{"n": "b"}))
			Expect(answer("each[1]/go", task.Deny, nil).State()).To(Equal(task.Rejected))
			Expect(p.ns("deploy")).To(HaveExactElements("a"))
		})

		It("asks for no more approvals within its workflows once an item has failed", func() {
			p.Skill("picky", failingOn(failure.Rejected, "a"), Writes)
			p.Workflow("inner", undoable("x", "send"), asks, `- {id: go, skill: picky, inputs: "${input}"}`)
			run(loop("inner", "limit: 2"))
			ends(answer("each[0]/ok", task.Approve, nil), task.Failed, "each[0]/x", "each[1]/x")
			Expect(p.ns("picky")).To(HaveExactElements("a"))
		})

		It("records a denial for the item that was asked, and not for those that waited behind it", func() {
			run(loop("deploy", "limit: 3"))
			events := answer("each[0]", task.Deny, nil).Recording().Answers
			Expect(events).To(HaveExactElements(HaveField("Step", "each[0]")))
		})

		It("starts no item after one has failed, and undoes those that landed", func() {
			p.Skill("picky", failingOn(failure.Rejected, "b"), Writes)
			t := run(loop("picky", "limit: 1, "+undoItem))
			ends(t, task.Failed, "each[0]")
			Expect(t.Trace().Failure).To(And(HaveField("Step", "each[1]"), HaveField("Kind", failure.Rejected)))
			Expect(p.Calls()).To(HaveExactElements("picky", "picky", "back"))
			Expect(p.ns("back")).To(HaveExactElements("aa"))
		})
	})

	Describe("undo", func() {
		It("takes back what landed, the latest first, and keeps the task's own cause", func() {
			p.Skill("refuses", Failing(failure.Rejected, -1), Writes).Workflow("inner", undoable("x", "send"), undoable("y", "send"))
			t := run(undoable("a", "send"),
				`- {id: no, when: "1 > 2", skill: send, undo: {skill: back}}`,
				`- {id: b, skill: refuses, undo: {skill: back}, on_failure: {fallback: {skill: send, undo: {skill: back, inputs: {n: b}}}}}`,
				`- {id: pick, branches: [{steps: [{id: in, skill: inner}]}]}`,
				loop("send", "limit: 1, "+undoItem),
				`- {id: stop, when: "1 < 2", fail: "No ${a.output.data.n} left"}`)
			ends(t, task.Failed, "each[2]", "each[1]", "each[0]", "in/y", "in/x", "b_fallback", "a")
			Expect(p.ns("back")).To(HaveExactElements("cc", "bb", "aa", "y", "x", "b", "a"))
			Expect(t.Trace().Failure).To(And(HaveField("Step", "stop"), HaveField("Kind", failure.Stopped), HaveField("Message", "No a left")))
		})

		It("does nothing for a task that is done", func() {
			ends(run(undoable("a", "send")), task.Done)
		})

		It("follows a denial within a workflow that is half finished", func() {
			p.Workflow("inner", undoable("x", "send"), asks)
			run(undoable("a", "send"), `- {id: in, skill: inner}`)
			ends(answer("in/ok", task.Deny, nil), task.Rejected, "in/x", "a")
		})

		It("follows the cancelling of a task that waits", func() {
			run(undoable("a", "send"), asks)
			ends(d.cancel(id), task.Cancelled, "a")
		})

		It("prefers a step's own undo to those within its finished workflow", func() {
			p.Workflow("inner", undoable("x", "send"))
			ends(run(`- {id: in, skill: inner, undo: {skill: back, inputs: {n: whole}}}`, stops), task.Failed, "in")
			Expect(p.ns("back")).To(HaveExactElements("whole"))
		})

		Describe("of a workflow that finished, but whose result is refused", func() {
			BeforeEach(func() {
				p.Manifest("strict", "executor: {workflow: inner}", "output_schema: {properties: {n: {const: other}}}")
			})

			It("takes back the writes within it", func() {
				p.Workflow("inner", undoable("x", "send"))
				ends(run(`- {id: in, skill: strict}`), task.Failed, "in/x")
			})

			It("is put to a person if only its step has one", func() {
				p.Workflow("inner", `- {id: x, skill: send, inputs: {n: x}}`)
				run(`- {id: in, skill: strict, undo: {skill: back}}`, stops)
				ends(answer("in", task.Happened, nil), task.Failed, "in")
			})
		})

		It("does not call a workflow undone when one of its writes was left", func() {
			p.Skill("refuses", Failing(failure.Rejected, -1), Writes)
			p.Workflow("inner", undoable("x", "send"), `- {id: y, skill: send, undo: {skill: refuses}}`)
			run(`- {id: in, skill: inner}`, stops)
			t := answer("in/y_undo", task.Deny, nil)
			ends(t, task.Failed, "in/x")
			Expect(t.Trace().Steps[0]).To(And(HaveField("ID", "in"), HaveField("Status", task.StepPartlyUndone)))
		})

		It("comes before a second plan", func() {
			p.Model = Planner{Again: `{"steps": [{"id": "z", "skill": "echo"}]}`}
			p.Skill("broken_too", Failing(failure.SkillError, -1), Reads)
			ends(run(undoable("a", "send"), `- {id: b, skill: broken_too, on_failure: replan}`), task.Done, "a")
			Expect(p.Calls()).To(HaveExactElements("send", "broken_too", "back", "echo"))
		})

		DescribeTable("asks about a write that was in flight", func(word task.Answer, data any, undone ...string) {
			p.Skill("slow", Until(nil), Writes).Workflow("inner", undoable("x", "slow"))
			begin(nil, undoable("a", "send"), `- {id: in, skill: inner}`)
			Eventually(p.Calls).WithTimeout(patience).Should(ContainElement("slow"))
			Expect(d.cancel(id).Trace().EndsAs).To(Equal(task.Cancelled))
			Expect(p.Received("back")).To(BeEmpty())
			ends(answer("in/x", word, data), task.Cancelled, undone...)
		},
			Entry("and undoes it if it happened", task.Happened, object{"n": "x"}, "in/x", "a"),
			Entry("and otherwise leaves it", task.Deny, nil, "a"),
		)

		It("is not sent with nulls for a reply that is lost", func() {
			p.Skill("lossy", Failing(failure.ConnectionLost, -1), Writes)
			run(undoable("a", "lossy"), stops)
			Expect(answer("a", task.Happened, nil).Question().Failure.Message).To(ContainSubstring("needs the reply of a"))
			Expect(p.Received("back")).To(BeEmpty())
		})

		DescribeTable("goes to a person, and then on to the rest", func(kind failure.Kind, word task.Answer, undone ...string) {
			p.Skill("shaky", failingOn(kind, "b"), Writes)
			run(undoable("a", "send"), `- {id: b, skill: send, undo: {skill: shaky, inputs: {n: b}}}`, stops)
			t := answer("b_undo", word, nil)
			ends(t, task.Failed, undone...)
			Expect(t.Trace().Failure.Step).To(Equal("stop"))
		},
			Entry("when it is refused, and sent again", failure.Rejected, task.Retry, "b", "a"),
			Entry("when it is refused, and left", failure.Rejected, task.Deny, "a"),
			Entry("when it is in doubt, and happened", failure.ConnectionLost, task.Happened, "b", "a"),
		)

		It("is not cut short by a cancel", func() {
			open := make(chan struct{})
			p.Skill("slow", Until(open), Writes)
			begin(nil, undoable("a", "send"), `- {id: b, skill: send, undo: {skill: slow}}`, stops)
			Eventually(p.Calls).WithTimeout(patience).Should(ContainElement("slow"))
			d.interrupt(id)
			time.AfterFunc(200*time.Millisecond, func() { close(open) })
			ends(d.rest(id), task.Failed, "b", "a")
		})
	})
}

// lastingUndos are the specs of retrying after loops and undos, and of approvals that expire.
func lastingUndos(fresh func() Connect) {
	var p *Project
	var s *stored
	BeforeEach(func() { p = NewProject(GinkgoT().TempDir()).Skill("back", Echo, Writes) })
	run := func(lines ...string) (id string, pause func()) {
		GinkgoHelper()
		s = connected(p.Workflow("main", lines...), fresh())
		stop, stopped := s.work()
		id = s.begin(engine.Request{Name: "main"})
		s.rest(id)
		return id, func() { stop(); <-stopped }
	}

	It("retries a loop from the items that did not finish", func() {
		p.Skill("picky", failingOn(failure.Rejected, "b"), Writes)
		id, _ := run(loop("picky", "limit: 1"))
		Expect(s.Reopen(s.ctx, id, "", "ana", "")).Error().NotTo(HaveOccurred())
		Expect(outputOf(s.rest(id))).To(HaveLen(3))
		Expect(p.ns("picky")).To(HaveExactElements("a", "b", "b", "c"))
	})

	It("refuses to retry a loop on another list", func() {
		var reads atomic.Int32
		p.Skill("list", func(context.Context, object) (any, error) { return []any{reads.Add(1)}, nil }, Reads)
		id, _ := run(`- {id: l, skill: list}`, `- {id: each, for_each: "${l.output.data}", skill: send}`)
		Expect(s.Reopen(s.ctx, id, "l", "ana", "")).Error().NotTo(HaveOccurred())
		Expect(s.rest(id).Trace().Failure.Message).To(HavePrefix("the list has changed since each[0] was sent"))
	})

	It("retries from the first step that was undone, and no later", func() {
		p.Skill("check", Failing(failure.SkillError, 1), Reads)
		id, _ := run(undoable("a", "send"), `- {id: b, skill: check}`)
		Expect(s.Reopen(s.ctx, id, "b", "ana", "")).Error().To(MatchError(ContainSubstring("step a was undone")))
		Expect(s.Reopen(s.ctx, id, "", "ana", "")).Error().NotTo(HaveOccurred())
		outputOf(s.rest(id))
		Expect(p.Calls()).To(HaveExactElements("send", "check", "back", "send", "check"))
	})

	It("has a worker end an approval that has expired, and undo what came before", func() {
		p.Workflow("inner", `- {id: ok, approval: Go?, expires_seconds: 0.2}`)
		id, _ := run(undoable("a", "send"), `- {id: in, skill: inner}`)
		Eventually(p.Calls).WithTimeout(patience).Should(HaveExactElements("send", "back"))
		Expect(s.rest(id).Trace()).To(And(
			HaveField("State", task.Rejected), HaveField("Failure.Kind", failure.Expired), HaveField("Failure.Step", "in/ok")))
	})

	It("refuses a late answer, though no worker is running", func() {
		id, pause := run(`- {id: ok, approval: Go?, expires_seconds: 0.5}`, `- {id: a, skill: send}`)
		pause()
		time.Sleep(500 * time.Millisecond)
		Expect(s.decide(id, task.Approve, nil)).To(MatchError(ContainSubstring("expired")))
		Expect(s.Get(s.ctx, id)).To(HaveField("Summary.Failure", failure.Expired))
	})
}
