package golden

import (
	"context"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// TaskTrial is one trial of a task case: it hands out the case's stubs and approvals in turn.
type TaskTrial struct {
	*Task
	live bool

	mu              sync.Mutex
	called, decided map[string]int
}

// NewTrial starts a trial. A skill case approves its own skill unasked, unless it is live.
func (t *Task) NewTrial(live bool) *TaskTrial {
	return &TaskTrial{Task: t, live: live, called: map[string]int{}, decided: map[string]int{}}
}

// Request is the task to run, in which backoff takes no real time.
func (r *TaskTrial) Request(seed uint64) engine.Request {
	request := r.request
	request.Caller, request.Seed, request.SkipWaits = "golden", seed, true
	if len(r.stubs)+len(r.fileStubs) > 0 {
		request.Script = r.stub
	}
	return request
}

func (r *TaskTrial) stub(step string, skill *workflow.Skill) (engine.Scripted, bool) {
	found := r.stubFor(step, skill.Name)
	if found == nil {
		return engine.Scripted{}, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// Each step counts its own calls, so that the order within a parallel group cannot matter. The last answer repeats.
	answer := found.answers[min(r.called[step], len(found.answers)-1)]
	r.called[step]++
	answer.Result = executor.Result{Status: answer.Status, Data: jsonvalue.Copy(answer.Data), Error: answer.Error}
	return answer, true
}

// AnswerQuestions answers a task's questions for as long as the case has answers.
// Its error is an answer that the task does not take.
func (r *TaskTrial) AnswerQuestions(ctx context.Context, t *engine.Task) error {
	for question := t.Question(); question != nil; question = t.Question() {
		approval, ok := r.Answer(question)
		if !ok {
			break
		}
		if err := t.Decide(ctx, approval.Answer, "the case", approval.Data); err != nil {
			return err
		}
	}
	return nil
}

// Answer takes the next answer that the case has for a question.
func (r *TaskTrial) Answer(question *engine.Question) (Approval, bool) {
	found := find(r.approvals, question.Step, question.Skill)
	if found == nil {
		return Approval{Answer: task.Approve}, r.request.Alone && !r.live && question.Reason == task.ApprovalDue
	}
	if r.decided[found.name] == len(found.answers) {
		return Approval{}, false
	}
	r.decided[found.name]++
	return found.answers[r.decided[found.name]-1], true
}

// Run runs the case once on an engine.
func (t *Task) Run(ctx context.Context, on *engine.Engine, live bool, seed uint64) *transcript.Execution {
	if t.library != nil {
		config := on.Config
		config.Library, config.Stub = t.library, nil
		on = engine.New(config)
	}
	r := t.NewTrial(live)
	running := on.Start(ctx, r.Request(seed))
	return &transcript.Execution{Task: running, Refused: r.AnswerQuestions(ctx, running), Answered: r.decided}
}

// Check lists how an execution differed from what the case expects.
func (t *Task) Check(e *transcript.Execution, trace *engine.Trace) []string {
	if e.Refused != nil {
		return []string{e.Refused.Error()}
	}
	return (&TaskTrial{Task: t, decided: e.Answered}).Mismatches(e.Task, trace)
}
