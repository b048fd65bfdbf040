package task

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// A loop is a skill node that is never called itself. Once its list is known, the program grows a copy of it for
// each item, with its fallbacks and undos. The copies are steps like any other.

// Item says which item of a loop a node was grown for.
type Item struct {
	Loop  int `json:"loop"`
	Index int `json:"index"`
	Of    int `json:"of"` // the written node that it is a copy of
}

// IsLoop reports whether the node is a step with for_each.
func (n *Node) IsLoop() bool { return n.MostItems > 0 }

// Written returns the node of the workflow that a node stands for: itself, unless the task has grown it.
func (p *Program) Written(i int) int {
	switch node := &p.Nodes[i]; {
	case node.Item != nil:
		return node.Item.Of
	case node.Unwinds:
		return p.Written(node.Parent)
	default:
		return i
	}
}

var itemIndex = lazy.Regexp(`\[\d+\]`)

// WrittenPath is the path of a step as the workflow has it: "restock/put" for "restock[2]/put".
func WrittenPath(path string) string {
	if !strings.Contains(path, "[") { // drills ask this of every step, many times
		return path
	}
	return itemIndex().ReplaceAllString(path, "")
}

// Items returns the nodes of a loop's items, in the order of its list.
func (s *State) Items(loop int) []int { return s.Program.Nodes[loop].Children[:s.Steps[loop].Items] }

// ownProgram lets the task change its program, which other tasks and earlier states share.
func (r *reduction) ownProgram() {
	r.Program = &Program{Workflow: r.Program.Workflow, Nodes: slices.Clone(r.Program.Nodes)}
}

func (r *reduction) grow(node Node) int {
	r.Program.Nodes, r.Steps = append(r.Program.Nodes, node), append(r.Steps, Step{})
	return len(r.Steps) - 1
}

// spread starts a loop. One that is retried finds its items again, and so knows what each has sent.
func (r *reduction) spread(loop int) {
	r.ownProgram()
	items := slices.Clone(r.node(loop).Children)
	for index := len(items); index < r.event.Items; index++ {
		items = append(items, r.copyFor(Item{Loop: loop, Index: index, Of: loop}, loop))
	}
	r.node(loop).Children = items
	r.Steps[loop].Items, r.Steps[loop].List = r.event.Items, r.event.Data
	r.move(loop, Open, r.event.Data, nil)
	r.fillLoop(loop)
}

func (r *reduction) copyFor(item Item, parent int) int {
	node := *r.node(item.Of)
	node.ID += "[" + strconv.Itoa(item.Index) + "]"
	node.Item, node.Parent, node.Next = &item, parent, None
	node.Children, node.MostItems, node.StandsIn = nil, 0, ""
	i := r.grow(node)
	if node.Fallback != None {
		node.Fallback = r.copyFor(Item{Loop: item.Loop, Index: item.Index, Of: node.Fallback}, i)
	}
	if node.Undo != 0 {
		node.Undo = r.copyFor(Item{Loop: item.Loop, Index: item.Index, Of: node.Undo}, i)
	}
	*r.node(i) = node
	return i
}

// fillLoop starts items up to the loop's limit. After one has failed it starts no more, but lets those that have
// been sent finish, so that no write is cut short. Nobody is asked to approve more work for a loop that will fail.
func (r *reduction) fillLoop(loop int) {
	items := r.Items(loop)
	failed := slices.IndexFunc(items, func(item int) bool { return r.Steps[item].Status == StepFailed })
	if failed < 0 {
		r.fill(loop, items)
		return
	}
	r.abort(func(i int) bool {
		step := &r.Steps[i]
		return r.node(i).Parent == loop && (step.Status == Preparing || step.asksToGoAhead())
	})
	if slices.ContainsFunc(items, func(item int) bool { return r.Steps[item].Status.active() }) {
		return
	}
	last := items[failed]
	for r.node(last).Fallback != None && r.Steps[r.node(last).Fallback].Status == StepFailed {
		last = r.node(last).Fallback
	}
	report := r.report(last, r.Steps[last].Failure)
	report.Data, r.Steps[loop].Failure = "", r.Steps[last].Failure
	if r.node(last).OnFailure == Replan && r.mayReplan() {
		r.replan(loop, report)
	} else {
		r.fail(loop, report)
	}
}

// asksToGoAhead reports whether the step, or one within it, waits for the approval of anything but an undo.
func (s *Step) asksToGoAhead() bool {
	return s.Ticket != nil && s.Ticket.Reason == ApprovalDue && !s.Ticket.Undoing
}

// unsent reports whether the step's present run has called nothing yet.
func (s *Step) unsent() bool { return s.Status == Preparing || s.asksToGoAhead() && !s.Ticket.Nested }
