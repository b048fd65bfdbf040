package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// ErrPaused means that a task was set aside between two steps, with nothing in doubt.
var ErrPaused = errors.New("the task was paused")

// Journal is where one task's records outlive the process.
type Journal interface {
	// Append returns once the records are durable. Calls come one at a time.
	Append(ctx context.Context, records []Record, standing Standing) error
	// Lock waits until no other task, in any process, holds any of the claim's locks.
	Lock(ctx context.Context, claim Claim) (unlock func(), err error)
	// Pausing is closed when the task should start no further call.
	Pausing() <-chan struct{}
}

// Claim is one step's need for some locks.
type Claim struct {
	Holder string   `json:"holder"` // the same after a restart, so that a step finds its own locks again
	Names  []string `json:"names"`
	// For is the longest that the call can take; zero when that is not known.
	For time.Duration `json:"for,omitempty"`
}

// journalWriter gathers the records of a task and of those within it, in order. Its methods are safe on nil.
type journalWriter struct {
	journal Journal
	why     atomic.Pointer[error] // nothing more may be dispatched

	mu       sync.Mutex
	records  []Record
	standing Standing
}

func (s *journalWriter) add(record Record, standing *Standing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.records = append(s.records, record); standing != nil {
		s.standing = *standing
	}
}

func (s *journalWriter) halt(why error) { s.why.CompareAndSwap(nil, &why) }

func (s *journalWriter) halted() error {
	if s == nil || s.why.Load() == nil {
		return nil
	}
	return *s.why.Load()
}

func (s *journalWriter) pausing() <-chan struct{} {
	if s == nil || s.journal == nil {
		return nil
	}
	return s.journal.Pausing()
}

// flush writes even for a task that is being cancelled.
func (s *journalWriter) flush(ctx context.Context) error {
	if err := s.halted(); err != nil {
		return err
	}
	return s.write(ctx)
}

// write is flush for a call that was admitted before a pause began. Its intent is among the records, so it goes ahead.
func (s *journalWriter) write(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.halted(); err != nil && !errors.Is(err, ErrPaused) {
		return err
	}
	if len(s.records) == 0 || s.journal == nil {
		return nil
	}
	if err := s.journal.Append(context.WithoutCancel(ctx), s.records, s.standing); err != nil {
		s.why.Store(&err) // it outranks a pause
		return err
	}
	s.records = nil
	return nil
}

// save makes all that the task has done durable, before it waits for anything.
func (t *Task) save(ctx context.Context) error {
	if t.writer == nil || t.state.Name.Ended() || t.state.Name == task.HumanApproval {
		return nil // the last records go with the end of the run, since a task at rest is no longer this process's
	}
	t.checkpoint()
	return t.writer.flush(ctx)
}

// abandon drops the reads that are under way. It lets writes finish and keeps their results, so none is left in doubt.
func (t *Task) abandon() {
	writes := func(at task.Address) bool {
		return at.Plan == t.state.Plan && len(t.state.Program.Nodes[at.Node].Writes) > 0
	}
	for at, abort := range t.inFlight {
		if !writes(at) {
			abort()
		}
	}
	for len(t.inFlight) > 0 {
		if result := t.takeResult(<-t.results); writes(result.command.Address) {
			t.finishCall(result)
		}
	}
	for _, event := range t.events {
		if event.Verb == task.Call && writes(event.Address) {
			_ = t.interject(event) // refused if it was aborted
		}
	}
	t.inFlight, t.timers, t.events = nil, nil, nil
}

// intent is what a call needs from the journal: its locks, and a record before it is sent. Its methods are safe on nil.
type intent struct {
	writer     *journalWriter
	claim      Claim
	sent       *Record // nil for a call that is safe to make again
	reachesOut bool
	composite  bool
	withheld   bool // the task halted before the call was made
}

