package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const longestName, longestNote = 200, 4000

// Invalid is a request that no state of the project or the task would make right.
type Invalid struct{ error }

// invalidf makes an Invalid.
func invalidf(format string, args ...any) error { return Invalid{fmt.Errorf(format, args...)} }

func (i Invalid) Unwrap() error { return i.error }

// Unfit is a submission that the project turns away, such as for an input that breaks its schema.
type Unfit struct{ error }

func (u Unfit) Unwrap() error { return u.error }

// Signature is who does something to a task, as they say, and why.
type Signature struct {
	By   string `json:"by"`
	Note string `json:"note"`
}

func (s Signature) check() error {
	switch {
	case strings.TrimSpace(s.By) == "":
		return invalidf(`"by" must say who is doing this, for the audit trail`)
	case len(s.By) > longestName:
		return invalidf(`"by" is longer than %d bytes`, longestName)
	case len(s.Note) > longestNote:
		return invalidf(`"note" is longer than %d bytes`, longestNote)
	default:
		return nil
	}
}

// Submit returns once the task is durable. An id that was submitted before starts nothing.
func (h *Host) Submit(ctx context.Context, submission tasks.Submission) (t *durable.Task, created bool, err error) {
	if h.ReadOnly {
		return nil, false, ErrReadOnly
	} else if err := (Signature{By: submission.Caller}).check(); err != nil {
		return nil, false, err
	}
	service, open, err := h.reach(ctx, false)
	if err != nil {
		return nil, false, err
	}
	submission.Stubbed = h.Stubbed
	if open && submission.ID != "" {
		// A repeat gets its task, even if the project would no longer accept it.
		if earlier, err := service.Get(ctx, submission.ID); err == nil {
			setting := earlier.Order.Setting
			setting.Environment, setting.Stubbed = service.Project.Environment, h.Stubbed
			order, err := durable.NewOrder(submission.Request, setting)
			if err != nil {
				return nil, false, err
			}
			return service.Submit(ctx, order)
		}
	}
	prepared, err := service.Prepare(ctx, submission)
	if err == nil {
		err = h.Admit(ctx, prepared)
	}
	if _, refused := errors.AsType[durable.Refusal](err); refused {
		return nil, false, Unfit{err}
	} else if err != nil {
		return nil, false, err
	}
	if _, _, err := h.reach(ctx, true); err != nil {
		return nil, false, err
	}
	return service.Accept(ctx, prepared)
}

// Answer settles a question, and only the one that the decision names.
func (h *Host) Answer(ctx context.Context, id string, decision durable.Decision) (*durable.Task, error) {
	answers := []string{string(task.Approve), string(task.Deny), string(task.Happened), string(task.Retry)}
	if given := string(decision.Answer); !slices.Contains(answers, given) {
		return nil, invalidf("unknown answer %.40q%s", given, problem.Suggest(given, answers))
	} else if decision.Question == "" {
		return nil, invalidf(`"question" must be the id of the question that is answered`)
	}
	service, err := h.toChange(ctx, id, Signature{By: decision.By, Note: decision.Note})
	if err != nil {
		return nil, err
	}
	return service.Decide(ctx, id, decision)
}

func (h *Host) toChange(ctx context.Context, id string, signed Signature) (*tasks.Service, error) {
	if h.ReadOnly {
		return nil, ErrReadOnly
	} else if err := signed.check(); err != nil {
		return nil, err
	}
	return h.serviceOf(ctx, id)
}

// Cancel ends a task, or asks whoever is running it to.
func (h *Host) Cancel(ctx context.Context, id string, signed Signature) (*durable.Task, error) {
	service, err := h.toChange(ctx, id, signed)
	if err != nil {
		return nil, err
	}
	return service.Cancel(ctx, id, signed.By, signed.Note)
}

// Retry has a task that ended go on from a step, or with "" from the one that failed. acts, unless nil, is how many
// acts the person saw: if there are more, they are looking at a failure that somebody has dealt with.
func (h *Host) Retry(ctx context.Context, id, from string, acts *int, signed Signature) (*durable.Task, error) {
	service, err := h.toChange(ctx, id, signed)
	if err != nil {
		return nil, err
	}
	h.retrying.Lock()
	defer h.retrying.Unlock()
	if t, err := service.Get(ctx, id); err != nil {
		return nil, err
	} else if acts != nil && *acts != len(t.Acts) {
		return nil, durable.Refuse(fmt.Errorf("task %s: somebody has acted on it since; look at it again", id))
	}
	return service.Reopen(ctx, id, from, signed.By, signed.Note)
}
