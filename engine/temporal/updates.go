package temporal

import (
	"errors"

	"go.temporal.io/sdk/workflow"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
)

// grant answers a worker that takes a task.
type grant struct {
	Rank      rank         `json:"rank"`
	Interrupt *durable.Act `json:"interrupt,omitempty"`
}

// listen sets the handlers. Every refusal is a validator's, so an update that is in the history took effect,
// and no handler blocks, so nothing changes between the two.
func (r *taskRun) listen(ctx workflow.Context) error {
	return errors.Join(
		workflow.SetUpdateHandlerWithOptions(ctx, takeUpdate, r.take, workflow.UpdateHandlerOptions{Validator: r.mayTake}),
		workflow.SetUpdateHandlerWithOptions(ctx, appendUpdate, r.append, workflow.UpdateHandlerOptions{Validator: r.mayAppend}),
		workflow.SetUpdateHandlerWithOptions(ctx, interruptUpdate, r.noteInterrupt, workflow.UpdateHandlerOptions{Validator: r.mayInterrupt}),
		workflow.SetQueryHandler(ctx, interruptQuery, func() (*durable.Act, error) { return r.interrupt, nil }),
	)
}

func (r *taskRun) mayTake(epoch int) error {
	if epoch != r.epoch || r.held() {
		return refuse(kindLost, "the offer has lapsed")
	}
	return nil
}

func (r *taskRun) take(ctx workflow.Context, epoch int) (grant, error) {
	r.updates++
	r.holder = rank{Entries: r.entries, Epoch: epoch}
	r.publish(ctx)
	return grant{Rank: r.holder, Interrupt: r.interrupt}, nil
}

func (r *taskRun) mayAppend(p piece) error {
	switch {
	case p.Epoch != 0 && p.Epoch != r.holder.Epoch:
		return refuse(kindLost, "the lease has ended")
	case p.Epoch == 0 && r.held():
		return refuse(kindRunning, "a worker has the task")
	case p.Seen != r.entries || r.state.Name.Ended() || !r.arriving.takes(p):
		return refuse(kindChanged, "the journal has moved on")
	}
	next, err := r.with(p)
	if err != nil {
		return refuse(kindInvalid, "the task's workflow refuses "+err.Error())
	}
	if p.Epoch != 0 && r.interrupt != nil && next.state.Name == task.HumanApproval && next.state.EndsAs() == "" {
		return refuse(kindStop, "the task has been asked to stop")
	}
	bytes, updates := mostBytes, mostUpdates
	if next.state.Name.Ended() {
		bytes, updates = bytes+spareBytes, updates+spareUpdates
	}
	if p.Index == 0 && r.entries > 0 && (r.bytes+p.Size > bytes || r.updates+p.Count > updates) {
		return refuse(kindFull, "the history is full")
	}
	return nil
}

func (r *taskRun) append(ctx workflow.Context, p piece) (*durable.Act, error) {
	next, err := r.with(p)
	if err != nil {
		panic(err) // this build's reducer refuses what another's took: stand still, and lose nothing
	}
	r.updates++
	grew := next.entries > r.entries
	if r.tally = next; !grew {
		return r.interrupt, nil
	}
	if r.trouble = ""; !r.runnable() {
		r.fence()
	}
	r.publish(ctx)
	return r.interrupt, nil
}

func (r *taskRun) mayInterrupt(durable.Act) error {
	if r.interrupt != nil || r.state.Name.Ended() {
		return refuse(kindNoNeed, "it is being cancelled, or has ended")
	}
	return nil
}

func (r *taskRun) noteInterrupt(_ workflow.Context, act durable.Act) error {
	r.updates++
	r.interrupt = &act
	return nil
}
