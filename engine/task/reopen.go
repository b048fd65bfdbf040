package task

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// FailedAt returns the innermost node at which a task stopped short, or None if it ended elsewhere.
// A failure within a group that then recovered does not count.
func (s *State) FailedAt() int {
	found := None
	for inner := s.stoppedWithin(None); inner != None; inner = s.stoppedWithin(inner) {
		found = inner
	}
	return found
}

// RetryFrom returns the node that a retry starts at by default: the first that was undone, or else FailedAt.
func (s *State) RetryFrom() int {
	first := s.FailedAt()
	for i := range s.Steps {
		if s.Steps[i].Status.undone() && (first == None || s.restartPoint(i) < s.restartPoint(first)) {
			first = i
		}
	}
	return first
}

// stoppedWithin prefers the step that failed to those that were cancelled for its sake.
func (s *State) stoppedWithin(parent int) int {
	for _, status := range []Status{StepFailed, StepCancelled} {
		for i := range s.Steps {
			if s.Steps[i].Status == status && s.Program.Nodes[i].Parent == parent {
				return i
			}
		}
	}
	return None
}

func (s *State) holds(outer, i int) bool {
	for i != None && i != outer {
		i = s.Program.Nodes[i].Parent
	}
	return i == outer
}

func (s *State) reopensAt(node int) error {
	switch failed := s.RetryFrom(); {
	case !s.Name.Ended():
		return errors.New("the task has not ended")
	case s.Program == nil && node == None:
		return nil
	case s.Plan > 1 && !s.Replanned:
		return errors.New("the task's second plan failed, so no step is left to go on from; start a new task")
	case s.undoInDoubt() != None:
		return fmt.Errorf("nobody knows whether step %s was undone; start a new task",
			s.Program.Nodes[s.undoInDoubt()].ID)
	case node < 0 || node >= len(s.Steps):
		return errors.New("no step of the task failed; name the one to go on from")
	case s.Steps[node].Status == NotStarted:
		return errors.New("the task never reached that step")
	case failed != None && !slices.Contains(s.from(s.restartPoint(node)), s.restartPoint(failed)):
		if s.Steps[failed].Status.undone() {
			return fmt.Errorf("step %s was undone, so a retry must start there or earlier", s.Program.Nodes[failed].ID)
		}
		return errors.New("an earlier step did not finish")
	default:
		return nil
	}
}

// restartPoint lifts a fallback to its step, and a member to its group or loop: neither starts alone.
func (s *State) restartPoint(i int) int {
	for parent := s.Program.Nodes[i].Parent; parent != None; i, parent = parent, s.Program.Nodes[parent].Parent {
		if node := &s.Program.Nodes[parent]; node.Kind == BranchNode && node.Fallback != i {
			break
		}
	}
	return i
}

// from lists a node, those that follow it or a branch that holds it, and all within them.
func (s *State) from(first int) (nodes []int) {
	var outermost []int
	for i, level := first, first; level != None; {
		if i != None {
			outermost, i = append(outermost, i), s.Program.Nodes[i].Next
		} else if level = s.Program.Nodes[level].Parent; level != None {
			i = s.Program.Nodes[level].Next
		}
	}
	for i := range s.Steps {
		if slices.ContainsFunc(outermost, func(outer int) bool { return s.holds(outer, i) }) {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

// reopen runs a task again from a step, and keeps the results before it. No write that may have landed is repeated unasked.
func (r *reduction) reopen(node int) {
	r.Report, r.Result, r.Streak = nil, "", 0
	if node == None {
		r.Plan = 0
		r.plan(nil)
		return
	}
	if inner := r.event.Inner; inner != nil && r.Plan == 1 {
		r.Sent = slices.Concat(r.Sent, inner.Sent)
	}
	first := r.restartPoint(node)
	resumesLoop := r.Steps[first].Items > 0 && r.Name != Done
	again := r.from(first)
	if resumesLoop {
		finished := r.finishedItems(first)
		again = slices.DeleteFunc(again, func(i int) bool {
			item := r.node(i).Item
			return i == first || item != nil && item.Loop == first && finished[item.Index]
		})
	}
	for i := range r.Steps {
		if _, found := slices.BinarySearch(again, i); found || r.Program.IsUndo(i) {
			r.reset(i)
		}
		r.Steps[i].Left = false
	}
	r.become(WaitingSkill)
	for outer := r.node(first).Parent; outer != None; outer = r.node(outer).Parent {
		r.Steps[outer].Result, r.Steps[outer].Failure = "", nil
		r.move(outer, Open, "", nil)
	}
	if !resumesLoop {
		r.start(first)
		return
	}
	r.Steps[first].Result, r.Steps[first].Failure = "", nil
	r.Steps[first].Round++
	r.move(first, Open, "", nil)
	r.fillLoop(first)
}

// finishedItems says, by index, which items of a loop have a result that still stands.
func (s *State) finishedItems(loop int) map[int]bool {
	finished := map[int]bool{}
	for index, item := range s.Items(loop) {
		finished[index] = s.Steps[item].Status == StepDone
		for i := item; i != None; i = s.Program.Nodes[i].Fallback {
			finished[index] = finished[index] && !s.Steps[i].Status.undone()
		}
	}
	return finished
}

// reset makes a step ready to run again. It remembers what the step may have sent.
func (r *reduction) reset(i int) {
	old, node := r.Steps[i], r.node(i)
	refused := !node.Composite && !old.InDoubt && old.Status != StepDone && old.Failure != nil
	clean := old.Clean || r.Program.IsUndo(i)
	repeats := old.Repeats || old.InDoubt || len(node.Writes) > 0 && old.Attempt > 0 && !refused && !clean
	r.Steps[i] = Step{
		Attempt: old.Attempt, Round: old.Round + 1, Repeats: repeats, InDoubt: old.InDoubt, Clean: clean,
		List: old.List, Landed: old.Landed, UndoneBefore: old.UndoneBefore, Superseded: old.Superseded,
	}
	r.Notices = slices.DeleteFunc(slices.Clone(r.Notices), func(n Notice) bool { return n.of(node.ID) })
}

// of leaves out the notice of a second plan, which may name a step of the first with the same id.
func (n Notice) of(step string) bool {
	return n.Step == step && !strings.HasPrefix(n.Message, plannedAgain) || strings.HasPrefix(n.Step, step+"/")
}
