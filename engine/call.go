package engine

import (
	"context"
	"errors"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

type executeFunc func(context.Context) executor.Result

// arrival is a call's end. A call sees nothing of its task, so that it can run beside others.
type arrival struct {
	command task.Command
	log     Attempt
	result  executor.Result
	takes   time.Duration // on the task's clock, beyond the real time that it took
	child   *Task
	prepare executor.Preparer // nil if nothing needs starting before the timeout does
	intent  *intent           // nil unless the task has a journal
}

func (t *Task) call(ctx context.Context, command task.Command) {
	node, step := &t.state.Program.Nodes[command.Node], &t.workflow.Steps[command.Node]
	bound := t.engine.bind(step.Skill)
	came := &arrival{command: command, log: Attempt{Step: t.path + node.ID, Skill: node.Skill, Version: node.Version, Attempt: command.Attempt, Backend: bound.backend}}
	if t.script(came, step.Skill) || t.wasInterrupted(came) {
		t.arrive(came)
		return
	}
	var execute executeFunc
	var call executor.Call
	if input, _ := t.data[command.Data].(map[string]any); node.Composite {
		came.child, execute = t.childCall(command, input)
	} else {
		carrier := bound.plain
		if t.private.any() {
			carrier = bound.discreet
		}
		if t.request.StandIn == nil {
			came.prepare, _ = carrier.(executor.Preparer)
		}
		if _, copiesItself := carrier.(executor.Func); !copiesItself {
			input = jsonvalue.Copy(input).(map[string]any)
		}
		call = executor.Call{Input: input, Task: t.state.Task, Step: node.ID, Attempt: command.Attempt, IdempotencyKey: command.IdempotencyKey}
		execute = func(ctx context.Context) executor.Result { return carrier.Execute(ctx, call) }
	}
	if standIn := t.request.StandIn; standIn != nil {
		execute = standIn.take(came, step.Skill, call, execute)
	}
	need := admission.Need{Skill: bound.admissionKey, Locks: t.locks(step), PerMinute: bound.perMinute}
	// A write, even as a group's fallback, is never left in flight, where a pause would cut it short.
	if came.intent = t.intend(came, &need); !t.inGroup(command.Node) || len(node.Writes) > 0 {
		t.engine.attempt(ctx, need, came, execute)
		t.arrive(came)
		return
	}
	if t.inFlight == nil {
		t.inFlight, t.arrivals = map[task.Address]context.CancelFunc{}, make(chan *arrival)
	}
	abortable, abort := context.WithCancel(ctx)
	t.inFlight[command.Address] = abort
	go func() {
		t.engine.attempt(abortable, need, came, execute)
		t.arrivals <- came
	}()
}

// script reports whether the request's script answered the call.
func (t *Task) script(came *arrival, skill *workflow.Skill) bool {
	if t.request.Script == nil || came.command.Decision != nil {
		return false
	}
	scripted, ok := t.request.Script(came.log.Step, skill)
	if !ok {
		return false
	}
	came.log.Backend, came.result, came.takes = ScriptBackend, scripted.Result, scripted.Takes
	if timeout := came.command.Duration; timeout > 0 && came.takes >= timeout {
		came.takes, came.result = timeout, executor.Failed(failure.New(failure.Timeout, "no reply in %s", timeout))
	}
	return true
}

func (t *Task) inGroup(node int) bool {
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
func (e *Engine) attempt(ctx context.Context, need admission.Need, came *arrival, execute executeFunc) {
	ctx, release := within(ctx, came.command.Within)
	defer release()
	if came.prepare != nil {
		came.prepare.Prepare(ctx)
	}
	leave, refused := came.intent.enter(ctx, e.Admission, need)
	if refused != nil {
		if refused.Kind == failure.Cancelled && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			refused = failure.New(failure.Timeout, "time ran out while waiting for a lock or a rate limit")
		}
		came.result = executor.Failed(refused)
		return
	}
	ctx, cancel := within(ctx, came.command.Duration)
	defer cancel()
	started := time.Now()
	came.result = execute(ctx)
	came.log.Took = time.Since(started)
	if came.log.Backend.real() {
		leave(came.result.Error)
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

// arrive turns a call's end into an event, now or when its time on the task's clock has passed.
func (t *Task) arrive(came *arrival) {
	if came.intent.voided(came) {
		return
	}
	at := came.command.Address
	event := task.Event{Verb: task.Call, Address: at, Failure: came.result.Error}
	if child := came.child; child != nil {
		t.childArrived(child, at)
		came.takes, event.Inner = child.skipped-t.skipped, child.state.AsInner()
	}
	if event.Inner != nil && event.Inner.Ticket != nil {
		event.Failure = nil // the attempt goes on once a person has answered
	} else {
		came.log.Failure, came.log.Exchanges, came.log.Took = event.Failure, came.result.Exchanges, came.log.Took+came.takes
		t.attempts = append(t.attempts, came.log)
	}
	if at.Plan != t.state.Plan || t.state.Steps[at.Node].Status != task.Calling {
		return // it was aborted
	}
	if came.result.Error == nil {
		t.private.note(t.workflow.Steps[at.Node].Skill.Output, came.result.Data)
		event.Data = t.keep(at, "reply", came.result.Data)
	} else if came.result.Error.RetryAfter > 0 {
		if t.askedForReal == nil {
			t.askedForReal = map[int]bool{}
		}
		t.askedForReal[at.Node] = came.log.Backend.real() || came.log.Backend == ModelBackend || came.log.Backend == StubBackend && t.request.StandIn != nil
	}
	if came.takes > 0 {
		t.timers = append(t.timers, timer{at: t.now().Add(came.takes), event: event})
	} else {
		t.events = append(t.events, event)
	}
}
