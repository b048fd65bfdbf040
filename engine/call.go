package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

type executeFunc func(context.Context) executor.Result

// callResult is how a call ended. A call sees nothing of its task, so that it can run beside others.
type callResult struct {
	command task.Command
	log     Attempt
	reply   executor.Result
	takes   time.Duration // on the task's clock, beyond the real time that it took
	child   *Task
	prepare executor.Preparer // nil if nothing needs starting before the timeout does
	intent  *intent           // nil unless the task has a journal
}

func (t *Task) call(ctx context.Context, command task.Command) {
	node, step := &t.state.Program.Nodes[command.Node], t.stepOf(command.Node)
	if t.state.Ending != nil {
		ctx = context.WithoutCancel(ctx) // an undo is not cut short, and comes after the calls that were aborted
		for len(t.inFlight) > 0 {
			t.finishCall(t.takeResult(<-t.results))
		}
		if t.writer.halted() != nil {
			return
		}
	}
	bound := t.engine.bind(step.Skill)
	result := &callResult{command: command, log: Attempt{Step: t.path + node.ID, Skill: node.Skill, Version: node.Version, Attempt: command.Attempt, Backend: bound.backend}}
	if node.Unwinds && t.children[node.Parent] == nil { // a script stood for the workflow, so there is nothing to undo
		t.events = append(t.events, task.Event{Verb: task.Call, Address: command.Address})
		return
	}
	if !node.Unwinds && t.script(result, step.Skill) || t.wasInterrupted(result) {
		t.finishCall(result)
		return
	}
	var execute executeFunc
	var call executor.Call
	if input, _ := t.data[command.Data].(map[string]any); node.Composite {
		result.child, execute = t.childCall(command, input)
	} else {
		runner := bound.plain
		if t.private.ofFields {
			runner = bound.private
		}
		if t.request.StandIn == nil {
			result.prepare, _ = runner.(executor.Preparer)
		}
		if _, copiesItself := runner.(executor.Func); !copiesItself {
			input = jsonvalue.Copy(input).(map[string]any)
		}
		call = executor.Call{Input: input, Task: t.state.Task, Step: node.ID, Attempt: command.Attempt, IdempotencyKey: command.IdempotencyKey}
		call.Secrets = t.private.reaching(input)
		if t.workflow.PassesText && input["user_input"] != t.request.Text {
			call.Text, call.History = t.request.Text, t.request.History
		}
		execute = func(ctx context.Context) executor.Result { return runner.Execute(ctx, call) }
	}
	if standIn := t.request.StandIn; standIn != nil {
		execute = standIn.take(result, step.Skill, call, execute)
	}
	need := admission.Need{Skill: bound.admissionKey, Locks: t.locks(step), PerMinute: bound.perMinute}
	if result.intent = t.intend(result, &need); !t.runsBesideOthers(command.Node) {
		t.engine.attempt(ctx, need, result, execute)
		t.finishCall(result)
		return
	}
	if t.inFlight == nil {
		t.inFlight, t.results = map[task.Address]context.CancelFunc{}, make(chan *callResult)
	}
	abortable, abort := context.WithCancel(ctx)
	t.inFlight[command.Address] = abort
	go func() {
		t.engine.attempt(abortable, need, result, execute)
		t.results <- result
	}()
}

// script reports whether the request's script answered the call.
func (t *Task) script(result *callResult, skill *workflow.Skill) bool {
	if t.request.Script == nil || result.command.Decision != nil {
		return false
	}
	scripted, ok := t.request.Script(result.log.Step, skill)
	if !ok {
		return false
	}
	result.log.Backend, result.reply, result.takes = ScriptBackend, scripted.Result, scripted.Takes
	if timeout := result.command.Duration; timeout > 0 && result.takes >= timeout {
		result.takes, result.reply = timeout, executor.Failed(failure.New(failure.Timeout, "no reply in %s", timeout))
	}
	return true
}

