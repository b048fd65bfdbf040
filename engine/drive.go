package engine

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Task is one execution. It lives in memory, and also in a journal if it is given one. It is not safe for concurrent use; cancel it through the context.
type Task struct {
	taskData
	effects       task.Effects // every transition so far, and the commands of the latest event
	events        []task.Event
	skipped       time.Duration // how far the task's clock is ahead of the real one
	cutShort      bool          // it was cancelled other than while it waited for a person
	undoneEarlier int           // how many writes were undone before the task was last retried

	timers       []timer
	inFlight     map[task.Address]context.CancelFunc
	results      chan *callResult
	askedForReal map[int]bool // whether a node's latest Retry-After came from a real backend

	children    map[int]*Task // the latest task of each composite step of the present plan
	allChildren []*Task       // every such task there has been
	deadline    time.Time     // of a composite step's task, on its own clock; zero for none

	writer     *journalWriter // shared with the tasks of its composite steps; nil unless it has a journal
	unfinished *unfinished    // what a restored task had under way
}

// transitionsPerStep is what a step makes when all goes well, those of the task included.
const transitionsPerStep = 6

// timer delivers an event at a time on the task's clock, but not before a real time.
type timer struct {
	at, notBefore time.Time
	event         task.Event
}

// Start runs a task until it ends or waits for a person. Ending the context cancels it.
func (e *Engine) Start(ctx context.Context, request Request) *Task {
	t := e.newTask(request)
	if request.StandIn != nil {
		t.recorded, t.followed = request.StandIn.Record, request.StandIn.Follow
	}
	t.drive(ctx, task.Event{Verb: task.Start})
	return t
}

func (e *Engine) newTask(request Request) *Task {
	if request.ID == "" {
		request.ID = strings.ToLower(rand.Text()[:16])
	}
	if request.Now.IsZero() {
		request.Now = time.Now()
	}
	if request.Seed == 0 && !request.SkipWaits {
		request.Seed = mathrand.Uint64() // tasks that fail together must not retry together
	}
	input, unreadable := jsonvalue.From(request.Input)
	request.Input, _ = input.(map[string]any)
	if text, ok := request.Input["user_input"].(string); ok {
		request.Text = text
	}
	return &Task{
		taskData: taskData{engine: e, request: request, state: task.New(request.ID, request.Caller, request.Seed), data: make(map[string]any, 14), unreadable: unreadable},
	}
}

func (t *Task) decision(answer task.Answer, by string, data any) task.Event {
	decision := &task.Decision{Answer: answer, By: by}
	if data != nil {
		node := t.state.Waiting()
		decision.Data = t.keep(task.Address{Plan: t.state.Plan, Node: node, Attempt: t.state.Steps[node].Round + 1}, "given", data)
	}
	return task.Event{Verb: task.Decide, Decision: decision}
}

func (t *Task) now() time.Time {
	if t.request.StandIn != nil {
		return t.request.Now.Add(t.skipped)
	}
	return time.Now().Add(t.skipped)
}

func (t *Task) drive(ctx context.Context, first ...task.Event) {
	t.events = append(t.events, first...)
	defer t.checkpoint()
	for len(t.events) > 0 || len(t.inFlight) > 0 || len(t.timers) > 0 {
		stopped := ctx.Err() != nil // read first: the task around this one halts before it ends the context
		if t.writer.halted() != nil {
			t.abandon()
			return
		}
		if len(t.events) == 0 {
			t.await(ctx)
			continue
		}
		if stopped {
			t.apply(ctx, t.cancellation(ctx))
		} else if !t.deadline.IsZero() && t.now().After(t.deadline) {
			t.apply(ctx, task.Event{Verb: task.Cancel})
		}
		event := t.events[0]
		t.events = slices.Delete(t.events, 0, 1)
		t.apply(ctx, event)
	}
}

// cancellation is the event for a context that has ended. The task of a composite step leaves its undos until the
// task around it asks for them, unless its own time has run out.
func (t *Task) cancellation(ctx context.Context) task.Event {
	return task.Event{Verb: task.Cancel, Hold: t.path != "" && !errors.Is(ctx.Err(), context.DeadlineExceeded)}
}

func (t *Task) apply(ctx context.Context, event task.Event) {
	if event.Program != nil && t.request.StandIn == nil {
		t.engine.preparePrograms(ctx, t.planned)
	}
	if event.At = t.now(); t.advance(&event) != nil {
		return // the answer to something that was aborted meanwhile
	}
	for _, command := range t.effects.Commands {
		t.carryOut(ctx, command)
	}
}

