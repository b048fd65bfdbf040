package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Task is one execution, driven in memory. It is not safe for concurrent use; cancel it through the context.
type Task struct {
	performer
	transitions []task.Transition
	commands    []task.Command
	events      []task.Event
	skipped     time.Duration // how far the task's clock is ahead of the real one

	timers   []timer
	inFlight map[task.Address]context.CancelFunc
	arrivals chan arrival
	children map[int]*Task // composite steps that wait for a person
	ended    []*Task       // and those that are over
	lastLive map[int]bool  // whether a node's last attempt reached a real backend
}

// timer delivers an event at a time on the task's clock, but not before a real time.
type timer struct {
	at, notBefore time.Time
	event         task.Event
}

// Start runs a task until it ends or waits for a person. Ending the context cancels it.
func (e *Engine) Start(ctx context.Context, request Request) *Task {
	t := e.newTask(request)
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
	input, _ := jsonvalue.Copy(request.Input).(map[string]any)
	if request.Input = input; input == nil {
		request.Input = map[string]any{}
	}
	if text, ok := request.Input["user_input"].(string); ok {
		request.Text = text
	}
	return &Task{
		performer:   performer{engine: e, request: request, state: task.New(request.ID, request.Caller, request.Seed), data: make(map[string]any, 16)},
		transitions: make([]task.Transition, 0, 32),
	}
}

// Decide answers the task's Question and runs on. data, unless nil, stands for a failed step's result.
func (t *Task) Decide(ctx context.Context, answer task.Answer, by string, data any) error {
	decision := &task.Decision{Answer: answer, By: by}
	if node := t.state.Waiting(); data != nil && node != task.None {
		decision.Data = t.keep(task.Address{Plan: t.state.Plan, Node: node, Attempt: len(t.transitions)}, "given", jsonvalue.Copy(data))
	}
	event := task.Event{Verb: task.Decide, Decision: decision}
	if _, _, err := task.Apply(t.state, event, task.Effects{}); errors.Is(err, task.ErrStale) {
		return errors.New("the task is not waiting for a person")
	} else if err != nil {
		return err
	}
	t.drive(ctx, event)
	return nil
}

// Cancel ends a task that waits for a person.
func (t *Task) Cancel(ctx context.Context) { t.drive(ctx, task.Event{Verb: task.Cancel}) }

func (t *Task) now() time.Time { return time.Now().Add(t.skipped) }

func (t *Task) drive(ctx context.Context, first task.Event) {
	t.events = append(t.events[:0], first)
	for {
		for next := 0; next < len(t.events); next++ {
			if ctx.Err() != nil {
				t.apply(ctx, task.Event{Verb: task.Cancel})
			}
			t.apply(ctx, t.events[next])
		}
		t.events = t.events[:0]
		if len(t.inFlight) == 0 && len(t.timers) == 0 {
			return
		}
		t.await(ctx)
	}
}

func (t *Task) apply(ctx context.Context, event task.Event) {
	event.At = t.now()
	state, effects, err := task.Apply(t.state, event, task.Effects{Commands: t.commands[:0], Transitions: t.transitions})
	if err != nil {
		return // the answer to something that was aborted meanwhile
	}
	t.state, t.commands, t.transitions = state, effects.Commands, effects.Transitions
	for _, command := range effects.Commands {
		switch command.Verb {
		case task.Call:
			t.call(ctx, command)
		case task.Wait:
			t.wait(command)
		case task.Abort:
			t.abort(ctx, command.Address)
		default:
			t.events = append(t.events, t.perform(ctx, command))
		}
	}
}

func (t *Task) wait(command task.Command) {
	due := timer{at: t.now().Add(command.Duration), event: task.Event{Verb: task.Wait, Address: command.Address}}
	if t.lastLive[command.Node] {
		due.notBefore = time.Now().Add(command.RetryAfter)
	}
	t.timers = append(t.timers, due)
}

func (t *Task) abort(ctx context.Context, at task.Address) {
	node := at.Node
	t.timers = slices.DeleteFunc(t.timers, func(due timer) bool { return due.event.Node == node })
	if cancel := t.inFlight[at]; cancel != nil {
		cancel()
	}
	if child := t.children[node]; child != nil {
		delete(t.children, node)
		child.Cancel(ctx)
		t.ended = append(t.ended, child)
	}
}

// await blocks until a call returns, a timer is due or the context ends.
func (t *Task) await(ctx context.Context) {
	var ring <-chan time.Time
	var earliest int
	if len(t.timers) > 0 {
		for i, due := range t.timers {
			if due.at.Before(t.timers[earliest].at) {
				earliest = i
			}
		}
		wait := t.timers[earliest].at.Sub(t.now())
		if t.request.SkipWaits && len(t.inFlight) == 0 {
			wait = max(time.Until(t.timers[earliest].notBefore), 0)
		}
		ring = time.After(wait)
	}
	done := ctx.Done()
	if t.state.Name.Ended() {
		done = nil // only aborted calls are left, and they return promptly
	}
	select {
	case came := <-t.arrivals:
		t.inFlight[came.command.Address]()
		delete(t.inFlight, came.command.Address)
		t.arrive(came)
	case <-ring:
		due := t.timers[earliest]
		t.timers = slices.Delete(t.timers, earliest, earliest+1)
		t.skipped += max(due.at.Sub(t.now()), 0)
		t.events = append(t.events, due.event)
	case <-done:
		t.events = append(t.events, task.Event{Verb: task.Cancel})
	}
}
