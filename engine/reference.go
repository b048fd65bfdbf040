package engine

import (
	"reflect"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
)

// Reference is one task's run, cut into stretches. Another task with the same request can take a stretch over
// in place of running it, as long as all that the stretch read is the same. Its own trace leaves those steps out.
//
// The zero value is ready to be recorded. Once its task has ended, any number of tasks may follow it.
type Reference struct {
	id        string
	input     map[string]any
	stretches map[int]*stretch   // by first node; only those that can be taken over
	inner     map[int]*Reference // of composite steps

	// While it is being recorded:
	present *stretch
	began   position
}

// stretch is all that happened from the start of one step to the start of the next: one step, or a whole group.
type stretch struct {
	first, next int
	streak      [2]int      // before and after
	reads       map[int]any // what its expressions saw of other steps
	called      []string    // a path for each call, with those inside a composite step
	steps       []movedStep
	data        []keptData
	sent        []string
	private     secrets
}

type movedStep struct {
	node int
	task.Step
}

type keptData struct {
	id    string
	value any
}

// position is how far a task has got in each of the lists that only grow.
type position struct {
	transitions, attempts, children, notices, sent int
	skipped                                        time.Duration
}

func (t *Task) position() position {
	return position{
		transitions: len(t.effects.Transitions), attempts: len(t.attempts), children: len(t.allChildren),
		notices: len(t.state.Notices), sent: len(t.state.Sent), skipped: t.skipped,
	}
}

// useReferences records the task, or moves it on along its reference. It returns the command to carry out.
func (t *Task) useReferences(command task.Command) task.Command {
	if t.recorded == nil && t.followed == nil || !t.betweenSteps(command) {
		return command
	}
	if t.recorded != nil {
		t.recorded.cut(t, command.Node)
		return command
	}
	if t.followed.id != t.state.Task || !reflect.DeepEqual(t.followed.input, t.request.Input) {
		t.followed = nil
		return command
	}
	first := &t.state.Program.Nodes[command.Node]
	for s := t.followed.stretches[command.Node]; s != nil && t.wouldRepeat(s); s = t.followed.stretches[s.next] {
		t.takeOver(s)
		command.Node = s.next
	}
	for i, move := range slices.Backward(t.effects.Transitions) {
		if move.Step == first.ID { // the trace shows the start of the step that does run
			node, shown := &t.state.Program.Nodes[command.Node], &t.effects.Transitions[i]
			shown.Step, shown.Skill, shown.Version = node.ID, node.Skill, node.Version
			break
		}
	}
	return command
}

// betweenSteps reports whether a command starts a step of the first plan, with nothing else under way.
func (t *Task) betweenSteps(command task.Command) bool {
	firstStart := command.Verb == task.Prepare && command.Address == task.Address{Plan: 1, Node: command.Node}
	if !firstStart || len(t.events)+len(t.inFlight)+len(t.timers) > 0 {
		return false
	}
	nodes := t.state.Program.Nodes
	for above := nodes[command.Node].Parent; above != task.None; above = nodes[above].Parent {
		if nodes[above].Kind != task.BranchNode {
			return false
		}
	}
	return true
}

// cut ends the present stretch, and begins another at a node.
func (r *Reference) cut(t *Task, node int) {
	if r.present == nil {
		r.id, r.input, r.stretches = t.state.Task, t.request.Input, map[int]*stretch{}
	} else if s := r.present; s.finish(t, r.began) {
		s.next, r.stretches[s.first] = node, s
	}
	r.present, r.began = &stretch{first: node, streak: [2]int{t.state.Streak}, reads: map[int]any{}}, t.position()
}

// finish reports whether the stretch can be taken over. One that met a failure, a notice, a person or a script,
// or that moved the clock, depends on more than what it read.
func (s *stretch) finish(t *Task, began position) bool {
	if t.skipped != began.skipped || len(t.state.Notices) != began.notices {
		return false
	}
	for _, move := range t.effects.Transitions[began.transitions:] {
		if move.Failure != nil || move.Decision != nil {
			return false
		}
		node, ofStep := t.workflow.ByID[move.Step]
		if n := &t.workflow.Program.Nodes[node]; ofStep && (n.IsLoop() || n.Undo != 0 || n.UndoesWithin) {
			return false // it leaves more behind than its steps and data
		}
		if ofStep && !slices.ContainsFunc(s.steps, func(other movedStep) bool { return other.node == node }) {
			s.steps = append(s.steps, movedStep{node, t.state.Steps[node]})
		}
	}
	attempts := slices.Clone(t.attempts[began.attempts:])
	for _, child := range t.allChildren[began.children:] {
		attempts = child.judgedAttempts(attempts)
	}
	for _, attempt := range attempts {
		if attempt.Failure != nil || attempt.Backend == ScriptBackend {
			return false
		}
		s.called = append(s.called, attempt.Step)
	}
	s.streak[1], s.sent, s.private = t.state.Streak, slices.Clone(t.state.Sent[began.sent:]), t.private.clone()
	return true
}

func (r *Reference) noteRead(node int, view any) {
	if r != nil && r.present != nil {
		r.present.reads[node] = view
	}
}

func (r *Reference) noteData(id string, value any) {
	if r != nil && r.present != nil {
		r.present.data = append(r.present.data, keptData{id, value})
	}
}

// shareReferences gives the task of a composite step its part of the references.
func (t *Task) shareReferences(child *Task, node int) {
	switch {
	case t.state.Plan > 1:
	case t.recorded != nil:
		if t.recorded.inner == nil {
			t.recorded.inner = map[int]*Reference{}
		}
		child.recorded = &Reference{}
		t.recorded.inner[node] = child.recorded
	case t.followed != nil:
		child.followed = t.followed.inner[node]
	}
}

func (t *Task) wouldRepeat(s *stretch) bool {
	if t.state.Streak != s.streak[0] {
		return false
	}
	for node, seen := range s.reads {
		if !t.takenOver[node] && !reflect.DeepEqual(t.viewOf(node), seen) {
			return false
		}
	}
	return t.request.StandIn.Repeats(s.called)
}

func (t *Task) takeOver(s *stretch) {
	now := t.now()
	for _, moved := range s.steps {
		moved.Since = now
		t.state.Steps[moved.node] = moved.Step
		t.takenOver[moved.node] = moved.Status == task.StepDone || moved.Status == task.StepSkipped
	}
	for _, kept := range s.data {
		t.data[kept.id] = kept.value
	}
	t.state.Streak, t.state.Sent = s.streak[1], append(t.state.Sent, s.sent...)
	t.private.absorb(s.private)
}
