package task_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

func within(parent int) option { return func(n *task.Node) { n.Parent = parent } }
func before(next int) option   { return func(n *task.Node) { n.Next = next } }

func fallingBackTo(node int) option {
	return func(n *task.Node) { n.OnFailure, n.Fallback = task.Fallback, node }
}

func holding(kind task.NodeKind, children ...int) option {
	return func(n *task.Node) { n.Kind, n.Children, n.Limit = kind, children, len(children) }
}

func nodes(all ...task.Node) *task.Program { return &task.Program{Nodes: all} }

func (s *script) reopen(node int) *script {
	GinkgoHelper()
	s.open = nil
	return s.after(time.Hour).apply(task.Event{Verb: task.Reopen, Address: task.Address{Node: node}})
}

func (s *script) refusal(node int) error {
	_, _, err := task.Apply(s.State, task.Event{Verb: task.Reopen, Address: task.Address{Node: node}}, task.Effects{})
	return err
}

func (s *script) calling() (ids []string) {
	for i, step := range s.Steps {
		if step.Status == task.Calling {
			ids = append(ids, s.Program.Nodes[i].ID)
		}
	}
	return ids
}

var _ = Describe("reopening a task", func() {
	It("goes on from the step that failed, and keeps what came before", func() {
		s := start(sequence(step("a", writing), step("b"), step("c"))).succeed().fail(failure.SkillError)
		Expect(s.refusal(2)).To(MatchError(ContainSubstring("never reached")))
		Expect(s.reopen(s.FailedAt()).calling()).To(ConsistOf("b"))
		Expect(s.refusal(1)).To(MatchError(ContainSubstring("has not ended")))
		Expect(s.succeed().succeed().State).To(And(HaveField("Name", task.Done), HaveField("Report", BeNil())))
		Expect(s.Steps[0].Attempt).To(Equal(1))
		Expect(s.refusal(s.FailedAt())).To(MatchError(ContainSubstring("name the one")))
	})

	It("plans again if it never had a plan", func() {
		s := pending(1).apply(task.Event{Verb: task.Start}).answer(task.Event{Verb: task.Plan, Failure: failure.New(failure.Unreachable, "no")})
		Expect(s.reopen(s.FailedAt()).plan(sequence(step("a"))).succeed().State).To(And(HaveField("Name", task.Done), HaveField("Plan", 1)))
	})

	It("stays in its arm of a branch, and then goes on after the branch", func() {
		s := start(nodes(step("pick", holding(task.BranchNode, 2), before(1)), step("last"), step("x", within(0), before(3)), step("y", within(0)))).succeed().fail(failure.SkillError)
		Expect(s.reopen(s.FailedAt()).calling()).To(ConsistOf("y"))
		Expect(s.succeed().calling()).To(ConsistOf("last"))
	})

	It("finds the innermost failure, in whatever order the nodes are", func() {
		s := start(nodes(step("a", before(2)), step("x", within(2)), step("pick", holding(task.BranchNode, 1)))).succeed().fail(failure.SkillError)
		Expect(s.FailedAt()).To(Equal(1))
	})

	It("runs a whole group again, with all its time", func() {
		s := start(nodes(step("g", holding(task.GroupNode, 1, 2)), step("a", within(0)), step("b", within(0)))).succeed().fail(failure.SkillError)
		Expect(s.reopen(s.FailedAt()).calling()).To(ConsistOf("a", "b"))
	})

	It("passes over a group that recovered from a member's failure", func() {
		s := start(nodes(step("g", holding(task.GroupNode, 1), onFailure(task.SkipAndNotify), before(2)), step("a", within(0)), step("b"))).fail(failure.SkillError).fail(failure.SkillError)
		Expect(s.reopen(s.FailedAt()).calling()).To(ConsistOf("b"))
		Expect(s.Notices).To(ConsistOf(HaveField("Step", "g")))
	})

	It("tries a step before its fallback, and forgets that it fell back", func() {
		s := start(nodes(step("a", fallingBackTo(1)), step("other", within(0)))).fail(failure.SkillError).fail(failure.SkillError)
		Expect(s.reopen(s.FailedAt()).calling()).To(ConsistOf("a"))
		Expect(s.succeed().State).To(And(HaveField("Name", task.Done), HaveField("Notices", BeEmpty())))
	})

	It("stays degraded after a second plan", func() {
		s := start(sequence(step("a", onFailure(task.Replan)))).fail(failure.SkillError).plan(sequence(step("a"))).fail(failure.SkillError)
		Expect(s.reopen(0).succeed().Notices).To(HaveLen(1))
	})

	It("sends a write that was refused without asking", func() {
		Expect(start(sequence(step("a", writing))).fail(failure.Rejected).reopen(0).calling()).To(ConsistOf("a"))
	})

	cancel := task.Event{Verb: task.Cancel}
	DescribeTable("asks before it repeats a write", func(reason task.Reason, kind option, end func(*script)) {
		s := start(sequence(step("a", writing, kind)))
		end(s)
		Expect(s.reopen(0).ticket().Reason).To(Equal(reason))
		Expect(s.decide(task.Deny).reopen(0).ticket().Reason).To(Equal(reason), "and asks again")
	},
		Entry("that was done", task.ApprovalDue, option(safeRetry), func(s *script) { s.succeed() }),
		Entry("that was cancelled in flight", task.Doubt, option(safeRetry), func(s *script) { s.apply(cancel) }),
		Entry("whose doubt was never settled", task.Doubt, onFailure(task.Fail), func(s *script) { s.fail(failure.Timeout).decide(task.Deny) }),
		Entry("that landed at the second attempt, and was cancelled before its check", task.ApprovalDue, option(safeRetry), func(s *script) {
			s.fail(failure.Unreachable).wait()
			s.hold = task.Check
			s.succeed().apply(cancel)
		}),
		Entry("within a workflow that failed later", task.ApprovalDue, option(composite), func(s *script) { s.fail(failure.Rejected) }),
	)

	It("tells a workflow within what it had planned and sent before it was cancelled", func() {
		s := start(sequence(step("a", composite))).apply(cancel).apply(task.Event{Verb: task.Reopen, Inner: &task.Inner{Sent: []string{"send"}}})
		Expect(s.Child(task.Address{Plan: 1, Attempt: 2}).Outer.Sent).To(ConsistOf("send"))
	})
})
