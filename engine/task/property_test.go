package task_test

import (
	"encoding/json"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

func legal(from, to task.StateName) bool {
	next := []task.StateName{task.WaitingSkill, task.HumanApproval, task.Done}
	return from.Ended() && (to == task.WaitingSkill || to == task.Planning) || to == task.Cancelled && !from.Ended() || slices.Contains(map[task.StateName][]task.StateName{
		task.Pending:       {task.Planning},
		task.Planning:      append(next, task.Rejected, task.Failed),
		task.WaitingSkill:  append(next, task.Validating, task.Retrying, task.Planning, task.Failed),
		task.Validating:    append(next, task.Retrying, task.Planning, task.Failed),
		task.Retrying:      {task.WaitingSkill},
		task.HumanApproval: append(next, task.Rejected, task.Failed),
	}[from], to)
}

// chaos answers a task's commands in any order, with any outcome, and checks every rule as it goes.
type chaos struct {
	*rapid.T
	Gomega
	state     task.State
	now       time.Time
	open      []task.Command
	answered  []task.Event
	plans     int
	suspended bool            // a composite step's own task waits for a person
	doubted   map[string]bool // writes whose outcome nobody knows, by this driver's own account
	// For each skill with side effects: whether it has been sent, and whether a person has allowed one more send.
	sent, allowed map[string]bool
	keys          map[task.Address]string
	// refused is whether a write's backend has turned down every send, so that reopening may send it unasked.
	refused  map[string]bool
	reopened bool
}

func (c *chaos) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(c.T, "chance") == n }

func (c *chaos) apply(event task.Event) {
	c.now = c.now.Add(time.Duration(rapid.IntRange(0, 4000).Draw(c.T, "ms")) * time.Millisecond)
	event.At = c.now
	before, _ := json.Marshal(c.state)
	after, effects, err := task.Apply(c.state, event, task.Effects{})
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(json.Marshal(c.state)).To(Equal(before), "the state that was passed in is unchanged")

	var restored task.State
	c.Expect(json.Unmarshal(before, &restored)).To(Succeed())
	_, again, _ := task.Apply(restored, event, task.Effects{})
	c.Expect(again).To(Equal(effects), "a stored state gives the same effects")

	c.Expect(c.state.Name.Ended()).To(Equal(event.Verb == task.Reopen), "only reopening moves a task that has ended")
	name := c.state.Name
	for _, t := range effects.Transitions {
		if t.Step == "" {
			c.Expect(t.From).To(BeEquivalentTo(name))
			c.Expect(legal(name, task.StateName(t.To))).To(BeTrue(), "%s to %s", t.From, t.To)
			name = task.StateName(t.To)
		}
	}
	c.Expect(name).To(Equal(after.Name))
	c.state = after
	for _, command := range effects.Commands {
		c.take(command)
	}
}

func (c *chaos) take(command task.Command) {
	if command.Verb == task.Abort {
		c.open = slices.DeleteFunc(c.open, func(open task.Command) bool {
			if open.Node == command.Node {
				if open.Verb == task.Call {
					c.refused[c.state.Program.Nodes[open.Node].Skill] = false // nobody knows
				}
				c.answered = append(c.answered, task.Event{Verb: open.Verb, Address: open.Address})
			}
			return open.Node == command.Node
		})
		return
	}
	c.open = append(c.open, command)
	if command.Verb != task.Call {
		return
	}
	node := c.state.Program.Nodes[command.Node]
	c.Expect(command.Duration).To(And(BeNumerically(">", 0), BeNumerically("<=", node.Timeout)))
	if command.Decision != nil {
		c.Expect(c.suspended).To(BeTrue(), "only a composite step that waits is given a decision")
		c.suspended = false
		return
	}
	c.Expect(c.suspended).To(BeFalse(), "nothing is called while a composite step waits")
	if len(node.Writes) == 0 {
		c.Expect(command.IdempotencyKey).To(BeEmpty())
		return
	}
	c.Expect(command.IdempotencyKey).NotTo(BeEmpty())
	step := task.Address{Plan: command.Plan, Node: command.Node}
	if key, ok := c.keys[step]; ok {
		c.Expect(command.IdempotencyKey).To(Equal(key))
	}
	c.keys[step] = command.IdempotencyKey
	if c.state.Steps[command.Node].Retried > 0 {
		c.Expect(c.state.Steps[command.Node].Retried).To(BeNumerically("<=", node.Retries), "only safe_retry is retried, and not for ever")
		c.Expect(c.state.Steps[command.Node].Failure.Transient()).To(BeTrue())
		return
	}
	if c.sent[node.Skill] || node.NeedsApproval {
		c.Expect(c.allowed[node.Skill]).To(BeTrue(), "%s was sent without a person's word", node.Skill)
	}
	c.sent[node.Skill], c.allowed[node.Skill] = true, false
}

