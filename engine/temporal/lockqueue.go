package temporal

import (
	"errors"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/skilldrill/skilldrill/engine"
)

// Histories hold these names.
const (
	locksWorkflow = "skilldrill.locks"
	claimUpdate   = "claim"
	dropUpdate    = "drop"
)

// updatesPerRun keeps the history short, as any worker may have to replay it.
const updatesPerRun = 200

// place is one claim's place in the queue.
type place struct {
	engine.Claim
	Task  string    `json:"task"`
	Lease rank      `json:"lease"`
	Held  bool      `json:"held,omitempty"`
	Until time.Time `json:"until,omitzero"` // when the call that holds the locks must be over
}

// lockQueue is the one workflow that has all the locks of a task queue, the oldest claim first.
// A claim waits only for older ones that share a name, so none starves and no two wait for each other.
type lockQueue struct {
	FormatVersion int     `json:"format_version"`
	Places        []place `json:"places,omitempty"`

	updates int
}

func runLocks(ctx workflow.Context, q *lockQueue) error {
	if err := checkFormat(q.FormatVersion); err != nil {
		panic(err) // which leaves the workflow to a newer worker, where an error would end it
	}
	if err := errors.Join(
		workflow.SetUpdateHandlerWithOptions(ctx, claimUpdate, q.claim, workflow.UpdateHandlerOptions{Validator: q.mayClaim}),
		workflow.SetUpdateHandlerWithOptions(ctx, dropUpdate, q.drop, workflow.UpdateHandlerOptions{Validator: q.mayDrop}),
		workflow.Await(ctx, func() bool { return q.updates >= updatesPerRun && workflow.AllHandlersFinished(ctx) }),
	); err != nil {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, locksWorkflow, q)
}

func (q *lockQueue) find(p place) int {
	return slices.IndexFunc(q.Places, func(other place) bool { return other.Task == p.Task && other.Holder == p.Holder })
}

// ahead returns the first claim that the one at an index must wait for, or nil.
func (q *lockQueue) ahead(i int) *place {
	for _, other := range q.Places[:i] {
		if slices.ContainsFunc(other.Names, func(name string) bool { return slices.Contains(q.Places[i].Names, name) }) {
			return &other
		}
	}
	return nil
}

// mayClaim refuses a claim that only asks again, so that waiting adds nothing to the history.
func (q *lockQueue) mayClaim(p place) error {
	switch i := q.find(p); {
	case i < 0:
	case p.Lease.before(q.Places[i].Lease):
		return refuse(kindLost, "a later lease has the claim")
	case p.Lease == q.Places[i].Lease && q.ahead(i) != nil:
		return refuse(kindQueued, "it is not its turn", q.ahead(i))
	}
	return nil
}

func (q *lockQueue) claim(ctx workflow.Context, p place) (*place, error) {
	q.updates++
	return q.enter(p, workflow.Now(ctx)), nil
}

// enter returns whom to wait for, or nil with the locks. A step that is taken over keeps its place.
func (q *lockQueue) enter(p place, now time.Time) *place {
	i := q.find(p)
	if i < 0 {
		i, q.Places = len(q.Places), append(q.Places, p)
	}
	mine := &q.Places[i]
	mine.Lease = p.Lease
	if ahead := q.ahead(i); ahead != nil {
		return ahead
	}
	if mine.Held = true; p.For > 0 {
		mine.Until = now.Add(p.For)
	}
	return nil
}

func (q *lockQueue) mayDrop(p place) error {
	if i := q.find(p); i < 0 || q.Places[i].Lease != p.Lease {
		return refuse(kindNoNeed, "the claim has gone, or a later lease has it")
	}
	return nil
}

func (q *lockQueue) drop(_ workflow.Context, p place) error {
	q.updates++
	q.leave(p)
	return nil
}

func (q *lockQueue) leave(p place) {
	if i := q.find(p); i >= 0 {
		q.Places = slices.Delete(q.Places, i, i+1)
	}
}
