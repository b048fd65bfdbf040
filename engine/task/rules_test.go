package task_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

func withJitter(least time.Duration) types.GomegaMatcher {
	return And(BeNumerically(">=", least), BeNumerically("<", least+time.Second))
}

var _ = Describe("retries", func() {
	retried := func() *task.Program { return sequence(step("a", safeRetry)) }

	It("come after 2 s and 4 s, plus up to 1 s, and the third failure ends the task", func() {
		for seed := range uint64(50) {
			s := pending(seed).start(retried())
			Expect(s.fail(failure.Unreachable).wait()).To(withJitter(2 * time.Second))
			Expect(s.fail(failure.Unreachable).wait()).To(withJitter(4 * time.Second))
			Expect(s.fail(failure.Unreachable).Report).To(And(HaveField("Step", "a"), HaveField("Attempts", 3), HaveField("Kind", failure.Unreachable)))
		}
	})

	It("take their jitter from the seed", func() {
		first := func(seed uint64) time.Duration { return pending(seed).start(retried()).fail(failure.Timeout).wait() }
		Expect(first(7)).To(And(Equal(first(7)), Not(Equal(first(8)))))
	})

	It("obey Retry-After, unless it is too long to wait for", func() {
		limited := func(wait time.Duration) *script {
			return start(retried()).answer(task.Event{Verb: task.Call, Failure: &failure.Failure{Kind: failure.RateLimited, RetryAfter: wait}})
		}
		Expect(limited(time.Minute).wait()).To(withJitter(time.Minute))
		Expect(limited(time.Hour).Name).To(Equal(task.Failed))
	})

	It("are only for safe_retry, and only for what may pass", func() {
		Expect(start(sequence(step("a"))).fail(failure.Timeout).Name).To(Equal(task.Failed))
		Expect(start(retried()).fail(failure.CredentialsRefused).Name).To(Equal(task.Failed))
	})
})

var _ = Describe("a write", func() {
	DescribeTable("whose outcome is unknown goes to a person, whatever on_failure says", func(kind failure.Kind, choice task.OnFailure) {
		s := start(sequence(step("a", writing, onFailure(choice)))).fail(kind)
		Expect(s.ticket()).To(And(HaveField("Reason", task.Doubt), HaveField("Answers", ConsistOf(task.Happened, task.Retry, task.Deny))))
		Expect(s.open).To(BeEmpty())
	},
		Entry(nil, failure.Timeout, task.Fail), Entry(nil, failure.Crashed, task.SkipAndNotify), Entry(nil, failure.ServerError, task.Replan),
	)

	It("that was never sent simply fails", func() {
		Expect(start(sequence(step("a", writing))).fail(failure.Unreachable).Name).To(Equal(task.Failed))
	})

	It("stays in doubt when its retry is refused", func() {
		s := start(sequence(step("a", writing, safeRetry))).fail(failure.Timeout)
		s.wait()
		Expect(s.fail(failure.Rejected).ticket().Reason).To(Equal(task.Doubt))
	})

	It("is in doubt when its reply fails the checks", func() {
		s := start(sequence(step("a", writing)))
		s.hold = task.Check
		Expect(s.succeed().answer(task.Event{Verb: task.Check, Failure: failure.New(failure.InvalidOutput, "no")}).ticket().Reason).To(Equal(task.Doubt))
	})
})

var _ = Describe("steps that fail in a row", func() {
	skippable := func() *script {
		skip := onFailure(task.SkipAndNotify)
		return start(sequence(step("a", skip), step("b", skip), step("c", skip), step("d", skip))).fail(failure.Rejected).fail(failure.Rejected)
	}

	It("end the task at the third, though each may be skipped", func() {
		Expect(skippable().fail(failure.CredentialsRefused).Report).To(And(HaveField("Kind", failure.CredentialsRefused), HaveField("Message", "no (3 steps have failed in a row)")))
	})

	It("are counted afresh after a success", func() {
		Expect(skippable().succeed().fail(failure.Rejected).State).To(And(HaveField("Name", task.Done), HaveField("Notices", HaveLen(3))))
	})
})

var _ = Describe("a second plan", func() {
	replanning := func() *task.Program { return sequence(step("send", writing), step("b", onFailure(task.Replan))) }

	It("is told the cause, repeats no write unasked, and has no third", func() {
		s := start(replanning()).succeed().fail(failure.Rejected)
		Expect(s.asked(task.Plan).Cause.Step).To(Equal("b"))
		Expect(s.plan(replanning()).ticket().Step).To(Equal("send"))
		Expect(s.decide(task.Approve).succeed().fail(failure.Rejected).Name).To(Equal(task.Failed))
	})

	It("repeats no write that a composite step planned for itself", func() {
		s := start(sequence(step("a", composite), step("b", onFailure(task.Replan)))).answer(task.Event{Verb: task.Call, Inner: &task.Inner{Sent: []string{"send"}}})
		Expect(s.fail(failure.Rejected).plan(replanning()).ticket().Step).To(Equal("send"))
	})
})

var _ = Describe("a group's deadline", func() {
	It("shortens the timeout of a member that starts late, and passes over one that is too late", func() {
		s := start(group(1, 40*time.Second, step("a"), step("b"), step("c")))
		Expect(s.asked(task.Call).Duration).To(Equal(30 * time.Second))
		Expect(s.after(25 * time.Second).succeed().asked(task.Call).Duration).To(Equal(15 * time.Second))
		Expect(s.after(15 * time.Second).succeed().Name).To(Equal(task.Done))
		Expect(s.Steps[3]).To(And(HaveField("Status", task.StepMissed), HaveField("Attempt", 0)))
	})

	It("allows no retry that would start after it", func() {
		s := start(group(1, 5*time.Second, step("a", safeRetry)))
		s.fail(failure.Timeout).wait()
		Expect(s.fail(failure.Timeout).Steps[1]).To(And(HaveField("Status", task.StepMissed), HaveField("Attempt", 2)))
	})
})

var _ = Describe("cancellation", func() {
	write := func(options ...option) *script { return start(sequence(step("a", append(options, writing)...))) }

	DescribeTable("ends a task in any state, and stops what is under way", func(from task.StateName, inDoubt bool, reach func() *script) {
		s := reach()
		Expect(s.Name).To(Equal(from))
		late := s.open
		Expect(s.apply(task.Event{Verb: task.Cancel}).Name).To(Equal(task.Cancelled))
		Expect(s.asked(task.Abort) != nil).To(Equal(len(s.Steps) > 0))
		Expect(len(s.Steps) > 0 && s.Steps[0].InDoubt).To(Equal(inDoubt))
		for _, command := range append(late, task.Command{Verb: task.Cancel}) {
			_, _, err := task.Apply(s.State, task.Event{Verb: command.Verb, Address: command.Address}, task.Effects{})
			Expect(err).To(MatchError(task.ErrStale))
		}
	},
		func(from task.StateName, _ bool, _ func() *script) string { return string(from) },
		Entry(nil, task.Pending, false, func() *script { return pending(1) }),
		Entry(nil, task.Planning, false, func() *script { return pending(1).apply(task.Event{Verb: task.Start}) }),
		Entry(nil, task.WaitingSkill, true, func() *script { return write() }),
		Entry(nil, task.Retrying, false, func() *script { return write(safeRetry).fail(failure.Unreachable) }),
		Entry(nil, task.HumanApproval, true, func() *script { return write().fail(failure.Timeout) }),
		Entry(nil, task.Validating, false, func() *script {
			s := write()
			s.hold = task.Check
			return s.succeed()
		}),
	)
})
