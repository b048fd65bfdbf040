package task_test

import (
	"cmp"
	"encoding/json"
	"fmt"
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
		task.WaitingSkill:  append(next, task.Validating, task.Retrying, task.Planning, task.Failed, task.Rejected),
		task.Validating:    append(next, task.Retrying, task.Planning, task.Failed, task.Rejected),
		task.Retrying:      {task.WaitingSkill, task.HumanApproval},
		task.HumanApproval: append(next, task.Rejected, task.Failed, task.Planning),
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
	suspended map[int]bool    // the composite steps whose own task waits for a person
	doubted   map[string]bool // writes whose outcome nobody knows, by this driver's own account
	// For each skill with side effects: whether it has been sent, and whether a person has allowed one more send.
	sent, allowed map[string]bool
	keys          map[task.Address]string
	// refused is whether a write's backend has turned down every send, so that reopening may send it unasked.
	refused  map[string]bool
	reopened bool
	// landed are the writes with an undo that are known to have happened, and that nobody has undone or left.
	landed  []int
	vouched map[int]bool // the data that a person gave is that of a write that happened
	undos   int
	used    map[string]bool // idempotency keys
}

// name tells the items of a loop apart.
func (c *chaos) name(i int) string {
	node := c.state.Program.Nodes[i]
	if node.Item != nil {
		return fmt.Sprintf("%s[%d]", node.Skill, node.Item.Index)
	}
	return node.Skill
}

// watch follows what lands and what is undone.
func (c *chaos) watch(t task.Transition, undoing bool) {
	i := slices.IndexFunc(c.state.Program.Nodes, func(n task.Node) bool { return n.ID == t.Step })
	node, without := c.state.Program.Nodes[i], func(step int) []int {
		return slices.DeleteFunc(c.landed, func(other int) bool { return other == step })
	}
	happened := t.Decision != nil && t.Decision.Answer == task.Happened
	switch to := task.Status(t.To); {
	case to == task.StepUndone:
		for _, skill := range []string{c.name(i), c.name(node.Undo)} {
			c.sent[skill], c.doubted[skill] = false, false
			delete(c.refused, skill)
		}
		delete(c.keys, task.Address{Plan: c.state.Plan, Node: i})
		delete(c.keys, task.Address{Plan: c.state.Plan, Node: node.Undo})
		c.landed = without(i)
		c.undos++
	case to == task.StepMissed && c.state.Program.IsUndo(i):
		c.landed, c.doubted[c.name(i)] = without(node.Parent), false
	case to == task.StepCancelled && t.Decision != nil && undoing:
		c.landed = without(i)
	case node.Undo == 0 || node.IsLoop():
	case to == task.StepDone && t.From == string(task.Checking) && (!c.state.Steps[i].ByPerson || c.vouched[i]), to == task.StepDone && happened:
		c.landed = append(without(i), i)
	case t.Decision != nil:
		c.vouched[i] = happened
	}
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
		c.Logf("%s: %s %s to %s", event.Verb, t.Step, t.From, t.To) // kept in the .fail file of a draw that fails
		if t.Step == "" {
			c.Expect(t.From).To(BeEquivalentTo(name))
			c.Expect(legal(name, task.StateName(t.To))).To(BeTrue(), "%s to %s", t.From, t.To)
			name = task.StateName(t.To)
		}
	}
	c.Expect(name).To(Equal(after.Name))
	undoing := c.state.Ending != nil
	c.state = after
	if event.Program != nil {
		c.Expect(c.landed).To(BeEmpty(), "a second plan starts with the first undone")
	}
	for _, t := range effects.Transitions {
		if t.Step != "" {
			c.watch(t, undoing)
		}
	}
	if name.Ended() && name != task.Done {
		c.Expect(c.landed).To(BeEmpty(), "no write is left without its undo, unless a person says so")
	}
	for _, command := range effects.Commands {
		c.take(command)
	}
}

