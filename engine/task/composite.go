package task

import (
	"slices"
	"strconv"
)

// Outer is what the task of a composite step must know of the tasks around it.
type Outer struct {
	// Lineage is the same for every attempt of the step, so that a retry keeps its idempotency keys.
	Lineage string   `json:"lineage,omitempty"`
	Sent    []string `json:"sent,omitempty"`
	// Replanned stops a second plan from nesting a third.
	Replanned bool `json:"replanned,omitempty"`
}

// Inner is what the task of a composite step tells the task around it.
type Inner struct {
	Ticket  *Ticket  `json:"ticket,omitempty"` // it waits for a person
	Halted  bool     `json:"halted,omitempty"` // it was stopped halfway
	Sent    []string `json:"sent,omitempty"`
	Notices []Notice `json:"notices,omitempty"`
	// Undone begins with what the step's earlier tasks undid.
	Undone      []string `json:"undone,omitempty"`
	UndoInDoubt bool     `json:"undo_in_doubt,omitempty"`
	Left        bool     `json:"left,omitempty"` // a person went on without one of its undos
}

// Child returns the pending task that carries out a call to a composite skill.
func (s *State) Child(call Address) State {
	step := s.Program.Nodes[call.Node].ID
	if call.Plan > 1 {
		step = "again." + step
	}
	child := New(s.Task+"/"+step+"/"+strconv.Itoa(call.Attempt), s.Caller, s.Seed*31+uint64(call.Node)+1)
	lineage := s.lineage() + "/" + step + s.generation(call.Node)
	child.Undone = s.undoneWithin(call.Node)
	child.Outer = Outer{Lineage: lineage, Sent: s.SentSoFar(call.Node), Replanned: !s.mayReplan()}
	return child
}

// AsInner reports on a composite step's task that has ended, or waits for a person.
func (s *State) AsInner() *Inner {
	inner := &Inner{Halted: s.Name == Cancelled, Sent: s.sentBy(None), Notices: s.Notices}
	inner.Undone, inner.UndoInDoubt = s.Undone, s.undoInDoubt() != None
	inner.Left = slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Left })
	if node := s.Waiting(); node != None {
		inner.Ticket = new(*s.Steps[node].Ticket)
		_, inner.Ticket.Expires = s.Expiry()
	}
	return inner
}

// SentSoFar names the skills with side effects that this task or those around it may have called,
// apart from what one node of the present plan has, or None.
func (s *State) SentSoFar(except int) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(s.sentBy(except), s.Outer.Sent...))))
}

func (s *State) sentBy(except int) []string {
	sent := slices.Clone(s.Sent)
	for i := range s.Steps {
		if s.Steps[i].Attempt > 0 && i != except {
			sent = append(sent, s.Program.Nodes[i].Writes...)
		}
	}
	return sent
}

func (s *State) lineage() string {
	if s.Outer.Lineage != "" {
		return s.Outer.Lineage
	}
	return s.Task
}

func (s *State) mayReplan() bool { return s.Plan == 1 && !s.Outer.Replanned }
