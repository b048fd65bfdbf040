package engine

import (
	"context"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Backend is what answered an attempt.
type Backend string

// The backends.
const (
	RemoteBackend Backend = "remote"
	LocalBackend  Backend = "local" // the skill's own code
	StubBackend   Backend = "stub"
	ModelBackend  Backend = "model"
	ScriptBackend Backend = "script"
	NoBackend     Backend = "none" // the engine did the work itself
)

func (b Backend) real() bool { return b == RemoteBackend || b == LocalBackend }

// Attempt is the log of one call to a skill, or to the planner.
type Attempt struct {
	Step      string              `json:"step"`
	Skill     string              `json:"skill,omitempty"`
	Attempt   int                 `json:"attempt"`
	Backend   Backend             `json:"backend"`
	Took      time.Duration       `json:"took"`
	Failure   *failure.Failure    `json:"failure,omitempty"`
	Exchanges []executor.Exchange `json:"exchanges,omitempty"`
}

// Outage reports whether the attempt failed for a reason outside the project: a remote backend or
// a model gave no answer, or the call could not be made here.
func (a *Attempt) Outage() bool {
	if a.Failure == nil || a.Failure.Class == failure.Model || a.Backend == ScriptBackend || a.Backend == NoBackend {
		return false
	}
	switch a.Failure.Kind {
	case failure.Misconfigured, failure.CircuitOpen:
		return true
	case failure.Timeout, failure.Unreachable, failure.ConnectionLost, failure.RateLimited, failure.ServerError, failure.CredentialsRefused:
		return a.Backend == RemoteBackend || a.Backend == ModelBackend
	case failure.Malformed, failure.Rejected:
		return a.Backend == ModelBackend
	default:
		return false
	}
}

// arrival is a call's end. A call sees nothing of its task, so that it can run beside others.
type arrival struct {
	command task.Command
	log     Attempt
	result  executor.Result
	takes   time.Duration // on the task's clock, beyond the real time that it took
	child   *Task
}

func (t *Task) call(ctx context.Context, command task.Command) {
	node, step := &t.state.Program.Nodes[command.Node], &t.workflow.Steps[command.Node]
	came := arrival{command: command, log: Attempt{Step: t.path + node.ID, Skill: node.Skill, Attempt: command.Attempt, Backend: t.engine.backendOf(step.Skill)}}
	if t.request.Script != nil && command.Decision == nil {
		if scripted, ok := t.request.Script(came.log.Step, step.Skill); ok {
			came.log.Backend, came.result, came.takes = ScriptBackend, scripted.Result, scripted.Takes
			t.arrive(came)
			return
		}
	}
	input, _ := jsonvalue.Copy(t.data[command.Data]).(map[string]any)
	call := executor.Call{Input: input, Task: t.state.Task, Step: node.ID, Attempt: command.Attempt, IdempotencyKey: command.IdempotencyKey}
	execute := t.engine.Executor(step.Skill).Execute
	if node.Composite {
		came.child, execute = t.childCall(command, call)
	}
	need := admission.Need{Skill: node.Skill + "@" + node.Version, Locks: t.locks(step)}
	if came.log.Backend.real() {
		need.PerMinute = step.Skill.Manifest.Runtime.PerMinute
	}
	attempt := func(ctx context.Context) arrival {
		t.engine.attempt(ctx, step.Skill, need, &came, func(ctx context.Context) executor.Result { return execute(ctx, call) })
		return came
	}
	if !t.inGroup(command.Node) {
		t.arrive(attempt(ctx))
		return
	}
	if t.inFlight == nil {
		t.inFlight, t.arrivals = map[task.Address]context.CancelFunc{}, make(chan arrival)
	}
	ctx, t.inFlight[command.Address] = context.WithCancel(ctx)
	arrivals := t.arrivals
	go func() { arrivals <- attempt(ctx) }()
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

func (e *Engine) backendOf(skill *workflow.Skill) Backend {
	switch {
	case skill.Inner != nil, skill.Executor.Kind == executor.Transform:
		return NoBackend
	case skill.AsksModel():
		return ModelBackend
	case e.stubOf(skill) != nil:
		return StubBackend
	case skill.Executor.Kind == executor.HTTP:
		return RemoteBackend
	default:
		return LocalBackend
	}
}

// attempt admits one call and holds it to its timeout, which starts once it is admitted.
func (e *Engine) attempt(ctx context.Context, skill *workflow.Skill, need admission.Need, came *arrival, execute func(context.Context) executor.Result) {
	forReal := came.log.Backend.real()
	if forReal && skill.Writes() && !e.Live {
		came.result = executor.Failed(failure.New(failure.Misconfigured, "%s has side effects and no stub; stub it, or reach its real backend with --live", skill.Name))
		return
	}
	leave, refused := e.Desk.Enter(ctx, need)
	if refused != nil {
		came.result = executor.Failed(refused)
		return
	}
	if timeout := came.command.Duration; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	started := time.Now()
	came.result = execute(ctx)
	came.log.Took = time.Since(started)
	if forReal {
		leave(came.result.Error)
	} else {
		leave(nil) // a stub's failures belong to one task, and must not open the breaker for others
	}
}

// arrive turns a call's end into an event, now or when its time on the task's clock has passed.
func (t *Task) arrive(came arrival) {
	command := came.command
	event := task.Event{Verb: task.Call, Address: command.Address, Failure: came.result.Error}
	if came.child != nil {
		came.takes = t.childArrived(came, &event)
	}
	if timeout := command.Duration; timeout > 0 && came.takes >= timeout {
		came.takes = timeout
		event = task.Event{Verb: task.Call, Address: command.Address, Failure: failure.New(failure.Timeout, "no reply in %s", timeout)}
	}
	if event.Failure == nil && event.Ticket == nil && command.Plan == t.state.Plan {
		t.private.note(t.workflow.Steps[command.Node].Skill.Output.Sensitive(came.result.Data))
		event.Data = t.keep(command.Address, "reply", came.result.Data)
	}
	if event.Ticket == nil {
		came.log.Failure, came.log.Exchanges, came.log.Took = event.Failure, came.result.Exchanges, came.log.Took+came.takes
		t.attempts = append(t.attempts, came.log)
	}
	if event.Failure != nil && event.Failure.RetryAfter > 0 {
		if t.lastLive == nil {
			t.lastLive = map[int]bool{}
		}
		t.lastLive[command.Node] = came.log.Backend.real() || came.log.Backend == ModelBackend
	}
	if came.takes > 0 && !t.state.Name.Ended() {
		t.timers = append(t.timers, timer{at: t.now().Add(came.takes), event: event})
	} else {
		t.events = append(t.events, event)
	}
}
