package golden

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Kind is what a case tests.
type Kind string

// The kinds of case.
const (
	RoutingCase  Kind = "routing"
	SkillCase    Kind = "skill"
	WorkflowCase Kind = "workflow"
)

// Kind says what the case tests.
func (c *Case) Kind() Kind {
	if c.Task == nil {
		return RoutingCase
	}
	return c.Task.Kind
}

// Task is the part of a case that runs a skill or a workflow. Records store only its exported
// fields, since its input may hold sensitive ones.
type Task struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target,omitempty"` // empty when a planner chooses
	Hash   string `json:"hash"`             // of the case as written

	// These are set by Suite.Bind.
	Uses      []string `json:"uses,omitempty"`    // every skill and workflow that it may run
	Depends   string   `json:"depends,omitempty"` // a hash of their definitions and stubs
	UsesModel bool     `json:"uses_model,omitempty"`

	// Private is set when a skill that it may run has sensitive fields, so that no prompt or reply is cached.
	Private bool `json:"-"`

	request   engine.Request
	stubs     []script[engine.Scripted]
	approvals []script[Approval]
	expect    expectation
	lenient   bool // from another tool's file
}

// Written identifies the case as it was written. It is empty for the nil Task of a routing case.
func (t *Task) Written() string {
	if t == nil {
		return ""
	}
	return t.Hash
}

// Runnable is false for a case that was read from a record, which does not hold enough to run it.
func (t *Task) Runnable() bool { return t.request.Name != "" || t.request.Planner != "" }

// script is the answers given, in turn, for one step or skill.
type script[T any] struct {
	name    string
	at      problem.Position
	answers []T
}

// Approval is what a case has a person say.
type Approval struct {
	Answer task.Answer
	Data   any
}

// Performance is one trial of a task case: it hands out the case's stubs and approvals in turn.
type Performance struct {
	*Task
	live bool

	mu              sync.Mutex
	called, decided map[string]int
}

// Perform starts a trial. With live set, a skill case is not approved unless it says so.
func (t *Task) Perform(live bool) *Performance {
	return &Performance{Task: t, live: live, called: map[string]int{}, decided: map[string]int{}}
}

// Request is the task to run, in which backoff takes no real time.
func (p *Performance) Request(seed uint64) engine.Request {
	request := p.request
	request.Caller, request.Seed, request.SkipWaits = "golden", seed, true
	if len(p.stubs) > 0 {
		request.Script = p.stub
	}
	return request
}

// find prefers a step's full path to its own id, and that to its skill's name.
func find[T any](scripts []script[T], step, skill string) *script[T] {
	for _, name := range []string{step, step[strings.LastIndex(step, "/")+1:], skill} {
		for i := range scripts {
			if scripts[i].name == name {
				return &scripts[i]
			}
		}
	}
	return nil
}

func (p *Performance) stub(step string, skill *workflow.Skill) (engine.Scripted, bool) {
	found := find(p.stubs, step, skill.Name)
	if found == nil {
		return engine.Scripted{}, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// Each step counts its own calls, so that the order within a parallel group cannot matter. The last answer repeats.
	answer := found.answers[min(p.called[step], len(found.answers)-1)]
	p.called[step]++
	answer.Result = executor.Result{Status: answer.Status, Data: jsonvalue.Copy(answer.Data), Error: answer.Error}
	return answer, true
}

// PlayThePerson answers a task's questions for as long as the case has answers.
// Its error is an answer that the task does not take.
func (p *Performance) PlayThePerson(ctx context.Context, t *engine.Task) error {
	for question := t.Question(); question != nil; question = t.Question() {
		approval, ok := p.answer(question)
		if !ok {
			break
		}
		if err := t.Decide(ctx, approval.Answer, "the case", approval.Data); err != nil {
			return err
		}
	}
	return nil
}

func (p *Performance) answer(question *engine.Question) (Approval, bool) {
	found := find(p.approvals, question.Step, question.Skill)
	if found == nil {
		return Approval{Answer: task.Approve}, p.Kind == SkillCase && !p.live && question.Reason == task.ApprovalDue
	}
	if p.decided[found.name] == len(found.answers) {
		return Approval{}, false
	}
	p.decided[found.name]++
	return found.answers[p.decided[found.name]-1], true
}

// forever outlasts any timeout.
const forever = 1000 * time.Hour