func (c *chaos) take(command task.Command) {
	if command.Verb == task.Abort {
		delete(c.suspended, command.Node)
		c.open = slices.DeleteFunc(c.open, func(open task.Command) bool {
			if open.Node == command.Node {
				if open.Verb == task.Call {
					c.refused[c.name(open.Node)] = false // nobody knows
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
	node.Skill = c.name(command.Node)
	c.Expect(c.state.Program.IsUndo(command.Node)).To(Equal(c.state.Ending != nil), "an ending task sends undos, and only they")
	if c.state.Ending != nil && !c.reopened {
		c.Expect(c.landed).NotTo(BeEmpty())
		c.Expect(node.Parent).To(Equal(c.landed[len(c.landed)-1]), "the latest write is undone first")
	}
	c.Expect(command.Duration).To(And(BeNumerically(">", 0), BeNumerically("<=", node.Timeout)))
	if command.Decision != nil {
		c.Expect(c.suspended[command.Node]).To(BeTrue(), "only a composite step that waits is given a decision")
		delete(c.suspended, command.Node)
		return
	}
	c.Expect(len(c.suspended) == 0 || node.Item != nil).To(BeTrue(), "only other items are called while a composite step waits")
	if len(node.Writes) == 0 {
		c.Expect(command.IdempotencyKey).To(BeEmpty())
		return
	}
	c.Expect(command.IdempotencyKey).NotTo(BeEmpty())
	step := task.Address{Plan: command.Plan, Node: command.Node}
	if key, ok := c.keys[step]; ok {
		c.Expect(command.IdempotencyKey).To(Equal(key))
	} else {
		c.Expect(c.used).NotTo(HaveKey(command.IdempotencyKey), "another step, or one that was undone, has had this key")
	}
	c.keys[step], c.used[command.IdempotencyKey] = command.IdempotencyKey, true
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
		if event.Skip = c.oneIn(10) && !c.state.Program.IsUndo(command.Node); node.Kind == task.BranchNode {
			event.Arm = rapid.IntRange(0, len(node.Children)-1).Draw(c.T, "arm")
		}
		event.Items = rapid.IntRange(0, node.MostItems).Draw(c.T, "items")
	}
	if command.Verb != task.Call {
		return event
	}
	node := c.state.Program.Nodes[command.Node]
	if node.Skill = c.name(command.Node); node.Composite {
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
		c.suspended[event.Node], event.Inner.Ticket = true, &task.Ticket{Step: "inner", Reason: task.ApprovalDue, Answers: []task.Answer{task.Approve, task.Deny}}
	}
}

func (c *chaos) decide() {
	if node, at := c.state.Expiry(); node != task.None && c.oneIn(2) {
		c.now = at
		_, _, err := task.Apply(c.state, task.Event{Verb: task.Decide, At: at, Decision: &task.Decision{Answer: task.Approve}}, task.Effects{})
		c.Expect(err).To(MatchError(task.ErrExpired))
		c.apply(task.Event{Verb: task.Expire})
		c.Expect(cmp.Or(c.state.EndsAs(), c.state.Name)).To(Equal(task.Rejected))
		return
	}
	ticket := *c.state.Steps[c.state.Waiting()].Ticket
	if ticket.Skill != "" {
		ticket.Skill = c.name(c.state.Waiting())
	}
	decision := &task.Decision{Answer: rapid.SampledFrom(ticket.Answers).Draw(c.T, "answer")}
	if decision.Answer == task.Happened {
		c.doubted[ticket.Skill] = false
	}
	switch {
	case ticket.Nested:
	case ticket.Undoing && decision.Answer == task.Deny:
		c.doubted[ticket.Skill] = false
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
	event := task.Event{Verb: task.Reopen, Address: task.Address{Node: c.state.RetryFrom()}}
	mustWork := event.Node != task.None && (c.state.Plan == 1 || c.state.Replanned)
	for i, step := range c.state.Steps {
		mustWork = mustWork && (!step.InDoubt || !c.state.Program.IsUndo(i))
	}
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
	c.suspended, c.reopened = map[int]bool{}, true
	c.answered = slices.DeleteFunc(c.answered, func(event task.Event) bool { return event.Node == task.None })
	c.apply(event)
}

// settle answers commands until there are none, which must not take for ever.
func (c *chaos) settle() {
	for events := 0; len(c.open) > 0; events++ {
		c.Expect(events).To(BeNumerically("<", 5000))
		if c.state.EndsAs() != "" {
			_, _, err := task.Apply(c.state, task.Event{Verb: task.Cancel}, task.Effects{})
			c.Expect(err).To(MatchError(task.ErrStale), "undoing cannot be cancelled")
		} else if c.oneIn(150) {
			c.apply(task.Event{Verb: task.Cancel})
			c.Expect(cmp.Or(c.state.EndsAs(), c.state.Name)).To(Equal(task.Cancelled))
			c.open = slices.DeleteFunc(c.open, func(open task.Command) bool { return open.Node == task.None })
			continue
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
		reached, undos := map[task.StateName]bool{}, 0
		for range 20 {
			rapid.Check(GinkgoT(), func(t *rapid.T) {
				c := &chaos{
					T: t, Gomega: NewWithT(t), state: task.New("task", "spec", rapid.Uint64().Draw(t, "seed")), now: time.Unix(1e9, 0).UTC(),
					sent: map[string]bool{}, allowed: map[string]bool{}, doubted: map[string]bool{}, keys: map[task.Address]string{}, refused: map[string]bool{},
					suspended: map[int]bool{}, vouched: map[int]bool{}, used: map[string]bool{},
				}
				c.apply(task.Event{Verb: task.Start})
				for c.settle(); c.state.Name == task.HumanApproval && !c.oneIn(20) || c.state.Name.Ended() && c.oneIn(2); c.settle() {
					if c.state.Name.Ended() {
						c.reopen()
					} else {
						c.decide()
					}
				}
				reached[c.state.Name], undos = true, undos+c.undos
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
		Expect(undos).To(BeNumerically(">", 0))
	})
})