// takeResult notes that a call is no longer in flight.
func (t *Task) takeResult(result *callResult) *callResult {
	t.inFlight[result.command.Address]()
	delete(t.inFlight, result.command.Address)
	return result
}

// runsBesideOthers reports whether a node is an item of a loop that runs several at once, or a read in a group.
func (t *Task) runsBesideOthers(node int) bool {
	nodes := t.state.Program.Nodes
	if item := nodes[node].Item; t.state.Ending != nil || item == nil && len(nodes[node].Writes) > 0 {
		return false
	} else if item != nil {
		return nodes[item.Loop].Limit > 1
	}
	for node != task.None && t.state.Program.Nodes[node].Kind != task.GroupNode {
		node = t.state.Program.Nodes[node].Parent
	}
	return node != task.None
}

// locks are private to the composite step that already holds them against other tasks, if one does.
func (t *Task) locks(step *workflow.Step) []string {
	if t.lockPrefix == "" {
		return step.Locks
	}
	locks := make([]string, len(step.Locks))
	for i, lock := range step.Locks {
		locks[i] = t.lockPrefix + lock
	}
	return locks
}

// attempt admits one call and holds it to its timeout, which starts once it is admitted.
func (e *Engine) attempt(ctx context.Context, need admission.Need, result *callResult, execute executeFunc) {
	ctx, release := within(ctx, result.command.Within)
	defer release()
	if result.prepare != nil {
		result.prepare.Prepare(ctx)
	}
	leave, refused := result.intent.enter(ctx, e.Admission, need)
	if refused != nil {
		if refused.Kind == failure.Cancelled && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			refused = failure.New(failure.Timeout, "time ran out while waiting for a lock or a rate limit")
		}
		result.reply = executor.Failed(refused)
		return
	}
	ctx, cancel := within(ctx, result.command.Duration)
	defer cancel()
	started := time.Now()
	result.reply = execute(ctx)
	result.log.Took = time.Since(started)
	if result.log.Backend.real() {
		leave(result.reply.Error)
	} else {
		leave(nil) // a stub's failures belong to one task, and must not open the breaker for others
	}
}

func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, limit)
}

// finishCall turns a call's end into an event, now or when its time on the task's clock has passed.
func (t *Task) finishCall(result *callResult) {
	if result.intent.mustIgnore(result) {
		return
	}
	at := result.command.Address
	event := task.Event{Verb: task.Call, Address: at, Failure: result.reply.Error}
	if child := result.child; child != nil {
		t.takeBackChild(child, at)
		result.takes, event.Inner = child.skipped-t.skipped, child.state.AsInner()
	}
	if event.Inner != nil && event.Inner.Ticket != nil {
		event.Failure = nil // the attempt goes on once a person has answered
	} else {
		result.log.Failure, result.log.Exchanges, result.log.Took = event.Failure, result.reply.Exchanges, result.log.Took+result.takes
		if result.command.Decision != nil {
			result.log.Took += t.timeBeforeQuestions(strings.TrimPrefix(result.log.Step, t.path), at.Attempt)
		}
		t.attempts = append(t.attempts, result.log)
	}
	if result.reply.Masked != nil {
		t.messageMaskers = append(t.messageMaskers, result.reply.Masked)
	}
	if at.Plan != t.state.Plan || t.state.Steps[at.Node].Status != task.Calling {
		return // it was aborted
	}
	if result.reply.Error == nil {
		t.private.noteVariables(result.reply.Secrets)
		t.private.note(t.stepOf(at.Node).Skill.Output, result.reply.Data)
		event.Data = t.keep(at, "reply", result.reply.Data)
	} else if result.reply.Error.RetryAfter > 0 {
		if t.askedForReal == nil {
			t.askedForReal = map[int]bool{}
		}
		t.askedForReal[at.Node] = result.log.Backend.real() || result.log.Backend == ModelBackend || result.log.Backend == StubBackend && t.request.StandIn != nil
	}
	if result.takes > 0 {
		t.timers = append(t.timers, timer{at: t.now().Add(result.takes), event: event})
	} else {
		t.events = append(t.events, event)
	}
}