func (c *chaos) answer(command task.Command) task.Event {
	event := task.Event{Verb: command.Verb, Address: command.Address, Data: "data"}
	switch {
	case command.Verb == task.Wait:
	case command.Verb == task.Call && c.oneIn(2):
		event.Failure = failure.New(rapid.SampledFrom(failure.OfCalls()).Draw(c.T, "kind"), "drawn")
	case command.Verb == task.Plan && c.oneIn(30):
		event.Failure = failure.New(failure.NoSkill, "drawn")
	case command.Verb == task.Plan:
		c.plans++
		event.Program = drawProgram(c.T)
	case command.Verb != task.Call && c.oneIn(8):
		event.Failure = failure.New(failure.RuleBroken, "drawn").By(rapid.SampledFrom([]failure.Class{failure.Model, failure.Engineering}).Draw(c.T, "class"))
	case command.Verb == task.Prepare:
		node := c.state.Program.Nodes[command.Node]
		if event.Skip = c.oneIn(10); node.Kind == task.BranchNode {
			event.Arm = rapid.IntRange(0, len(node.Children)-1).Draw(c.T, "arm")
		}
	}
	if command.Verb != task.Call {
		return event
	}
	if node := c.state.Program.Nodes[command.Node]; node.Composite {
		c.answerAsComposite(&event, &node)
	} else if len(node.Writes) > 0 {
		refused, known := c.refused[node.Skill]
		c.refused[node.Skill] = (refused || !known) && event.Failure != nil && !event.Failure.LeavesDoubt()
		c.doubted[node.Skill] = event.Failure != nil && (c.doubted[node.Skill] || event.Failure.LeavesDoubt())
	}
	return event
}

func (c *chaos) answerAsComposite(event *task.Event, node *task.Node) {
	event.Inner = &task.Inner{Sent: node.Writes, Halted: event.Failure != nil && event.Failure.Kind == failure.Timeout}
	if len(node.Writes) == 0 { // those that may need a person are kept out of groups, as writes are
		return
	}
	c.doubted[node.Skill] = event.Inner.Halted
	if event.Failure == nil && c.oneIn(2) {
		c.suspended, event.Inner.Ticket = true, &task.Ticket{Step: "inner", Reason: task.ApprovalDue, Answers: []task.Answer{task.Approve, task.Deny}}
	}
}

func (c *chaos) decide() {
	ticket := c.state.Steps[c.state.Waiting()].Ticket
	decision := &task.Decision{Answer: rapid.SampledFrom(ticket.Answers).Draw(c.T, "answer")}
	if decision.Answer == task.Happened {
		c.doubted[ticket.Skill] = false
	}
	switch {
	case ticket.Nested:
	case decision.Answer == task.Retry, decision.Answer == task.Approve && ticket.Reason == task.ApprovalDue:
		c.allowed[ticket.Skill] = true
	case decision.Answer != task.Deny && ticket.Skill != "" && c.oneIn(3):
		decision.Data = "given"
	}
	c.apply(task.Event{Verb: task.Decide, Decision: decision})
	for _, event := range c.answered {
		_, _, err := task.Apply(c.state, event, task.Effects{})
		c.Expect(err).To(MatchError(task.ErrStale), "an answer revives no earlier event")
	}
}

