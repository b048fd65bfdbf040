package durable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
)

const (
	longestPoll = 250 * time.Millisecond
	// workerStartTime is how long Resume waits before it asks whether any worker will come.
	workerStartTime = 3 * time.Second
)

// Resume returns a task once it has ended or waits for a person. On a Local store the caller runs it,
// unless another process is; ending the context then cancels the task. Otherwise it only ends the wait.
func (s *Tasks) Resume(ctx context.Context, id string) (*Task, error) {
	began := time.Now()
	return s.await(ctx, id, func() (*Task, error) {
		if remote, isRemote := s.Store.(Remote); isRemote && time.Since(began) > workerStartTime {
			return nil, remote.Stalled(ctx, id)
		}
		local, isLocal := s.Store.(Local)
		if !isLocal {
			return nil, nil
		}
		lease, err := local.Take(ctx, id)
		if errors.Is(err, ErrRunning) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		t, err := s.restore(lease.Entries())
		if err == nil {
			err = s.run(ctx, t, lease, nil)
		}
		lease.Release(err)
		return t, err
	})
}

// Await returns a task once it has ended or waits for a person, and runs nothing.
func (s *Tasks) Await(ctx context.Context, id string) (*Task, error) {
	return s.await(ctx, id, func() (*Task, error) { return nil, nil })
}

// await polls a task's summary, and rebuilds the task only to return it. unattended is called
// while nobody runs the task, and returns the task if it has run it.
func (s *Tasks) await(ctx context.Context, id string, unattended func() (*Task, error)) (*Task, error) {
	lasting := context.WithoutCancel(ctx)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPoll) {
		stored, err := s.Store.Read(lasting, id)
		switch {
		case err != nil:
			return nil, fmt.Errorf("task %s: %w", id, err)
		case stored.Overdue():
			if err := s.expire(lasting, id); err != nil {
				return nil, err
			}
		case !stored.Runnable():
			return s.rebuild(id, stored)
		case ctx.Err() != nil:
			t, err := s.rebuild(id, stored)
			return t, cmp.Or(err, ctx.Err())
		case !stored.Running:
			ran, err := unattended()
			if err != nil {
				t, unreadable := s.rebuild(id, stored)
				return t, cmp.Or(unreadable, fmt.Errorf("task %s: %w", id, err))
			}
			if ran != nil && ran.Summary.ID != "" && !ran.Summary.Runnable() {
				return ran, nil
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// Work runs the store's tasks, at most limit at once, until the context ends. It then lets the calls
// under way finish, and leaves their tasks for the next worker. report hears how each run ended.
func (s *Tasks) Work(ctx context.Context, limit int, report func(Summary, error)) error {
	ctx, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	watching.Go(func() { s.watchExpiry(ctx, report) })
	return s.Store.Work(ctx, limit, func(lease Lease) error {
		if unreadable, is := lease.(Unreadable); is {
			report(Summary{ID: unreadable.ID}, unreadable.Err)
			return unreadable.Err
		}
		t, err := s.restore(lease.Entries())
		if err != nil {
			report(Summary{}, err)
			return err
		}
		err = s.run(context.WithoutCancel(ctx), t, lease, ctx.Done())
		t.Summary.ID = t.Order.ID
		report(t.Summary, err)
		return err
	})
}

// journal is a lease as the engine sees it.
type journal struct {
	Lease
	task    *Task
	pausing <-chan struct{}
}

func (j journal) Pausing() <-chan struct{} { return j.pausing }

func (j journal) Append(ctx context.Context, records []engine.Record, standing engine.Standing) error {
	return j.write(ctx, Entry{Records: records}, standing)
}

func (j journal) write(ctx context.Context, entry Entry, standing engine.Standing) error {
	stored := j.task.Summary
	commit, err := j.task.commit(entry, standing)
	if err == nil {
		err = j.Lease.Append(ctx, commit)
	}
	if err == nil {
		return nil
	}
	// Nobody may be told of a state that the store has not taken.
	if j.task.Summary = stored; entry.Act != nil {
		j.task.Acts = j.task.Acts[:len(j.task.Acts)-1]
	}
	if !errors.Is(err, ErrInterrupted) {
		return err
	}
	act := <-j.Interrupted()
	j.task.Stop()
	records, standing := j.task.Unsaved()
	return j.write(ctx, Entry{Act: &act, Records: append(entry.Records, records...)}, standing)
}

func (s *Tasks) run(ctx context.Context, t *Task, lease Lease, pausing <-chan struct{}) error {
	if !(Summary{State: t.State()}).Runnable() {
		return nil
	}
	j, lasting := journal{Lease: lease, task: t, pausing: pausing}, context.WithoutCancel(ctx)
	var act *Act
	var halted error
	select {
	case asked := <-lease.Interrupted(): // it needs no engine, so even a task that cannot run can be cancelled
		act = &asked
		t.Stop()
	default:
	}
	if !t.State().Ended() && t.State() != task.HumanApproval {
		e, err := s.Engine(ctx, t.Order.Setting)
		if err != nil {
			return err
		}
		running, heard := interruptible(ctx, lease)
		halted = e.Continue(running, t.Task, j)
		act = cmp.Or(heard(), act)
	}
	if halted != nil && !errors.Is(halted, engine.ErrPaused) {
		return halted
	}
	if act != nil && t.State() == task.HumanApproval { // it came to rest before it heard
		t.Stop()
	}
	if cmp.Or(t.EndsAs(), t.State()) != task.Cancelled || t.hasCancelAct() {
		act = nil
	} else if act == nil {
		act = &Act{At: time.Now().UTC(), By: cmp.Or(s.Operator, t.Order.Caller), Action: string(task.Cancel), Note: "interrupted"}
	}
	records, standing := t.Unsaved()
	if len(records) == 0 {
		return halted
	}
	err := j.write(lasting, Entry{Act: act, Records: records}, standing)
	if err == nil {
		s.stored(t)
	}
	return errors.Join(err, halted)
}

// hasCancelAct reports whether the journal says who cancelled the task. Undoing it may take several runs.
func (t *Task) hasCancelAct() bool {
	for _, act := range slices.Backward(t.Acts) {
		if act.Action == string(task.Cancel) || act.Action == string(task.Reopen) {
			return act.Action == string(task.Cancel)
		}
	}
	return false
}

// interruptible returns a context that an Interrupt ends, and a function that stops listening and gives the act, if one came.
func interruptible(ctx context.Context, lease Lease) (context.Context, func() *Act) {
	ctx, cancel := context.WithCancel(ctx)
	heard := make(chan *Act, 1)
	go func() {
		select {
		case act := <-lease.Interrupted():
			cancel()
			heard <- &act
		case <-ctx.Done():
			heard <- nil
		}
	}()
	return ctx, func() *Act {
		cancel()
		return <-heard
	}
}
