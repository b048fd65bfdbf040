package task_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

type option func(*task.Node)

func safeRetry(n *task.Node) { n.Retries, n.Backoff = 2, 2*time.Second }
func writing(n *task.Node)   { n.Writes = []string{n.Skill} }
func composite(n *task.Node) { n.Composite = true }

func onFailure(choice task.OnFailure) option { return func(n *task.Node) { n.OnFailure = choice } }

func step(id string, options ...option) task.Node {
	node := task.Node{ID: id, Skill: id, Kind: task.SkillNode, Parent: task.None, Next: task.None, Fallback: task.None, OnFailure: task.Fail, Timeout: 30 * time.Second}
	for _, apply := range options {
		apply(&node)
	}
	return node
}

func sequence(nodes ...task.Node) *task.Program {
	for i := range len(nodes) - 1 {
		nodes[i].Next = i + 1
	}
	return &task.Program{Nodes: nodes}
}

func group(limit int, timeout time.Duration, members ...task.Node) *task.Program {
	nodes := []task.Node{step("group", func(n *task.Node) { n.Kind, n.Limit, n.Timeout = task.GroupNode, limit, timeout })}
	for _, member := range members {
		member.Parent, member.OnFailure = 0, task.SkipAndNotify
		nodes[0].Children = append(nodes[0].Children, len(nodes))
		nodes = append(nodes, member)
	}
	return &task.Program{Nodes: nodes}
}

// script drives a task by hand. It answers at once whatever only computes, unless told to hold it.
type script struct {
	task.State
	now  time.Time
	open []task.Command
	hold task.Verb
}

func pending(seed uint64) *script {
	return &script{State: task.New("t", "spec", seed), now: time.Unix(1e9, 0)}
}

func start(program *task.Program) *script { return pending(1).start(program) }

func (s *script) start(program *task.Program) *script {
	GinkgoHelper()
	return s.apply(task.Event{Verb: task.Start}).plan(program)
}

func (s *script) apply(event task.Event) *script {
	GinkgoHelper()
	event.At = s.now
	state, effects, err := task.Apply(s.State, event, task.Effects{})
	Expect(err).NotTo(HaveOccurred())
	s.State, s.open = state, append(s.open, effects.Commands...)
	for _, verb := range []task.Verb{task.Prepare, task.Check, task.Join, task.Conclude} {
		if verb != s.hold && s.asked(verb) != nil {
			s.answer(task.Event{Verb: verb, Data: "data"})
		}
	}
	return s
}

// asked returns the oldest open command of a kind, or nil.
func (s *script) asked(verb task.Verb) *task.Command {
	for _, command := range s.open {
		if command.Verb == verb {
			return &command
		}
	}
	return nil
}

func (s *script) answer(event task.Event) *script {
	GinkgoHelper()
	command := s.asked(event.Verb)
	Expect(command).NotTo(BeNil(), "nothing asked for %s in %s", event.Verb, s.Name)
	s.open = slices.DeleteFunc(s.open, func(open task.Command) bool { return open.Verb == event.Verb && open.Address == command.Address })
	event.Address = command.Address
	return s.apply(event)
}

func (s *script) plan(program *task.Program) *script {
	GinkgoHelper()
	return s.answer(task.Event{Verb: task.Plan, Program: program})
}

func (s *script) succeed() *script {
	GinkgoHelper()
	return s.answer(task.Event{Verb: task.Call, Data: "reply"})
}

func (s *script) fail(kind failure.Kind) *script {
	GinkgoHelper()
	return s.answer(task.Event{Verb: task.Call, Failure: failure.New(kind, "no")})
}

func (s *script) after(passed time.Duration) *script {
	s.now = s.now.Add(passed)
	return s
}

// wait lets the backoff pass, and returns its length.
func (s *script) wait() time.Duration {
	GinkgoHelper()
	Expect(s.Name).To(Equal(task.Retrying))
	length := s.asked(task.Wait).Duration
	s.after(length).answer(task.Event{Verb: task.Wait})
	return length
}

func (s *script) decide(answer task.Answer) *script {
	GinkgoHelper()
	return s.apply(task.Event{Verb: task.Decide, Decision: &task.Decision{Answer: answer}})
}

func (s *script) ticket() *task.Ticket {
	GinkgoHelper()
	Expect(s.Name).To(Equal(task.HumanApproval))
	return s.Steps[s.Waiting()].Ticket
}
