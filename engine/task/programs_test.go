package task_test

import (
	"strconv"
	"time"

	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/engine/task"
)

// builder draws any program that loading would accept.
type builder struct {
	*rapid.T
	nodes []task.Node
}

func drawProgram(t *rapid.T) *task.Program {
	b := &builder{T: t}
	b.sequence(task.None, 0)
	return &task.Program{Workflow: "drawn", Nodes: b.nodes}
}

func (b *builder) number(least, most int) int { return rapid.IntRange(least, most).Draw(b.T, "n") }

func (b *builder) add(kind task.NodeKind, parent int) int {
	b.nodes = append(b.nodes, task.Node{ID: "s" + strconv.Itoa(len(b.nodes)), Kind: kind, Parent: parent, Next: task.None, Fallback: task.None, OnFailure: task.Fail})
	return len(b.nodes) - 1
}

func (b *builder) sequence(parent, depth int) (first int) {
	first, previous := task.None, task.None
	for range b.number(0, 5-2*depth) {
		var i int
		switch kind := b.number(0, 7); {
		case kind == 0:
			i = b.add(task.ApprovalNode, parent)
			b.nodes[i].Timeout = time.Duration(b.number(0, 1)) * time.Hour
		case kind == 1 && depth < 2:
			i = b.add(task.BranchNode, parent)
			for range b.number(1, 3) {
				arm := b.sequence(i, depth+1)
				b.nodes[i].Children = append(b.nodes[i].Children, arm)
			}
		case kind == 3:
			i = b.skill(parent, false)
			b.nodes[i].MostItems, b.nodes[i].Limit = 4, b.number(1, 3)
		case kind == 2:
			i = b.add(task.GroupNode, parent)
			b.nodes[i].Limit, b.nodes[i].Timeout = b.number(1, 3), time.Duration(b.number(0, 2))*10*time.Second
			for range b.number(1, 4) {
				member := b.skill(i, true)
				b.nodes[i].Children = append(b.nodes[i].Children, member)
			}
			b.recovery(i, false)
		default:
			i = b.skill(parent, false)
		}
		if previous == task.None {
			first = i
		} else {
			b.nodes[previous].Next = i
		}
		previous = i
	}
	return first
}

func (b *builder) skill(parent int, inGroup bool) int {
	i := b.add(task.SkillNode, parent)
	node := &b.nodes[i]
	node.Skill, node.Timeout, node.Backoff, node.Retries = "skill-"+node.ID, 5*time.Second, 2*time.Second, max(b.number(-2, 2), 0)
	if !inGroup && b.number(0, 1) == 1 {
		node.Writes, node.NeedsApproval = []string{node.Skill}, b.number(0, 2) == 0
	}
	if b.number(0, 4) == 0 {
		node.Composite, node.Retries = true, 0
	}
	if len(node.Writes) > 0 && b.number(0, 1) == 1 {
		undo := b.add(task.SkillNode, i)
		n := &b.nodes[undo]
		n.Skill, n.Writes, n.Timeout, n.OnFailure = "skill-"+n.ID, []string{"skill-" + n.ID}, 5*time.Second, task.Escalate
		b.nodes[i].Undo = undo
	}
	b.recovery(i, inGroup)
	return i
}

func (b *builder) recovery(i int, inGroup bool) {
	choices := []task.OnFailure{task.Fail, task.SkipAndNotify, task.Fallback, task.Escalate, task.Replan}
	if inGroup {
		choices = choices[:3]
	}
	if b.nodes[i].OnFailure = rapid.SampledFrom(choices).Draw(b.T, "on_failure"); b.nodes[i].OnFailure == task.Fallback {
		fallback := b.skill(i, inGroup)
		b.nodes[i].Fallback = fallback
	}
}
