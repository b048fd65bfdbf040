package drill

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
)

// The id and the time are fixed, so that a task under a fault can be compared with a clean one.
const (
	taskID  = "drill"
	someDay = 1768467600 // 2026-01-15T09:00:00Z
)

// scenario is a way to run a subject.
type scenario struct {
	*subject
	source     *golden.Case // nil for a sampled input
	scripted   bool         // the case's own stubs answer
	spared     []string     // steps for which they do not
	failing    []string     // steps that fail, so that fallbacks or undos run
	failsAtEnd bool         // after its last step, so that undos run
	generated  generated
}

func (s scenario) String() string {
	text := "a sampled input"
	if s.source != nil {
		text = "the case " + s.source.ID
	}
	if goal := s.generated.goal; goal != "" {
		text += ", varied to reach " + goal
	}
	if len(s.failing) > 0 {
		text += ", with " + strings.Join(s.failing, " and ") + " failing"
	}
	if s.failsAtEnd {
		text += ", failing at its end"
	}
	return text
}

// request also returns the case's trial, if there is a case.
func (s scenario) request(seed uint64) (request engine.Request, trial *golden.TaskTrial) {
	if s.source == nil {
		request = s.sampled()
	} else {
		trial = s.source.Task.NewTrial(false)
		request = trial.Request(seed)
	}
	request.ID, request.Caller, request.Seed, request.SkipWaits = taskID, taskID, seed, true
	request.Now = cmp.Or(request.Now, time.Unix(someDay, 0).UTC())
	s.generated.apply(&request)
	own := request.Script
	request.Script = func(step string, skill *workflow.Skill) (engine.Scripted, bool) {
		if slices.Contains(s.failing, step) || slices.Contains(s.failing, task.WrittenPath(step)) {
			return engine.Scripted{Result: executor.Failed(failure.New(failure.Rejected, "failed on purpose, to reach a fallback or undo"))}, true
		}
		if answer, given := s.generated.script(step, skill); given {
			return answer, true
		}
		_, replaced := s.generated.results[step]
		within := func(path string) bool { return isWithin(path, step) || isWithin(path, task.WrittenPath(step)) }
		if own == nil || !s.scripted || replaced || slices.ContainsFunc(s.spared, within) {
			return engine.Scripted{}, false
		}
		return own(step, skill)
	}
	return request, trial
}

// answerQuestions approves what is due, and gives the case's other answers. A failure of a step
// under a fault is left waiting: what a person would do about it is not the workflow's doing.
func answerQuestions(ctx context.Context, t *engine.Task, trial *golden.TaskTrial, stepFaults stepFaults) {
	for question := t.Question(); question != nil; question = t.Question() {
		due := question.Reason == task.ApprovalDue
		if !due && stepFaults.within(question.Step) {
			return
		}
		var approval golden.Approval
		var given bool
		if trial != nil {
			approval, given = trial.Answer(question)
		}
		if given = given && slices.Contains(question.Answers, approval.Answer); !given {
			approval = golden.Approval{Answer: task.Approve}
		}
		if !given && !due || t.Decide(ctx, approval.Answer, "the drill", approval.Data) != nil {
			return
		}
	}
}
