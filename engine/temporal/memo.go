package temporal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/converter"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// mostCallsListed keeps a memo small, since the server stores one with each row of a list.
const mostCallsListed = 250

// rank names a lease. Those of one task only rise, even from one run of its workflow to the next.
type rank struct {
	Entries int `json:"entries"` // when the task was taken
	Epoch   int `json:"epoch"`
}

func (r rank) before(other rank) bool {
	return cmp.Or(cmp.Compare(r.Entries, other.Entries), cmp.Compare(r.Epoch, other.Epoch)) < 0
}

// memo is what the server can say of a task without a worker, and without its history.
type memo struct {
	FormatVersion int             `json:"format_version"`
	Summary       durable.Summary `json:"summary"`
	Holder        rank            `json:"holder,omitzero"`
	RestedAt      int             `json:"rested_at,omitempty"`
	Full          bool            `json:"full,omitempty"`
}

func newMemo(summary durable.Summary) memo {
	summary.Calls = summary.Calls[max(len(summary.Calls)-mostCallsListed, 0):]
	return memo{FormatVersion: formatVersion, Summary: summary}
}

func (m memo) showsTheSame(other memo) bool {
	return m.Summary.State == other.Summary.State && m.Summary.Workflow == other.Summary.Workflow &&
		m.Summary.Trouble == other.Summary.Trouble && m.Holder == other.Holder && m.RestedAt == other.RestedAt && m.Full == other.Full
}

// status is the latest run of a task's workflow.
type status struct {
	memo
	run    string
	events int64
	closed bool
}

func statusOf(info *workflowpb.WorkflowExecutionInfo) (status, error) {
	found := status{run: info.GetExecution().GetRunId(), events: info.GetHistoryLength(), closed: info.GetStatus() != enums.WORKFLOW_EXECUTION_STATUS_RUNNING}
	err := converter.GetDefaultDataConverter().FromPayload(info.GetMemo().GetFields()[memoKey], &found.memo)
	if err = cmp.Or(checkFormat(found.FormatVersion), err); err != nil {
		return found, fmt.Errorf("workflow %s: %w", info.GetExecution().GetWorkflowId(), err)
	}
	if found.closed && !found.Summary.State.Ended() {
		found.Holder, found.Summary.Trouble = rank{}, "its workflow was stopped from outside ("+strings.ToLower(info.GetStatus().String())+"); cancel the task, and retry it if need be"
	}
	found.Summary.Running = found.Holder != rank{}
	return found, nil
}

func (s *Store) status(ctx context.Context, id string) (status, error) {
	described, err := s.client.DescribeWorkflowExecution(ctx, s.workflowID(id), "")
	if isGone(err) {
		return status{}, durable.ErrUnknown
	} else if err != nil {
		return status{}, s.explain(err)
	}
	found, err := statusOf(described.GetWorkflowExecutionInfo())
	// When the last worker has died, the server knows it and the memo does not.
	if !slices.ContainsFunc(described.GetPendingActivities(), func(run *workflowpb.PendingActivityInfo) bool { return run.GetLastStartedTime() != nil }) {
		found.Holder, found.Summary.Running = rank{}, false
	}
	return found, err
}
