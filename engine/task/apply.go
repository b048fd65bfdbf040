package task

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// ErrStale is an event that the task is not waiting for: late, repeated, or for a step that was aborted.
var ErrStale = errors.New("the task is not waiting for this")

// Apply returns the state after an event, and appends what must follow to effects.
// It never changes the state that it is given, which stands as it was after an error.
func Apply(state State, event Event, effects Effects) (State, Effects, error) {
	state.Steps = slices.Clone(state.Steps)
	err := state.Advance(&event, &effects)
	return state, effects, err
}

// Advance is Apply without the copy, for a driver that holds the only one of the state.
func (s *State) Advance(event *Event, effects *Effects) error {
	if err := s.expects(event); err != nil {
		return err
	}
	r := reduction{State: s, Effects: effects, event: event, answer: event.Decision}
	switch event.Verb {
	case Start:
		r.plan(nil)
	case Cancel, Undo:
		r.cancel()
	case Expire:
		r.expire()
	case Reopen:
		r.reopen(event.Node)
	case Plan:
		r.planned()
	case Conclude:
		r.concluded()
	case Prepare:
		r.prepared(event.Node)
	case Call:
		r.returned(event.Node)
	case Check, Join:
		r.checked(event.Node)
	case Wait:
		r.call(event.Node)
	case Decide:
		r.decided(s.Waiting())
	case Abort:
	}
	if !r.Name.Ended() && r.Name != Planning {
		r.become(r.follow())
	}
	return nil
}

// Awaits reports whether a command that was once given is still unanswered.
func (s *State) Awaits(command Command) bool {
	return s.expects(&Event{Verb: command.Verb, Address: command.Address}) == nil
}

func (s *State) expects(event *Event) error {
	expected := false
	switch event.Verb {
	case Start:
		expected = s.Name == Pending
	case Cancel:
		expected = s.EndsAs() == ""
	case Undo:
		if s.Name.Ended() && s.nextToUndo() != None {
			return nil
		}
		expected = s.EndsAs() == ""
	case Expire:
		expected = s.expired(event.At)
	case Plan:
		expected = s.Name == Planning && event.Plan == s.Plan
	case Conclude:
		expected = s.Concluding
	case Decide:
		if s.expired(event.At) && s.Outer.Lineage == "" { // an answer that the outermost task took in time stands
			return ErrExpired
		}
		return s.accepts(event.Decision)
	case Reopen:
		return s.reopensAt(event.Node)
	case Prepare, Call, Check, Wait, Join:
		if event.Plan == s.Plan && event.Node >= 0 && event.Node < len(s.Steps) {
			step := &s.Steps[event.Node]
			expected = step.Attempt == event.Attempt && step.Round == event.Round && step.Status == statusAwaiting(event.Verb)
			expected = expected && event.Items >= 0 && event.Items <= s.Program.Nodes[event.Node].MostItems
		}
	case Abort:
	}
	if !expected || s.Name.Ended() {
		return ErrStale
	}
	return nil
}

func statusAwaiting(verb Verb) Status {
	switch verb {
	case Prepare:
		return Preparing
	case Call:
		return Calling
	case Check:
		return Checking
	case Wait:
		return BackingOff
	default:
		return Joining
	}
}

func (s *State) accepts(decision *Decision) error {
	if s.Name != HumanApproval || decision == nil {
		return ErrStale
	}
	ticket := s.Steps[s.Waiting()].Ticket
	if !slices.Contains(ticket.Answers, decision.Answer) {
		return fmt.Errorf("step %s (%s) takes one of %v, not %q", ticket.Step, ticket.Reason, ticket.Answers, decision.Answer)
	}
	if decision.Data != "" && !ticket.TakesData(decision.Answer) {
		return fmt.Errorf("step %s takes no data with %q", ticket.Step, decision.Answer)
	}
	return nil
}

// TakesData reports whether an answer may bring a result that stands for the step's own.
func (t *Ticket) TakesData(answer Answer) bool {
	return t.Skill != "" && t.Reason != ApprovalDue && (answer == Approve || answer == Happened)
}

// reduction is one call of Apply.
type reduction struct {
	*State
	*Effects
	event *Event
	// answer is the event's decision, until the step that was asked has taken it. Other steps may be waiting too.
	answer *Decision
}

func (r *reduction) node(i int) *Node { return &r.Program.Nodes[i] }

