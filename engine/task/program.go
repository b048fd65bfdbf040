// Package task is the workflow interpreter: one pure reducer, with no I/O, clock, goroutine or
// map order. Every rule on retries, timeouts, branches, approvals and cancellation is here, once.
// It holds no data, only the ids of data; drivers carry out its commands and feed back events.
package task

import "time"

// None stands where there is no node.
const None = -1

// Program is what the reducer needs to know of a workflow. It starts at node 0.
type Program struct {
	Workflow string `json:"workflow"`
	Nodes    []Node `json:"nodes"`
}

// NodeKind is what a node does.
type NodeKind string

// The kinds of node.
const (
	SkillNode    NodeKind = "skill"
	ApprovalNode NodeKind = "approval"
	GroupNode    NodeKind = "parallel"
	BranchNode   NodeKind = "branches"
	FailNode     NodeKind = "fail"
)

// OnFailure is what follows when a step has failed for good.
type OnFailure string

// The choices. A write in doubt goes to a person whichever is chosen.
const (
	Fail          OnFailure = "fail"
	SkipAndNotify OnFailure = "skip_and_notify"
	Fallback      OnFailure = "fallback"
	Escalate      OnFailure = "escalate"
	Replan        OnFailure = "replan"
)

// Node is one step. Other nodes are named by their index in the program.
type Node struct {
	ID   string   `json:"id"`
	Kind NodeKind `json:"kind"`
	// Parent is the group or branch that holds the node, or the step that it is the fallback, undo or item of.
	Parent int `json:"parent"`
	Next   int `json:"next"` // in its sequence
	// Children are a group's members, or the first step of each arm of a branch (None for an empty arm).
	Children []int `json:"children,omitempty"`

	OnFailure OnFailure `json:"on_failure"`
	Fallback  int       `json:"fallback"`
	// Timeout is for each attempt of a skill, or for a whole group, or for the answer to an approval. Zero is none.
	Timeout time.Duration `json:"timeout,omitempty"`
	Limit   int           `json:"limit,omitempty"` // members of a group, or items of a loop, at once

	Skill   string `json:"skill,omitempty"`
	Version string `json:"version,omitempty"`
	// Writes names the skills with side effects that the node runs: itself, or those within a composite.
	Writes        []string      `json:"writes,omitempty"`
	NeedsApproval bool          `json:"needs_approval,omitempty"`
	Retries       int           `json:"retries,omitempty"` // zero unless the skill is safe_retry
	Backoff       time.Duration `json:"backoff,omitempty"` // before the first retry
	Composite     bool          `json:"composite,omitempty"`
	// StandsIn says why the skill is not the one that the workflow asks for, which degrades the result.
	StandsIn string `json:"stands_in,omitempty"`

	MostItems int `json:"most_items,omitempty"` // makes the step a loop
	// Undo is the node that takes the step's write back. Zero is none, since a program starts at node 0.
	Undo         int  `json:"undo,omitempty"`
	UndoesWithin bool `json:"undoes_within,omitempty"` // it is a composite with steps that can be undone

	// Of the nodes that a task grows:
	Item    *Item `json:"item,omitempty"`
	Unwinds bool  `json:"unwinds,omitempty"` // its call has the task of its parent, a composite step, undo its writes
}

const (
	longestBackoff = time.Minute
	// LongestRetryAfter is the longest wait that a backend may ask for and still be retried.
	LongestRetryAfter = 5 * time.Minute
)

// backoff is the wait before a retry, counted from 1, without its jitter.
func (n *Node) backoff(retry int) time.Duration {
	return min(n.Backoff<<min(retry-1, 16), max(longestBackoff, n.Backoff))
}

func (n *Node) mostJitter() time.Duration { return n.Backoff / 2 }

// WorstCase is the longest that a task can take, apart from waiting for a person, a lock, a rate
// limit or a Retry-After, and apart from a re-plan. inner gives that of a composite skill.
func (p *Program) WorstCase(inner func(node int) time.Duration) time.Duration {
	if len(p.Nodes) == 0 {
		return 0
	}
	return p.worstSequence(0, inner) + p.worstUndoing(inner)
}

func (p *Program) worstSequence(first int, inner func(int) time.Duration) time.Duration {
	var total time.Duration
	for i := first; i != None; i = p.Nodes[i].Next {
		node := &p.Nodes[i]
		took := p.worstNode(i, inner) + p.worstSequence(node.Fallback, inner)
		if node.IsLoop() {
			took += took * time.Duration(node.MostItems-1) / time.Duration(node.Limit) // as in a group
		}
		total += took
	}
	return total
}

// worstUndoing is the time of every undo, since they run one at a time.
func (p *Program) worstUndoing(inner func(int) time.Duration) (total time.Duration) {
	for i := range p.Nodes {
		times := 1
		for above := i; above != None; above = p.Nodes[above].Parent {
			times = max(times, p.Nodes[above].MostItems)
		}
		if p.IsUndo(i) {
			total += time.Duration(times) * p.worstNode(i, inner)
		}
	}
	return total
}

func (p *Program) worstNode(i int, inner func(int) time.Duration) time.Duration {
	node := &p.Nodes[i]
	var longest, sum time.Duration
	for _, child := range node.Children {
		took := p.worstSequence(child, inner)
		longest, sum = max(longest, took), sum+took
	}
	switch {
	case node.Composite:
		longest = inner(i)
	case node.Kind == SkillNode:
		longest = node.Timeout
		for retry := 1; retry <= node.Retries; retry++ {
			longest += node.backoff(retry) + node.mostJitter() + node.Timeout
		}
		return longest
	case node.Kind == GroupNode && node.Limit < len(node.Children):
		longest += (sum - longest) / time.Duration(node.Limit) // the longest member may start last
	}
	if node.Timeout > 0 {
		return min(longest, node.Timeout)
	}
	return longest
}