// intend moves a call's locks from admission control to the journal, where other processes see them.
func (t *Task) intend(result *callResult, need *admission.Need) *intent {
	if t.writer == nil {
		return nil
	}
	t.checkpoint()
	command, node := result.command, &t.state.Program.Nodes[result.command.Node]
	i := &intent{writer: t.writer, reachesOut: result.log.Backend != NoBackend, composite: node.Composite}
	if len(node.Writes) > 0 && !node.Composite || command.Decision != nil {
		i.sent = &Record{Inner: t.innerID(), Sent: &command.Address}
	}
	if t.lockPrefix == "" {
		i.claim, need.Locks = Claim{Holder: t.state.Task + "/" + node.ID, Names: need.Locks, For: command.Duration}, nil
	}
	return i
}

// enter admits a call. Its intent is written last of all, so that a crash while it queues leaves no doubt.
func (i *intent) enter(ctx context.Context, controller *admission.Controller, need admission.Need) (func(*failure.Failure), *failure.Failure) {
	if i == nil {
		return controller.Enter(ctx, need)
	}
	waiting, unlock := ctx, func() {}
	if len(i.claim.Names) > 0 || need.PerMinute > 0 {
		var stop func()
		waiting, stop = i.untilPaused(ctx)
		defer stop()
		if i.writer.flush(ctx) == nil && len(i.claim.Names) > 0 {
			unlock = i.lock(waiting)
		}
	}
	release := func() {
		if unlock != nil && (!i.composite || i.writer.halted() == nil) { // a composite step that is paused halfway keeps its locks
			unlock()
		}
	}
	if i.mustHalt(ctx) {
		release()
		return nil, failure.New(failure.Cancelled, "the task has halted")
	} else if unlock == nil {
		return nil, failure.New(failure.Cancelled, "cancelled while waiting for a lock")
	}
	leave, refused := controller.Enter(waiting, need)
	if refused == nil && !i.mustHalt(ctx) && i.sent != nil {
		i.writer.add(*i.sent, nil)
	}
	if refused == nil && !i.withheld && i.reachesOut && i.writer.write(ctx) != nil || i.withheld {
		i.withheld, refused = true, failure.New(failure.Cancelled, "the task has halted")
		leave(refused)
	}
	if refused != nil {
		i.mustHalt(ctx)
		release()
		return nil, refused
	}
	return func(outcome *failure.Failure) {
		leave(outcome)
		release()
	}, nil
}

// lock returns nil if the locks were not had.
func (i *intent) lock(ctx context.Context) func() {
	unlock, err := i.writer.journal.Lock(ctx, i.claim)
	if err == nil {
		return unlock
	}
	if ctx.Err() == nil {
		i.writer.halt(err)
	}
	return nil
}

func (i *intent) mustHalt(ctx context.Context) bool {
	select {
	case <-i.writer.pausing():
		if ctx.Err() == nil { // an aborted call must not halt the write that has followed it
			i.writer.halt(ErrPaused)
		}
	default:
	}
	i.withheld = i.writer.halted() != nil
	return i.withheld
}

func (i *intent) untilPaused(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	pausing := i.writer.pausing() // the goroutine may outlive the run, and so must not touch its journal
	go func() {
		select {
		case <-pausing:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// mustIgnore reports whether a call's end must be ignored, so that it is made, or goes on, after a restart.
func (i *intent) mustIgnore(result *callResult) bool {
	return i != nil && (i.withheld || result.child != nil && i.writer.halted() != nil)
}

// wasInterrupted answers a write that was dispatched before a restart, and whose result never reached the journal.
func (t *Task) wasInterrupted(result *callResult) bool {
	if !t.unfinished.holds(result.command) || !t.unfinished.sent[result.command.Address] || t.state.Program.Nodes[result.command.Node].Composite {
		return false
	}
	result.reply.Error = failure.New(failure.Interrupted, "skilldrill stopped while the write was under way")
	return true
}

// unfinished is what a restored task had under way. holds is safe on nil.
type unfinished struct {
	commands    map[int]issued // the latest of each node
	sent        map[task.Address]bool
	sideEffects []string
	firstPlan   string // the workflow of the first plan, unless a model wrote it
}

func newUnfinished() *unfinished {
	return &unfinished{commands: map[int]issued{}, sent: map[task.Address]bool{}}
}

type issued struct {
	task.Command
	at time.Time
}

func (l *unfinished) holds(command task.Command) bool {
	return l != nil && l.commands[command.Node].Verb == command.Verb && l.commands[command.Node].Address == command.Address
}
