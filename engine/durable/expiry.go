package durable

import (
	"context"
	"errors"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
)

const (
	expiryPoll = time.Second
	// expiryRest keeps a store with many waiting tasks from being listed all the time: a worker rests this many
	// times as long as the last look took.
	expiryRest = 50
	// expiryRetry is how long a worker leaves a task that it could not expire.
	expiryRetry = time.Minute
)

var errNotDue = errors.New("no approval has expired")

// Overdue reports whether the task still waits for an approval that has expired.
func (s Summary) Overdue() bool { return !s.Expires.IsZero() && !time.Now().Before(s.Expires) }

func (t *Task) expired() bool {
	return len(t.Acts) > 0 && t.Acts[len(t.Acts)-1].Action == string(task.Expire)
}

// expire rejects a task whose approval has expired. It is no error that another process was quicker.
func (s *Tasks) expire(ctx context.Context, id string) error {
	_, err := s.amend(ctx, id, Act{By: "skilldrill", Action: string(task.Expire)}, func(t *Task, act *Act) error {
		if act.Step = t.Summary.Step; !t.ExpireIfDue() {
			return errNotDue
		}
		return nil
	})
	if errors.Is(err, errNotDue) || errors.Is(err, ErrRunning) {
		return nil
	}
	return err
}

// watchExpiry expires approvals as their time comes, until the context ends.
func (s *Tasks) watchExpiry(ctx context.Context, report func(Summary, error)) {
	troubled := map[string]time.Time{}
	for ctx.Err() == nil {
		began := time.Now()
		waiting, _ := s.Store.List(ctx, Query{States: []task.StateName{task.HumanApproval}}) // the next look tries again
		rest := min(max(expiryPoll, expiryRest*time.Since(began)), expiryRetry)
		for _, summary := range waiting {
			if !summary.Overdue() || time.Since(troubled[summary.ID]) < expiryRetry {
				continue
			}
			if err := s.expire(ctx, summary.ID); err != nil && ctx.Err() == nil {
				troubled[summary.ID] = time.Now()
				report(summary, err)
			}
		}
		select {
		case <-time.After(rest):
		case <-ctx.Done():
		}
	}
}
