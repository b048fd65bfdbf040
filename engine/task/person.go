package task

import (
	"cmp"
	"errors"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// ErrExpired is an answer that came too late.
var ErrExpired = errors.New("the approval has expired")

func (r *reduction) ask(i int, reason Reason, why *failure.Failure, answers ...Answer) {
	step, node := &r.Steps[i], r.node(i)
	r.move(i, Awaiting, step.Input, why)
	step.Ticket = &Ticket{Step: node.ID, Skill: node.Skill, Reason: reason, Answers: answers, Input: step.Input, Failure: why}
	step.Ticket.Undoing = r.Ending != nil
	if node.Kind == ApprovalNode && reason == ApprovalDue && node.Timeout > 0 {
		step.Ticket.Expires = r.event.At.Add(node.Timeout).UTC()
	}
}

// Expiry returns the waiting node whose time runs out first, and when; or None.
func (s *State) Expiry() (node int, at time.Time) {
	node = None
	for i := range s.Steps {
		ticket := s.Steps[i].Ticket
		if ticket != nil && !ticket.Expires.IsZero() && (node == None || ticket.Expires.Before(at)) {
			node, at = i, ticket.Expires
		}
	}
	return node, at
}

func (s *State) expired(now time.Time) bool {
	node, at := s.Expiry()
	return s.Name == HumanApproval && node != None && !now.Before(at)
}

func (r *reduction) expire() {
	i, at := r.Expiry()
	r.reject(i, failure.New(failure.Expired, "nobody had answered by %s", at.Format(time.RFC3339)))
}

func (r *reduction) reject(i int, why *failure.Failure) {
	report := r.report(i, why)
	report.Step = r.Steps[i].Ticket.Step
	r.end(Rejected, report)
}

// handOver gives a failed step to a person.
func (r *reduction) handOver(i int, why *failure.Failure) {
	r.Steps[i].Failure = why
	switch {
	case r.Ending != nil && !r.Program.IsUndo(i): // a task that is ending sends nothing but undos
		r.ask(i, Doubt, why, Happened, Deny)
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
	case decision.Answer == Deny && !ticket.Undoing:
		r.reject(i, failure.New(failure.Denied, "denied by %s", by))
	case ticket.Nested:
		r.move(i, Calling, step.Input, nil)
		r.command(i, Command{Verb: Call, Data: step.Input, Duration: node.Timeout, Decision: decision})
	case decision.Answer == Deny:
		r.leave(i, by)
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
		r.land(i)
		r.notify(node.ID, by+" confirmed that the write happened; its reply is lost")
		r.finish(i, StepDone, "")
	default:
		r.notify(node.ID, by+" went on without it after "+step.Failure.String())
		r.finish(i, StepMissed, "")
	}
}
