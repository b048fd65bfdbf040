package durable

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// ErrOtherOrder means that an id was submitted again, but for another workflow or input.
var ErrOtherOrder = errors.New("a task of that id exists, with another workflow, input or environment")

// Refusal is the asker's mistake, such as an act that the task's state does not allow.
type Refusal struct{ error }

// Refuse marks an error as a Refusal.
func Refuse(err error) error { return Refusal{err} }

func (r Refusal) Unwrap() error { return r.error }

// Tasks are the verbs on the tasks of one store. It is safe for concurrent use.
type Tasks struct {
	Store Store
	Key   KeyFunc // only private tasks need it
	// Engine returns one that has exactly the versions of a setting. Only running a task needs it.
	Engine func(ctx context.Context, setting Setting) (*engine.Engine, error)
	// Rested, if set, hears of each task that this process has brought to its end or to a question.
	Rested func(*Task)
	// Operator is who has cancelled a task when the context of its run ends. By default, the task's caller.
	Operator string
}

func (s *Tasks) stored(t *Task) {
	if s.Rested != nil && !t.Summary.Runnable() {
		s.Rested(t)
	}
}

// The length is checked apart: a counted repeat of these classes takes megabytes to compile.
var taskID = lazy.Regexp(`^[\pL\pN_][\pL\pN_.:@+=-]*$`)

const longestTaskID = 200

// NewOrder settles what a request leaves open.
func NewOrder(request engine.Request, setting Setting) (*Order, error) {
	order := &Order{
		FormatVersion: FormatVersion, ID: request.ID, Caller: request.Caller, Name: request.Name, Planner: request.Planner,
		Text: request.Text, History: request.History, Profile: request.Profile,
		Seed: cmp.Or(request.Seed, mathrand.Uint64()|1), Now: request.Now, Setting: setting,
	}
	if order.ID == "" {
		order.ID = strings.ToLower(rand.Text()[:16])
	} else if !taskID().MatchString(order.ID) || utf8.RuneCountInString(order.ID) > longestTaskID {
		return nil, fmt.Errorf("the id %.40q must be 1 to 200 letters, digits and _.:@+=-, and begin with a letter or digit", order.ID)
	}
	if order.Now.IsZero() {
		order.Now = time.Now()
	}
	input, err := jsonvalue.From(request.Input)
	if fields, _ := input.(map[string]any); len(fields) > 0 {
		order.Input = jsonvalue.Encode(fields)
	}
	return order, err
}

func (s *Tasks) accept(order *Order) (*Task, Commit, error) {
	restored, err := engine.Restore(order.Request(), nil)
	if err != nil {
		return nil, Commit{}, err
	}
	t := &Task{Task: restored, Order: order, key: s.Key}
	first, err := t.commit(Entry{Order: order}, engine.Standing{State: task.Pending, Workflow: order.Name})
	return t, first, err
}

// Submit stores a task for a worker. An id that was submitted before starts nothing, and gives the task that it names.
func (s *Tasks) Submit(ctx context.Context, order *Order) (t *Task, created bool, err error) {
	t, first, err := s.accept(order)
	if err != nil {
		return nil, false, err
	}
	if err = s.Store.Create(ctx, first); errors.Is(err, ErrExists) {
		t, err = s.same(ctx, order)
		return t, false, err
	}
	return t, err == nil, err
}

func (s *Tasks) same(ctx context.Context, order *Order) (*Task, error) {
	t, err := s.Get(ctx, order.ID)
	if err == nil && !t.Order.asksTheSame(order) {
		return nil, fmt.Errorf("task %s: %w", order.ID, ErrOtherOrder)
	}
	return t, err
}

// Get rebuilds a task from its journal.
func (s *Tasks) Get(ctx context.Context, id string) (*Task, error) {
	stored, err := s.Store.Read(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("task %s: %w", id, err)
	}
	return s.rebuild(id, stored)
}

// VersionsOf returns those that a task started with. It needs no key, even for a private task.
func VersionsOf(ctx context.Context, store Store, id string) ([]Version, error) {
	stored, err := store.Read(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("task %s: %w", id, err)
	}
	first := &Entry{}
	if len(stored.Entries) > 0 {
		first, err = Decode(stored.Entries[0])
	}
	if err != nil || first.Order == nil {
		return nil, fmt.Errorf("task %s: %w", id, cmp.Or(err, errors.New("its journal has no first entry")))
	}
	return first.Order.Versions, nil
}