// reopen tries the step that failed, which must be allowed, or any other.
func (c *chaos) reopen() {
	c.open = nil
	event := task.Event{Verb: task.Reopen, Address: task.Address{Node: c.state.FailedAt()}}
	mustWork := event.Node != task.None && (c.state.Plan == 1 || c.state.Replanned)
	if c.oneIn(2) {
		event.Node, mustWork = rapid.IntRange(task.None, len(c.state.Steps)).Draw(c.T, "from"), false
	}
	if _, _, err := task.Apply(c.state, event, task.Effects{}); err != nil {
		c.Expect(mustWork).To(BeFalse(), "%v", err)
		return
	}
	for skill, refused := range c.refused {
		c.sent[skill] = c.sent[skill] && !refused
	}
	c.suspended, c.reopened = false, true
	c.answered = slices.DeleteFunc(c.answered, func(event task.Event) bool { return event.Node == task.None })
	c.apply(event)
}

// settle answers commands until there are none, which must not take for ever.
func (c *chaos) settle() {
	for events := 0; len(c.open) > 0; events++ {
		c.Expect(events).To(BeNumerically("<", 5000))
		if c.oneIn(150) {
			c.apply(task.Event{Verb: task.Cancel})
			c.Expect(c.state.Name).To(Equal(task.Cancelled))
			return
		}
		i := rapid.IntRange(0, len(c.open)-1).Draw(c.T, "command")
		command := c.open[i]
		c.open = slices.Delete(c.open, i, i+1)
		event := c.answer(command)
		c.apply(event)
		if command.Verb == task.Call {
			c.answered = append(c.answered, event)
		}
		if len(c.answered) > 0 {
			_, _, err := task.Apply(c.state, rapid.SampledFrom(c.answered).Draw(c.T, "late"), task.Effects{})
			c.Expect(err).To(MatchError(task.ErrStale), "a late or repeated event changes nothing")
		}
	}
	c.Expect(c.state.Name.Ended() || c.state.Name == task.HumanApproval).To(BeTrue(), "stuck in %s", c.state.Name)
}

var _ = Describe("any workflow, with any outcomes in any order", func() {
	It("moves legally, ends or waits for a person, and sends no write again unbidden", func() {
		reached := map[task.StateName]bool{}
		for range 20 {
			rapid.Check(GinkgoT(), func(t *rapid.T) {
				c := &chaos{
					T: t, Gomega: NewWithT(t), state: task.New("task", "spec", rapid.Uint64().Draw(t, "seed")), now: time.Unix(1e9, 0).UTC(),
					sent: map[string]bool{}, allowed: map[string]bool{}, doubted: map[string]bool{}, keys: map[task.Address]string{}, refused: map[string]bool{},
				}
				c.apply(task.Event{Verb: task.Start})
				for c.settle(); c.state.Name == task.HumanApproval && !c.oneIn(20) || c.state.Name.Ended() && c.oneIn(2); c.settle() {
					if c.state.Name.Ended() {
						c.reopen()
					} else {
						c.decide()
					}
				}
				reached[c.state.Name] = true
				c.Expect(c.plans).To(BeNumerically("<=", 2))
				if c.reopened {
					return // it may rightly have taken another way, past a write that stays in doubt
				}
				if c.state.Name == task.Done || c.state.Name == task.Failed {
					c.Expect(c.doubted).NotTo(ContainElement(true), "no task gets past a write in doubt without a person")
				}
				for _, step := range c.state.Steps {
					if c.state.Name == task.Done {
						c.Expect(step.InDoubt).To(BeFalse(), "no task is done with a write in doubt")
						c.Expect(step.Status == task.StepMissed && len(c.state.Notices) == 0).To(BeFalse(), "a degraded result says so")
					}
				}
			})
		}
		Expect(reached).To(HaveLen(5), "the draws reach every way to end, and waiting")
	})
})