func (r *reduction) command(i int, c Command) {
	c.Address = Address{Plan: r.Plan, Node: i}
	if i != None {
		c.Attempt, c.Round = r.Steps[i].Attempt, r.Steps[i].Round
	}
	r.Commands = append(r.Commands, c)
}

// move changes a step's status. data and why are what the change is about.
func (r *reduction) move(i int, to Status, data string, why *failure.Failure) {
	step, node := &r.Steps[i], r.node(i)
	t := Transition{
		Trace: r.Task, Caller: r.Caller, At: r.event.At, Step: node.ID, Skill: node.Skill, Version: node.Version,
		Attempt: step.Attempt, From: string(step.Status), To: string(to), Data: data, Failure: why,
	}
	if step.Status != NotStarted {
		t.Took = r.event.At.Sub(step.Since)
	}
	if step.Status == Awaiting {
		t.Decision, r.answer = r.answer, nil
	}
	r.Transitions = append(r.Transitions, t)
	step.Status, step.Since, step.Ticket = to, r.event.At, nil
}

func (r *reduction) become(name StateName) {
	if name == r.Name {
		return
	}
	t := Transition{Trace: r.Task, Caller: r.Caller, At: r.event.At, From: string(r.Name), To: string(name), Data: r.event.Data}
	if r.Name != Pending {
		t.Took = r.event.At.Sub(r.Since)
	}
	if r.Report != nil {
		t.Failure = &r.Report.Failure
	}
	r.Transitions = append(r.Transitions, t)
	r.Name, r.Since = name, r.event.At
}

func (r *reduction) notify(step, message string) {
	r.Notices = append(slices.Clip(r.Notices), Notice{Step: step, Message: message})
}

func (r *reduction) plan(cause *Report) {
	r.Plan++
	r.become(Planning)
	r.command(None, Command{Verb: Plan, Cause: cause})
}

func (r *reduction) planned() {
	if why := r.event.Failure; why != nil {
		name := Failed
		if why.Kind == failure.NoSkill {
			name = Rejected
		}
		r.end(name, &Report{Failure: *why, Data: r.event.Data})
		return
	}
	r.Program, r.Steps = r.event.Program, make([]Step, len(r.event.Program.Nodes))
	r.Replanned = r.Plan > 1
	r.become(WaitingSkill)
	if len(r.Steps) == 0 {
		r.conclude()
	} else {
		r.start(0)
	}
}

func (r *reduction) conclude() {
	r.Concluding = true
	r.command(None, Command{Verb: Conclude})
}

func (r *reduction) concluded() {
	if why := r.event.Failure; why != nil {
		r.end(Failed, &Report{Failure: *why, Data: r.event.Data})
		return
	}
	r.Result = r.event.Data
	r.end(Done, nil)
}

func (r *reduction) cancel() {
	if r.Ending != nil { // the undoing goes on, but no second plan follows it
		r.Ending = &Ending{Name: Cancelled}
		return
	}
	if r.Name.Ended() {
		r.Result, r.Report = "", nil
		r.become(WaitingSkill)
	}
	r.end(Cancelled, nil)
}

// end stops the present plan, and undoes its writes unless it is done.
func (r *reduction) end(name StateName, report *Report) {
	r.abort(func(int) bool { return true })
	r.Ending, r.Concluding = &Ending{Name: name, Report: report}, false
	if name == Done || r.event.Hold {
		r.arrive(r.Ending)
	} else {
		r.unwind()
	}
}

// abort stops the active steps that are chosen. A write that is stopped in flight is in doubt.
func (r *reduction) abort(chosen func(int) bool) {
	for i := range r.Steps {
		step := &r.Steps[i]
		if !step.Status.active() || !chosen(i) {
			continue
		}
		if step.Status == Calling && len(r.node(i).Writes) > 0 || step.Ticket != nil && step.Ticket.Reason == Doubt {
			step.InDoubt = true
		}
		if step.Status == Checking && !step.ByPerson && len(r.node(i).Writes) > 0 {
			step.Repeats = true                                // it landed, whatever became of earlier attempts
			step.InDoubt = step.InDoubt || r.node(i).Undo != 0 // its undo would need the reply that nobody has checked
		}
		if step.InDoubt || r.node(i).UndoesWithin && step.Attempt > 0 && !step.unsent() {
			r.land(i)
		}
		r.command(i, Command{Verb: Abort})
		r.move(i, StepCancelled, "", nil)
	}
}
