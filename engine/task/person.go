package task

import (
	"cmp"

	"github.com/skilldrill/skilldrill/engine/failure"
)

func (r *reduction) ask(i int, reason Reason, why *failure.Failure, answers ...Answer) {
	step, node := &r.Steps[i], r.node(i)
	r.move(i, Awaiting, step.Input, why)
	step.Ticket = &Ticket{Step: node.ID, Skill: node.Skill, Reason: reason, Answers: answers, Input: step.Input, Failure: why}
}

// handOver gives a failed step to a person.
func (r *reduction) handOver(i int, why *failure.Failure) {
	r.Steps[i].Failure = why
	switch {
	case r.Steps[i].InDoubt: // "approve" could mean either answer, so it is not one
		r.ask(i, Doubt, why, Happened, Retry, Deny)
	case r.node(i).Kind == SkillNode:
		r.ask(i, Escalation, why, Approve, Retry, Deny)
	default:
		r.ask(i, Escalation, why, Approve, Deny)
	}
}

func (r *reduction) decided(i int) {
	step, node, decision := &r.Steps[i], r.node(i), r.event.Decision
	ticket, by := step.Ticket, cmp.Or(decision.By, "a person")
	r.Streak, step.Retried = 0, 0
	step.Round++
	switch {
	case decision.Answer == Deny:
		report := r.report(i, failure.New(failure.Denied, "denied by %s", by))
		report.Step = ticket.Step
		r.end(Rejected, report)
	case ticket.Nested:
		r.move(i, Calling, step.Input, nil)
		r.command(i, Command{Verb: Call, Data: step.Input, Duration: node.Timeout, Decision: decision})
	case decision.Data != "":
		step.ByPerson = true
		r.check(i, decision.Data)
	case decision.Answer == Retry && step.Input == "":
		r.start(i)
	case decision.Answer == Retry, ticket.Reason == ApprovalDue && node.Kind == SkillNode:
		r.call(i)
	case ticket.Reason == ApprovalDue:
		r.finish(i, StepDone, "")
	case decision.Answer == Happened:
		step.InDoubt = false
		r.notify(node.ID, by+" confirmed that the write happened; its reply is lost")
		r.finish(i, StepDone, "")
	default:
		r.notify(node.ID, by+" went on without it after "+step.Failure.String())
		r.finish(i, StepMissed, "")
	}
}
