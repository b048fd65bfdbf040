package temporal

import (
	"cmp"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// Histories hold these names.
const (
	taskWorkflow    = "skilldrill.task"
	runActivity     = "skilldrill.run"
	takeUpdate      = "take"
	appendUpdate    = "append"
	interruptUpdate = "interrupt"
	interruptQuery  = "interruption"
	memoKey         = "skilldrill"
)

const (
	forever      = 10 * 365 * 24 * time.Hour
	longestPause = 10 * time.Minute
	// carryTime is how long a new run waits for the rest of its first batch.
	carryTime = time.Minute
	// quickRetries is how many runs in a row may end without trouble or progress before the next must wait.
	quickRetries = 5
)

// opening is the input of a task's workflow.
type opening struct {
	FormatVersion int           `json:"format_version"`
	Takeover      time.Duration `json:"takeover"`
	First         piece         `json:"first"`
	// Previous is the run that has the journal until all of this one's first batch has come.
	Previous string `json:"previous,omitempty"`
}

// taskRun is the workflow of one task. Running tasks replay it, so a change to the commands that it
// gives, or to their order, needs workflow.GetVersion.
type taskRun struct {
	tally
	takeover time.Duration

	epoch     int  // only the activity of this epoch may write
	holder    rank // zero unless that activity has taken the task
	updates   int
	interrupt *durable.Act
	trouble   string
	full      bool
	published memo
}

func runTask(ctx workflow.Context, in opening) error {
	if err := checkFormat(in.FormatVersion); err != nil {
		panic(err) // which leaves the workflow to a newer worker, where an error would end it
	}
	first, err := tally{}.with(in.First)
	if err != nil {
		return refuse(kindInvalid, err.Error())
	}
	r := &taskRun{tally: first, takeover: in.Takeover}
	if err := r.listen(ctx); err != nil {
		return err
	}
	if r.entries == 0 {
		if carried, err := workflow.AwaitWithTimeout(ctx, carryTime, func() bool { return r.entries > 0 }); !carried {
			return err
		}
	}
	for fruitless := 0; ; {
		r.publish(ctx)
		if err := workflow.Await(ctx, func() bool { return r.state.Name.Ended() || r.runnable() && !r.full }); err != nil {
			return err
		}
		if r.state.Name.Ended() {
			return workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) })
		}
		before := r.entries
		if err := r.offer(ctx); err != nil {
			return err
		}
		if fruitless++; r.entries > before {
			fruitless = 0
		}
		if err := r.pause(ctx, fruitless); err != nil {
			return err
		}
	}
}

// offer gives the task to one worker, until it comes to rest or that worker stops or falls silent.
func (r *taskRun) offer(ctx workflow.Context) error {
	if r.updates >= mostUpdates || workflow.GetInfo(ctx).GetCurrentHistoryLength() >= mostEvents {
		r.full, r.trouble = true, errFull().Error()
		return nil
	}
	r.epoch++
	epoch := r.epoch
	running, askToStop := workflow.WithCancel(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: forever, HeartbeatTimeout: r.takeover, WaitForCancellation: true,
		RetryPolicy: &sdk.RetryPolicy{MaximumAttempts: 1},
	}))
	run := workflow.ExecuteActivity(running, runActivity, epoch)
	over := func() bool { return run.IsReady() || r.epoch != epoch }
	if err := workflow.Await(ctx, func() bool { return over() || r.interrupt != nil && r.held() }); err != nil {
		return err
	}
	if !over() {
		askToStop() // the worker hears of it with its next heartbeat
	}
	if err := workflow.Await(ctx, over); err != nil || r.epoch != epoch {
		return err
	}
	r.fence()
	err := run.Get(ctx, nil)
	full := refusalOf(err, kindFull)
	if refusal := cmp.Or(full, refusalOf(err, kindTrouble)); refusal != nil {
		r.full, r.trouble = full != nil, refusal.Message()
	}
	return nil
}

// pause keeps a task that cannot run from filling its history.
func (r *taskRun) pause(ctx workflow.Context, fruitless int) error {
	if r.full || !r.runnable() || r.trouble == "" && fruitless <= quickRetries {
		return nil
	}
	r.publish(ctx)
	entries, interrupt := r.entries, r.interrupt
	_, err := workflow.AwaitWithTimeout(ctx, min(time.Second<<min(fruitless, 16)/2, longestPause), func() bool {
		return r.entries != entries || r.interrupt != interrupt
	})
	return err
}

func (r *taskRun) held() bool { return r.holder != rank{} }

// fence ends the present lease, and voids an activity that has yet to take the task.
func (r *taskRun) fence() { r.epoch, r.holder = r.epoch+1, rank{} }

// publish rewrites the memo when a list, or a task that waits for a lock, would see a change.
func (r *taskRun) publish(ctx workflow.Context) {
	now := newMemo(r.summary)
	now.Summary.Trouble, now.Holder, now.RestedAt, now.Full = r.trouble, r.holder, r.restedAt, r.full
	if r.entries == 0 || now.showsTheSame(r.published) {
		return
	}
	r.published = now
	if err := workflow.UpsertMemo(ctx, map[string]any{memoKey: now}); err != nil {
		panic(err) // plain data
	}
}