// advance puts an event to the reducer, and leaves its commands in t.effects.
func (t *Task) advance(event *task.Event) error {
	if t.effects.Commands = t.effects.Commands[:0]; event.Program != nil && t.followed == nil {
		t.effects.Transitions = slices.Grow(t.effects.Transitions, transitionsPerStep*len(event.Program.Nodes)+2)
		t.attempts = slices.Grow(t.attempts, len(event.Program.Nodes))
	}
	running := t.state.Name != task.HumanApproval
	if err := t.state.Advance(event, &t.effects); err != nil {
		return err
	}
	t.cutShort = t.cutShort || event.Verb == task.Cancel && running
	if event.Program != nil { // only now, since the task may be cancelled while it is planned
		t.workflow, t.children, t.views, t.takenOver = t.planned, nil, nil, nil
		if t.followed != nil {
			t.takenOver = make([]bool, len(event.Program.Nodes))
		}
	}
	if event.Verb == task.Reopen {
		t.views, t.undoneEarlier = nil, len(t.state.Undone)
		t.reopenings++
	}
	t.noteEvent(event)
	return nil
}

func (t *Task) carryOut(ctx context.Context, command task.Command) {
	switch command.Verb {
	case task.Call:
		t.call(ctx, command)
	case task.Wait:
		t.wait(command)
	case task.Abort:
		t.abort(command.Address)
	default:
		if command.Verb == task.Plan && (command.Cause != nil || t.given == nil && t.request.Name == "") && t.save(ctx) != nil {
			return // a model is about to be asked, which takes time
		}
		t.events = append(t.events, t.perform(ctx, t.useReferences(command)))
	}
}

func (t *Task) wait(command task.Command) {
	due := timer{at: t.now().Add(command.Duration), event: task.Event{Verb: task.Wait, Address: command.Address}}
	if standIn := t.request.StandIn; standIn != nil {
		due.notBefore = time.Now().Add(time.Duration(float64(command.Duration) * standIn.WaitFactor))
	}
	if t.askedForReal[command.Node] && command.RetryAfter > 0 {
		due.notBefore = time.Now().Add(command.RetryAfter)
	}
	t.timers = append(t.timers, due)
}

func (t *Task) abort(at task.Address) {
	node := at.Node
	t.timers = slices.DeleteFunc(t.timers, func(due timer) bool { return due.event.Node == node })
	if cancel := t.inFlight[at]; cancel != nil {
		cancel()
	}
	if child := t.children[node]; child != nil {
		child.Stop()
	}
}

// nextTimer returns the earliest timer's place, and the timer. The deadline, if it comes first, has no place.
func (t *Task) nextTimer() (int, timer) {
	earliest := 0
	for i := range t.timers {
		if t.timers[i].at.Before(t.timers[earliest].at) {
			earliest = i
		}
	}
	if !t.deadline.IsZero() && t.state.EndsAs() == "" && !t.timers[earliest].at.Before(t.deadline) {
		return task.None, timer{at: t.deadline, event: task.Event{Verb: task.Cancel}}
	}
	return earliest, t.timers[earliest]
}

// await blocks until a call returns, a timer is due or the context ends.
func (t *Task) await(ctx context.Context) {
	if t.save(ctx) != nil {
		return
	}
	var ring <-chan time.Time
	var place int
	var due timer
	if len(t.timers) > 0 {
		place, due = t.nextTimer()
		wait := time.Until(due.notBefore)
		if !t.request.SkipWaits || len(t.inFlight) > 0 { // the clock cannot jump while a real call runs
			wait = max(wait, due.at.Sub(t.now()))
		}
		ring = time.After(wait)
	}
	done, pausing := ctx.Done(), t.writer.pausing()
	if t.state.Name.Ended() {
		done, pausing = nil, nil // only aborted calls are left, and they return promptly
	} else if t.state.EndsAs() != "" {
		done = nil // undoing cannot be cancelled
	}
	select {
	case result := <-t.results:
		t.finishCall(t.takeResult(result))
	case <-ring:
		if place != task.None {
			t.timers = slices.Delete(t.timers, place, place+1)
		}
		t.skipped += max(due.at.Sub(t.now()), 0)
		t.events = append(t.events, due.event)
	case <-pausing:
		t.writer.halt(ErrPaused)
	case <-done:
		t.events = append(t.events, t.cancellation(ctx))
	}
}
