package temporal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
)

// Work is durable.Store's.
func (s *Store) Work(ctx context.Context, limit int, run func(durable.Lease) error) error {
	if err := s.serveWorkflows(); err != nil {
		return err
	}
	fatal := make(chan error, 1)
	w := worker.New(s.client, s.config.Queue, worker.Options{
		DisableWorkflowWorker: true, MaxConcurrentActivityExecutionSize: limit, WorkerStopTimeout: forever,
		MaxConcurrentActivityTaskPollers: 1, // each open poll of a frozen worker holds up a task for the takeover time
		OnFatalError:                     func(err error) { fatal <- err },
	})
	w.RegisterActivityWithOptions(func(running context.Context, epoch int) error {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // the task is offered again, to a worker that is not stopping
		}
		return conclude(s.runOne(running, epoch, run))
	}, activity.RegisterOptions{Name: runActivity})
	if err := w.Start(); err != nil {
		return s.explain(err)
	}
	select {
	case <-ctx.Done():
		w.Stop()
		return nil
	case err := <-fatal: // the SDK stops the worker
		return s.explain(err)
	}
}

// conclude tells the workflow how a run ended.
func conclude(err error) error {
	switch {
	case errors.Is(err, ErrFull):
		return refuse(kindFull, errFull().Error())
	case err == nil, errors.Is(err, engine.ErrPaused), errors.Is(err, ErrLost):
		return nil
	default:
		return refuse(kindTrouble, fmt.Sprintf("%.2000s", err))
	}
}

func (s *Store) runOne(running context.Context, epoch int, run func(durable.Lease) error) error {
	info := activity.GetInfo(running)
	l := &lease{
		store: s, id: strings.TrimPrefix(info.WorkflowExecution.ID, s.workflowID("")), run: info.WorkflowExecution.RunID,
		interrupted: make(chan durable.Act, 1),
	}
	l.alive, l.lose = context.WithCancelCause(context.WithoutCancel(running))
	defer l.lose(ErrLost)
	go l.beat(info.TaskToken, min(info.HeartbeatTimeout/5, time.Second))
	if err := l.take(epoch); errors.Is(err, ErrLost) {
		return err
	} else if err != nil {
		return run(durable.Unreadable{ID: l.id, Err: err})
	}
	return run(l)
}

// Stalled is durable.Remote's.
func (s *Store) Stalled(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	now, err := s.status(ctx, id)
	switch {
	case err != nil || now.Summary.Running || !now.Summary.Runnable():
		return err
	case now.Full:
		return errFull()
	case now.Summary.Trouble != "":
		return errors.New(now.Summary.Trouble)
	}
	pollers, err := s.pollers(ctx)
	// A poll lasts a minute. A worker with no room for a task does not poll, and so looks the same as none.
	if err != nil || slices.ContainsFunc(pollers, func(p *taskqueue.PollerInfo) bool { return time.Since(p.GetLastAccessTime().AsTime()) < callTime }) {
		return err
	}
	return fmt.Errorf("%w %s at %s; the task is stored, and runs once `skilldrill worker` has room for it", ErrNoWorker, s.config.Queue, s.config.Address)
}

func (s *Store) pollers(ctx context.Context) ([]*taskqueue.PollerInfo, error) {
	queue, err := s.client.DescribeTaskQueue(ctx, s.config.Queue, enums.TASK_QUEUE_TYPE_ACTIVITY)
	return queue.GetPollers(), s.explain(err)
}
