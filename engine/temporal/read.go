package temporal

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/converter"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// journal is what the history of a run holds.
type journal struct {
	durable.Stored
	opening opening
	carried bool // the run has all of the journal itself
	// The run and how long it was known to be, at least.
	run    string
	events int64
}

// Read is durable.Store's. It needs no worker.
func (s *Store) Read(ctx context.Context, id string) (*durable.Stored, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	now, j, err := s.current(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(j.Entries) == 0 { // its input is still arriving
		return nil, durable.ErrUnknown
	}
	stored := durable.Stored{Summary: j.Summary, Entries: slices.Clone(j.Entries)}
	if !stored.State.Ended() {
		stored.Running, stored.Trouble = now.Summary.Running && stored.Runnable(), now.Summary.Trouble
	}
	return &stored, nil
}

func (s *Store) current(ctx context.Context, id string) (status, *journal, error) {
	now, err := s.status(ctx, id)
	if err != nil {
		return now, nil, err
	}
	if j := s.lastRead.Load(); j != nil && j.run == now.run && j.events == now.events {
		return now, j, nil
	}
	j, err := s.journal(ctx, id, now.run)
	if err == nil {
		j.events = now.events
		s.lastRead.Store(j)
	}
	return now, j, err
}

func (s *Store) journal(ctx context.Context, id, run string) (*journal, error) {
	j, decode := &journal{run: run}, converter.GetDefaultDataConverter().FromPayloads
	var arriving assembly
	for events := s.client.GetWorkflowHistory(ctx, s.workflowID(id), run, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil {
			return nil, s.explain(err)
		}
		var p piece
		if started := event.GetWorkflowExecutionStartedEventAttributes(); started != nil {
			err = decode(started.GetInput(), &j.opening)
			p = j.opening.First
		} else if input := event.GetWorkflowExecutionUpdateAcceptedEventAttributes().GetAcceptedRequest().GetInput(); input.GetName() == appendUpdate {
			err = decode(input.GetArgs(), &p)
		} else {
			continue
		}
		var whole *batch
		if err == nil {
			arriving, whole, err = arriving.with(p)
		}
		if err != nil {
			return nil, fmt.Errorf("event %d of its history: %w", event.GetEventId(), err)
		}
		if whole != nil {
			j.Summary, j.carried = whole.Summary, true
			for _, body := range whole.Entries {
				j.Entries = append(j.Entries, body)
			}
		}
	}
	if j.carried || j.opening.Previous == "" {
		return j, nil
	}
	previous, err := s.journal(ctx, id, j.opening.Previous)
	if err == nil {
		j.Stored = previous.Stored
	}
	return j, err
}

// List is durable.Store's. It needs no worker, and follows a change after a moment, as the server's lists do.
func (s *Store) List(ctx context.Context, query durable.Query) ([]durable.Summary, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	request := &workflowservice.ListWorkflowExecutionsRequest{
		PageSize: 200, Query: fmt.Sprintf("WorkflowType = '%s' AND TaskQueue = '%s'", taskWorkflow, s.config.Queue),
	}
	found, seen := []durable.Summary{}, map[string]bool{}
	for {
		page, err := s.client.ListWorkflow(ctx, request)
		if err != nil {
			return nil, s.explain(err)
		}
		// Open runs come first, and then the latest to close, so the first run of a task is its present one.
		var closedBy time.Time
		for _, info := range page.GetExecutions() {
			run, err := statusOf(info)
			if err != nil {
				return nil, err
			}
			summary := run.Summary
			selected := (len(query.States) == 0 || slices.Contains(query.States, summary.State)) &&
				(query.Workflow == "" || query.Workflow == summary.Workflow) && (!query.InDoubt || len(summary.InDoubt) > 0)
			if !seen[summary.ID] && summary.State != "" && selected {
				found = append(found, summary)
			}
			if seen[summary.ID] = true; run.closed {
				closedBy = info.GetCloseTime().AsTime()
			}
		}
		slices.SortStableFunc(found, func(a, b durable.Summary) int { return b.Created.Compare(a.Created) })
		if query.Limit > 0 && len(found) >= query.Limit {
			if found = found[:query.Limit]; !closedBy.IsZero() && closedBy.Before(found[query.Limit-1].Created) {
				return found, nil
			}
		}
		if request.NextPageToken = page.GetNextPageToken(); len(request.NextPageToken) == 0 {
			return found, nil
		}
	}
}
