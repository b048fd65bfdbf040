package task

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// UndoSuffix turns the id of a step into that of its undo.
const UndoSuffix = "_undo"

// Ending is where a task goes once its writes have been undone: to its end, or to a second plan.
type Ending struct {
	Name   StateName `json:"state"`
	Report *Report   `json:"report,omitempty"`
}

// IsUndo reports whether a node undoes its parent.
func (p *Program) IsUndo(i int) bool {
	node := &p.Nodes[i]
	return node.Unwinds || node.Parent != None && p.Nodes[node.Parent].Undo == i
}

// EndsAs returns the state in which a task that is being undone will end, or "". Nothing can change that any more.
func (s *State) EndsAs() StateName {
	if s.Ending == nil || !s.Ending.Name.Ended() {
		return ""
	}
	return s.Ending.Name
}

// land notes that a step has done something that can be undone.
func (r *reduction) land(i int) {
	if node := r.node(i); node.IsLoop() || node.Undo == 0 && !node.UndoesWithin {
		return
	}
	latest := 0
	for j := range r.Steps {
		latest = max(latest, r.Steps[j].Landed)
	}
	r.Steps[i].Landed = latest + 1
}

// nextToUndo returns the step that landed last, of those that nobody has chosen to leave, or None.
func (s *State) nextToUndo() int {
	next, latest := None, 0
	for i := range s.Steps {
		if step := &s.Steps[i]; step.Landed > latest && !step.Left {
			next, latest = i, step.Landed
		}
	}
	return next
}

// unwind starts the next undo. After the last, the task goes where it was going.
func (r *reduction) unwind() {
	i := r.nextToUndo()
	if i == None {
		r.arrive(r.Ending)
		return
	}
	switch step, node := &r.Steps[i], r.node(i); {
	case node.UndoesWithin && (node.Undo == 0 || step.Status != StepDone):
		r.call(r.unwinderOf(i))
	case step.InDoubt && step.Input != "":
		r.handOver(i, failure.New(failure.Interrupted,
			"the task is ending, and this write may have happened. Answer happened to undo it, "+
				"with its reply as data if the undo reads that, or deny to leave it"))
	case step.Status != StepDone:
		r.handOver(node.Undo, failure.New(failure.Interrupted,
			"step %s was sent before the task was retried, so the inputs of its undo may be out of date", node.ID))
	default:
		r.start(node.Undo)
	}
}

func (r *reduction) arrive(ending *Ending) {
	r.Ending = nil
	if ending.Name == Planning {
		r.Sent = r.sentBy(None)
		r.plan(ending.Report)
		return
	}
	r.Report = ending.Report
	r.become(ending.Name)
}

// unwinderOf returns the node whose call has the task of a composite step undo its own writes.
func (r *reduction) unwinderOf(i int) int {
	if found := slices.IndexFunc(r.Program.Nodes, func(n Node) bool { return n.Unwinds && n.Parent == i }); found >= 0 {
		return found
	}
	r.ownProgram()
	node := r.node(i)
	return r.grow(Node{
		ID: node.ID + "/" + UndoSuffix[1:], Kind: SkillNode, Parent: i, Next: None, Fallback: None, OnFailure: Escalate,
		Skill: node.Skill, Version: node.Version, Composite: true, Unwinds: true,
	})
}

// settle follows the end of an undo, or a person's word on a write in doubt.
func (r *reduction) settle(i int) {
	done, undone := r.Steps[i].Status == StepDone, r.node(i).Parent
	switch {
	case !r.Program.IsUndo(i):
		r.Steps[i].Left = !done
	case !done:
		r.Steps[undone].Left = true
	case r.Steps[undone].Superseded:
		r.Steps[undone].Superseded = false
		r.handOver(i, failure.New(failure.Interrupted,
			"step %s also ran before the task was retried; undo by hand what only that run wrote", r.node(undone).ID))
		return
	case r.node(i).Unwinds:
		step, status := &r.Steps[undone], StepUndone
		step.Landed, step.Left = 0, r.event.Inner != nil && r.event.Inner.Left
		if step.Left {
			status = StepPartlyUndone
		}
		if len(r.undoneWithin(undone)) > step.UndoneBefore {
			r.move(undone, status, "", nil)
		}
	default:
		step := &r.Steps[undone]
		step.Landed, step.InDoubt, step.Repeats, step.Clean = 0, false, false, true
		r.Undone = append(slices.Clip(r.Undone), r.node(undone).ID)
		r.move(undone, StepUndone, "", nil)
	}
	r.unwind()
}

// leave is a denial while the task is being undone. It holds for one write only.
func (r *reduction) leave(i int, by string) {
	if r.Program.IsUndo(i) {
		r.notify(r.node(i).ID, by+" went on without undoing "+r.node(r.node(i).Parent).ID)
		r.finish(i, StepMissed, "")
	} else {
		r.notify(r.node(i).ID, by+" left it in doubt, and not undone")
		r.finish(i, StepCancelled, "")
	}
}

// Owner returns the composite step whose task a call of the node runs.
func (p *Program) Owner(i int) int {
	if p.Nodes[i].Unwinds {
		return p.Nodes[i].Parent
	}
	return i
}

// undoneWithin lists what the tasks of a composite step have undone, as they name it.
func (s *State) undoneWithin(i int) (paths []string) {
	for _, path := range s.Undone {
		if inner, within := strings.CutPrefix(path, s.Program.Nodes[i].ID+"/"); within {
			paths = append(paths, inner)
		}
	}
	return paths
}

// noteUndone takes in what the task of a composite step has undone since it last reported.
func (r *reduction) noteUndone(i int, inner *Inner) {
	owner := r.Program.Owner(i)
	for _, path := range inner.Undone[min(len(r.undoneWithin(owner)), len(inner.Undone)):] {
		r.Undone = append(slices.Clip(r.Undone), r.node(owner).ID+"/"+path)
	}
	r.Steps[owner].UndoInDoubt = inner.UndoInDoubt
}

// generation goes into a node's idempotency key. It changes each time that the step is undone, since a backend
// would answer the old key from memory, and do nothing.
func (s *State) generation(i int) string {
	if s.Program.IsUndo(i) {
		i = s.Program.Nodes[i].Parent
	}
	times := 0
	for _, path := range s.Undone {
		if path == s.Program.Nodes[i].ID {
			times++
		}
	}
	if times == 0 {
		return ""
	}
	return "#" + strconv.Itoa(times)
}

// undoInDoubt returns a step of which nobody knows whether it was undone, or None.
func (s *State) undoInDoubt() int {
	for i := range s.Steps {
		if undo := s.Program.Nodes[i].Undo; s.Steps[i].UndoInDoubt || undo != 0 && s.Steps[undo].InDoubt {
			return i
		}
	}
	return None
}
