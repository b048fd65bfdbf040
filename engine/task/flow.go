package task

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

func (r *reduction) start(i int) {
	if r.node(i).Unwinds { // it has no inputs
		r.call(i)
		return
	}
	r.move(i, Preparing, "", nil)
	r.command(i, Command{Verb: Prepare})
}

func (r *reduction) prepared(i int) {
	step, node := &r.Steps[i], r.node(i)
	step.Input = r.event.Data
	if node.StandsIn != "" && !r.event.Skip {
		r.notify(node.ID, node.StandsIn)
	}
	switch {
	case r.event.Failure != nil:
		step.Input = ""
		r.giveUp(i, r.event.Failure)
	case r.event.Skip:
		r.finish(i, StepSkipped, "")
	case node.Kind == BranchNode && node.Children[r.event.Arm] == None:
		r.finish(i, StepDone, "")
	case node.Kind == BranchNode:
		r.move(i, Open, "", nil)
		r.start(node.Children[r.event.Arm])
	case node.Kind == GroupNode:
		if r.move(i, Open, "", nil); node.Timeout > 0 {
			step.Deadline = r.event.At.Add(node.Timeout)
		}
		r.fill(i, node.Children)
	case node.IsLoop():
		r.spread(i)
	case step.Repeats && step.InDoubt:
		r.handOver(i, failure.New(failure.Interrupted, "its write may have happened before the task was retried"))
	case step.Repeats:
		r.ask(i, ApprovalDue, failure.New(failure.Interrupted, "it ran before the task was retried, and would send its writes again"), Approve, Deny)
	case node.Kind == ApprovalNode, node.NeedsApproval, slices.ContainsFunc(node.Writes, r.alreadySent):
		r.ask(i, ApprovalDue, nil, Approve, Deny)
	default:
		r.call(i)
	}
}

// alreadySent keeps a second plan from repeating a write without a person's word.
func (r *reduction) alreadySent(skill string) bool {
	return r.Plan > 1 && (slices.Contains(r.Sent, skill) || slices.Contains(r.Outer.Sent, skill))
}

// group returns the parallel group that a node runs in, as a member or a member's fallback, or None.
func (r *reduction) group(i int) int {
	for parent := r.node(i).Parent; parent != None && r.node(parent).Kind != BranchNode; i, parent = parent, r.node(parent).Parent {
		if r.node(parent).Kind == GroupNode && r.node(parent).Fallback != i {
			return parent
		}
	}
	return None
}

// alone reports whether a node counts among the steps that fail in a row, where a group or a loop is one step.
func (r *reduction) alone(i int) bool { return r.group(i) == None && r.node(i).Item == nil }

// timeLeft is what remains of the timeout of a node's group.
func (r *reduction) timeLeft(i int) (left time.Duration, limited bool) {
	group := r.group(i)
	if group == None || r.Steps[group].Deadline.IsZero() {
		return 0, false
	}
	return r.Steps[group].Deadline.Sub(r.event.At), true
}

func (r *reduction) call(i int) {
	step, node := &r.Steps[i], r.node(i)
	c := Command{Verb: Call, Data: step.Input, Duration: node.Timeout}
	if left, limited := r.timeLeft(i); limited {
		if left <= 0 && step.Status == Preparing {
			r.giveUp(i, failure.New(failure.Timeout, "the group's time ran out before this step could start"))
			return
		}
		if c.Within = max(left, time.Millisecond); c.Duration == 0 || c.Within < c.Duration {
			c.Duration = c.Within
		}
	}
	if len(node.Writes) > 0 {
		sum := sha256.Sum256([]byte(r.lineage() + "\x00" + strconv.Itoa(r.Plan) + "\x00" + node.ID + r.generation(i)))
		c.IdempotencyKey = hex.EncodeToString(sum[:16])
	}
	if node.UndoesWithin {
		step.UndoneBefore, step.Superseded = len(r.undoneWithin(i)), step.Landed > 0
	}
	step.Attempt++
	step.ByPerson, step.Clean = false, false
	r.move(i, Calling, step.Input, nil)
	r.command(i, c)
}

func (r *reduction) returned(i int) {
	id, inner := r.node(r.Program.Owner(i)).ID, cmp.Or(r.event.Inner, &Inner{})
	r.noteUndone(i, inner)
	if inner.Ticket != nil {
		ticket := *inner.Ticket
		ticket.Step, ticket.Nested = id+"/"+ticket.Step, true
		r.move(i, Awaiting, r.Steps[i].Input, ticket.Failure)
		r.Steps[i].Ticket = &ticket
		if item := r.node(i).Item; item != nil && r.Ending == nil {
			r.fillLoop(item.Loop) // which withdraws an approval if another item has failed
		}
		return
	}
	if r.Plan == 1 {
		r.Sent = append(slices.Clip(r.Sent), inner.Sent...) // it may have planned writes of its own
	}
	if r.event.Failure != nil {
		r.attemptFailed(i, r.event.Failure)
		return
	}
	for _, notice := range inner.Notices {
		notice.Step = id + "/" + notice.Step
		if !r.node(i).Unwinds || !slices.Contains(r.Notices, notice) {
			r.notify(notice.Step, notice.Message)
		}
	}
	if r.node(i).Unwinds {
		r.finish(i, StepDone, "")
		return
	}
	if r.node(i).UndoesWithin { // its writes have landed, even if its result is refused
		r.land(i)
	}
	r.check(i, r.event.Data)
}

func (r *reduction) check(i int, data string) {
	r.move(i, Checking, data, nil)
	r.command(i, Command{Verb: Check, Data: data})
}

func (r *reduction) checked(i int) {
	if r.event.Failure != nil {
		r.attemptFailed(i, r.event.Failure)
		return
	}
	for _, notice := range r.event.Notices {
		r.notify(notice.Step, notice.Message)
	}
	if step := &r.Steps[i]; !step.ByPerson || step.InDoubt { // else the write was refused, and a person gave its data
		r.land(i)
	}
	r.Steps[i].InDoubt, r.Steps[i].Superseded = false, false
	if r.alone(i) {
		r.Streak = 0
	}
	r.finish(i, StepDone, r.event.Data)
}

// finish ends a step in a way that lets the task go on.
func (r *reduction) finish(i int, status Status, result string) {
	node := r.node(i)
	r.Steps[i].Result = result
	var why *failure.Failure
	if status == StepMissed {
		why = r.Steps[i].Failure
	}
	r.move(i, status, result, why)
	switch parent := node.Parent; {
	case r.Ending != nil:
		r.settle(i)
	case node.Next != None:
		r.start(node.Next)
	case parent == None:
		r.conclude()
	case r.node(parent).Fallback == i:
		r.finish(parent, status, result)
	case r.node(parent).Kind == GroupNode:
		r.fill(parent, r.node(parent).Children)
	case r.node(parent).IsLoop():
		r.fillLoop(parent)
	default:
		r.finish(parent, StepDone, result)
	}
}

// fill starts a group's members up to its limit, and joins them once all have ended.
func (r *reduction) fill(group int, members []int) {
	node, running := r.node(group), 0
	for _, member := range members {
		if r.Steps[member].Status.active() {
			running++
		}
	}
	for _, member := range members {
		if r.Steps[member].Status == NotStarted && running < node.Limit {
			running++
			r.start(member)
		}
	}
	if running == 0 {
		r.move(group, Joining, "", nil)
		r.command(group, Command{Verb: Join})
	}
}