func (s *Tasks) rebuild(id string, stored *Stored) (*Task, error) {
	t, err := s.restore(stored.Entries)
	if err != nil {
		return nil, fmt.Errorf("task %s cannot be read: %w", id, err)
	}
	t.Summary = stored.Summary
	return t, nil
}

// Decision is a person's answer to a task's question.
type Decision struct {
	Answer task.Answer
	// Question, if set, is the id of the one that the person saw.
	Question string
	Data     any // stands for a failed step's result
	By, Note string
}

// Decide records an answer. The task is then runnable, unless it has ended or has another question.
// An answer that comes after its approval has expired is refused, and the task is rejected if it has not been yet.
func (s *Tasks) Decide(ctx context.Context, id string, decision Decision) (t *Task, err error) {
	defer func() {
		if errors.Is(err, task.ErrExpired) {
			err = errors.Join(err, s.expire(ctx, id))
		}
	}()
	return s.amend(ctx, id, Act{By: decision.By, Action: string(decision.Answer), Note: decision.Note}, func(t *Task, act *Act) error {
		question := t.Question()
		if question == nil && t.expired() {
			return task.ErrExpired
		} else if question == nil {
			return fmt.Errorf("it is %s, and waits for nobody%s", t.State(), t.lastAct())
		}
		// An answer is for what was asked when it was given, however often the task changes before it is stored.
		if decision.Question = cmp.Or(decision.Question, question.ID); question.ID != decision.Question {
			return fmt.Errorf("that question has been answered, and step %s has another%s", question.Step, t.lastAct())
		}
		act.Step, act.Action = question.Step, ActionOf(decision.Answer, question.Ticket, decision.Data != nil)
		return t.Answer(decision.Answer, decision.By, decision.Data)
	})
}

// Reopen makes a task that has ended runnable again from a step, or with "" from the one that failed.
func (s *Tasks) Reopen(ctx context.Context, id, step, by, note string) (*Task, error) {
	return s.amend(ctx, id, Act{By: by, Action: string(task.Reopen), Step: step, Note: note}, func(t *Task, _ *Act) error { return t.Reopen(step) })
}

// Cancel ends a task. One that is running is asked to stop, and Await tells when it has.
// One with writes to undo is left runnable, for a worker or Resume.
func (s *Tasks) Cancel(ctx context.Context, id, by, note string) (*Task, error) {
	act := Act{At: time.Now().UTC(), By: by, Action: string(task.Cancel), Note: note}
	for {
		t, err := s.amend(ctx, id, act, func(t *Task, _ *Act) error {
			if t.State().Ended() {
				return fmt.Errorf("it is %s already", t.State())
			}
			if t.EndsAs() != "" {
				return fmt.Errorf("it will be %s once it has been undone, which cannot be cancelled", t.EndsAs())
			}
			t.Stop()
			return nil
		})
		if !errors.Is(err, ErrRunning) {
			return t, err
		}
		if err := s.Store.Interrupt(ctx, id, act); err != nil {
			return nil, err
		}
		if t, err = s.Get(ctx, id); err != nil || t.State() != task.HumanApproval || t.EndsAs() != "" {
			return t, err // else it came to rest before it heard
		}
	}
}

func (s *Tasks) amend(ctx context.Context, id string, act Act, change func(*Task, *Act) error) (*Task, error) {
	for {
		t, err := s.Get(ctx, id)
		if err != nil {
			return nil, err
		}
		act.At = time.Now().UTC()
		if err := change(t, &act); err != nil {
			return nil, Refusal{fmt.Errorf("task %s: %w", id, err)}
		}
		records, standing := t.Unsaved()
		commit, err := t.commit(Entry{Act: &act, Records: records}, standing)
		if err != nil {
			return nil, err
		}
		if err = s.Store.Amend(ctx, t.entries, commit); err == nil {
			s.stored(t)
			return t, nil
		} else if !errors.Is(err, ErrChanged) {
			return nil, fmt.Errorf("task %s: %w", id, err)
		}
	}
}
