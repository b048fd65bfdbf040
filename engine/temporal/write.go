package temporal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/converter"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// Create is durable.Store's. It needs no worker.
func (s *Store) Create(ctx context.Context, first durable.Commit) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	pieces, err := checked(first.Summary, first.Body)
	if err != nil {
		return err
	}
	id := first.Summary.ID
	for after := (&journal{}); ; {
		if err := s.begin(ctx, after, pieces, first.Summary); !errors.Is(err, durable.ErrChanged) {
			return err
		}
		now, j, err := s.current(ctx, id)
		switch {
		case err != nil:
			return err
		case len(j.Entries) > 0:
			return durable.ErrExists
		case now.closed: // whoever was sending a large input died before it had all come
			after = j
		default:
			if err := s.serveWorkflows(); err != nil {
				return err
			}
			time.Sleep(longestPoll)
		}
	}
}

// checked splits a whole journal, unless its workflow would refuse it.
func checked(summary durable.Summary, bodies ...[]byte) ([]piece, error) {
	pieces, err := split(summary, bodies...)
	if err != nil {
		return nil, err
	}
	if size := pieces[0].Size; size > mostBytes && !summary.State.Ended() {
		return nil, durable.Refuse(fmt.Errorf("%w: it would take %d MiB compressed, and the limit is %d", ErrFull, size>>20, mostBytes>>20))
	}
	var check tally
	for _, p := range pieces {
		if check, err = check.with(p); err != nil {
			return nil, err
		}
	}
	return pieces, nil
}

// begin starts the run that follows a closed one, or the first. It returns ErrChanged if somebody else has.
// The run gets the whole journal, since the server will in time delete the one before.
func (s *Store) begin(ctx context.Context, after *journal, pieces []piece, summary durable.Summary) error {
	in, shown := opening{First: pieces[0], Previous: after.run}, summary
	if !after.carried {
		in.Previous = after.opening.Previous
	}
	if len(pieces) > 1 {
		shown = after.Summary
		shown.ID = summary.ID
	}
	run, err := s.start(ctx, after.run, in, shown)
	if err != nil {
		return err
	}
	if after.run != "" {
		if started, err := s.journal(ctx, summary.ID, run); err != nil {
			return err
		} else if started.opening.First.Batch != in.First.Batch {
			return durable.ErrChanged
		}
	}
	_, err = s.send(ctx, summary.ID, run, pieces[1:], 0, 0)
	return err
}

// start calls the service itself, since the SDK lets nobody choose the id of the request. All who follow
// one run make the same request, so the server starts one run for them, even if that has closed again since.
func (s *Store) start(ctx context.Context, after string, in opening, shown durable.Summary) (run string, err error) {
	in.FormatVersion, in.Takeover = formatVersion, s.config.Takeover
	input, err := converter.GetDefaultDataConverter().ToPayloads(in, newMemo(shown))
	if err != nil {
		return "", err
	}
	request, reuse := in.First.Batch, enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE
	if after != "" {
		request, reuse = after, enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE
	}
	started, err := s.client.WorkflowService().StartWorkflowExecution(ctx, &workflowservice.StartWorkflowExecutionRequest{
		Namespace: s.config.Namespace, WorkflowId: s.workflowID(shown.ID), RequestId: request, WorkflowIdReusePolicy: reuse,
		WorkflowType: &common.WorkflowType{Name: taskWorkflow}, TaskQueue: &taskqueue.TaskQueue{Name: s.config.Queue},
		WorkflowTaskTimeout: durationpb.New(s.workflowTaskTime()),
		Input:               &common.Payloads{Payloads: input.Payloads[:1]},
		Memo:                &common.Memo{Fields: map[string]*common.Payload{memoKey: input.Payloads[1]}},
	})
	if _, exists := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); exists {
		return "", durable.ErrChanged
	}
	return started.GetRunId(), s.explain(err)
}

// Amend is durable.Store's.
func (s *Store) Amend(ctx context.Context, seen int, commit durable.Commit) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	now, j, err := s.current(ctx, commit.Summary.ID)
	switch {
	case err != nil:
		return err
	case now.Summary.Running && j.Runnable():
		return durable.ErrRunning
	case len(j.Entries) != seen:
		return durable.ErrChanged
	case now.closed:
		pieces, err := checked(commit.Summary, append(slices.Clone(j.Entries), commit.Body)...)
		if err != nil {
			return err
		}
		return s.begin(ctx, j, pieces, commit.Summary)
	case !j.carried: // somebody else is reopening it, or died doing so
		time.Sleep(longestPoll)
		return errors.Join(s.serveWorkflows(), durable.ErrChanged)
	}
	pieces, err := split(commit.Summary, commit.Body)
	if err != nil {
		return err
	}
	if _, err = s.send(ctx, commit.Summary.ID, now.run, pieces, 0, seen); isGone(err) {
		return durable.ErrChanged
	}
	return err
}

// send returns the interruption that the workflow knows of, if any.
func (s *Store) send(ctx context.Context, id, run string, pieces []piece, epoch, seen int) (interrupt *durable.Act, err error) {
	for _, p := range pieces {
		p.Epoch, p.Seen = epoch, seen
		if err := s.update(ctx, s.workflowID(id), run, appendUpdate, p, &interrupt); err != nil {
			return nil, translate(err)
		}
	}
	return interrupt, nil
}

// Interrupt is durable.Store's.
func (s *Store) Interrupt(ctx context.Context, id string, act durable.Act) error {
	err := s.update(ctx, s.workflowID(id), "", interruptUpdate, act, nil)
	if isGone(err) {
		_, err = s.status(ctx, id) // one that has ended needs nothing
	}
	return translate(err)
}
