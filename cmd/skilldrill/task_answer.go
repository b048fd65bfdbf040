package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/reports"
)

// taskAct is a verb that goes into a task's audit trail.
type taskAct struct {
	taskCommand
	decision durable.Decision
	detach   bool
}

func (a *taskAct) actFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.decision.By, "by", "", "the `NAME` to record as having done it (default: your user name)")
	flags.StringVar(&a.decision.Note, "note", "", "a `TEXT` to record with it")
	a.formatFlag(flags, reports.Table, reports.JSON)
}

func (a *taskAct) questionFlag(flags *pflag.FlagSet) {
	flags.StringVar(&a.decision.Question, "question", "", "answer only if the task still asks the question of this `ID`")
}

func (a *taskAct) goOnFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&a.detach, "detach", false, "only record it, and leave the task for a worker")
	keyFlags(flags, &a.Flags)
}

func (a *taskAct) by(w *world) string { return cmp.Or(a.decision.By, w.person()) }

func (a *taskAct) decide(ctx context.Context, w *world, service *tasks.Service, id string, answer task.Answer) (*durable.Task, error) {
	a.decision.Answer, a.decision.By = answer, a.by(w)
	t, err := service.Decide(ctx, id, a.decision)
	if errors.Is(err, task.ErrExpired) {
		if late, _ := service.Get(ctx, id); late != nil && late.Summary.Runnable() {
			err = fmt.Errorf("%w; `skilldrill task resume` or a worker will undo the task's writes", err)
		}
	}
	return t, err
}

// writeEnding shows a task that was denied or cancelled. That is not done while one of its undos needs a person.
func (a *taskAct) writeEnding(w *world, t *durable.Task) error {
	if err := a.write(w, t); err != nil || t.State().Ended() {
		return err
	}
	return notMeasured(nil)
}

func (a *taskAct) goOn(ctx context.Context, w *world, service *tasks.Service, t *durable.Task) error {
	if a.detach {
		return a.write(w, t)
	}
	return a.carryOn(ctx, &person{world: w, name: a.by(w)}, service, t.Order.ID)
}

func taskApproveVerb(w *world) *cobra.Command {
	var a taskAct
	var happened, again bool
	command := &cobra.Command{Use: "approve ID", Short: "Answer a task that waits, and carry it on", Long: "Answer a task that waits, and carry it on.\n\n" + taskExitCodes}
	flags := command.Flags()
	flags.BoolVar(&happened, "happened", false, "of a write in doubt: it did happen, so go on without sending it")
	flags.BoolVar(&again, "send-again", false, "of a write in doubt or a step that failed: send it again")
	flags.Func("data", "the `JSON` that stands for the result of a step that failed or is in doubt", func(text string) (err error) {
		a.decision.Data, err = jsonvalue.Decode([]byte(text))
		return err
	})
	a.questionFlag(flags)
	a.actFlags(flags)
	a.goOnFlags(flags)
	command.MarkFlagsMutuallyExclusive("happened", "send-again")
	command.MarkFlagsMutuallyExclusive("data", "send-again")
	return a.onTask(w, command, withTask(func(ctx context.Context, service *tasks.Service, t *durable.Task) (err error) {
		answer := task.Approve
		switch id, question := t.Order.ID, t.Question(); {
		case happened:
			answer = task.Happened
		case again:
			answer = task.Retry
		case question != nil && question.Reason == task.Doubt && !slices.Contains(question.Answers, task.Retry):
			return fmt.Errorf("task %s: step %s is in doubt; give --happened to undo it, or deny to leave it",
				id, question.Step)
		case question != nil && question.Reason == task.Doubt:
			return fmt.Errorf("task %s: the write of step %s may have happened; check its backend, then give --happened or --send-again", id, question.Step)
		}
		if t, err = a.decide(ctx, w, service, t.Order.ID, answer); err != nil {
			return taskError(err)
		}
		return a.goOn(ctx, w, service, t)
	}))
}

func taskDenyVerb(w *world) *cobra.Command {
	var a taskAct
	command := &cobra.Command{Use: "deny ID", Short: "Refuse a task that waits, which ends it as REJECTED"}
	a.questionFlag(command.Flags())
	a.actFlags(command.Flags())
	return a.onTask(w, command, func(ctx context.Context, service *tasks.Service, id string) error {
		t, err := a.decide(ctx, w, service, id, task.Deny)
		if err == nil && t.Summary.Runnable() { // it has writes to undo
			t, err = service.Resume(ctx, id)
		}
		if err != nil {
			return taskError(err)
		}
		return a.writeEnding(w, t)
	})
}

func taskCancelVerb(w *world) *cobra.Command {
	var a taskAct
	command := &cobra.Command{Use: "cancel ID", Short: "End a task as CANCELLED, wherever it is running"}
	a.actFlags(command.Flags())
	return a.onTask(w, command, func(ctx context.Context, service *tasks.Service, id string) error {
		t, err := service.Cancel(ctx, id, a.by(w), a.decision.Note)
		if err == nil && !t.State().Ended() {
			t, err = service.Resume(ctx, id) // if its process dies before it hears, this one does the cancelling
		}
		if err != nil {
			return taskError(err)
		} else if cmp.Or(t.EndsAs(), t.State()) != task.Cancelled {
			return fmt.Errorf("task %s: it was %s before it could be cancelled", id, t.State())
		}
		return a.writeEnding(w, t)
	})
}

func taskRetryVerb(w *world) *cobra.Command {
	var a taskAct
	var from string
	command := &cobra.Command{Use: "retry ID", Short: "Go on from the step that failed, reusing earlier results", Long: `Go on from the step that failed, reusing earlier results. A later write that may have landed is asked about first.
On a task that waits at a failed step or a write in doubt, this is ` + "`approve --send-again`.\n\n" + taskExitCodes}
	flags := command.Flags()
	flags.StringVar(&from, "from", "", "go on from this `STEP`, even if it succeeded")
	a.questionFlag(flags)
	a.actFlags(flags)
	a.goOnFlags(flags)
	command.MarkFlagsMutuallyExclusive("from", "question")
	return a.onTask(w, command, withTask(func(ctx context.Context, service *tasks.Service, t *durable.Task) (err error) {
		switch id, question := t.Order.ID, t.Question(); {
		case question != nil && from != "" && from != question.Step:
			return errors.New("task " + id + " waits at step " + question.Step + "; answer or cancel it before going on from another")
		case question != nil:
			a.decision.Question = cmp.Or(a.decision.Question, question.ID)
			if t, err = a.decide(ctx, w, service, id, task.Retry); err == nil && question.Reason == task.Doubt {
				fmt.Fprintf(w.stderr, "step %s was in doubt, and is sent again\n", reports.Plain(question.Step))
			}
		case a.decision.Question != "":
			return fmt.Errorf("task %s: it is %s, and waits for nobody", id, t.State())
		default:
			t, err = service.Reopen(ctx, id, from, a.by(w), a.decision.Note)
		}
		if err != nil {
			return taskError(err)
		}
		return a.goOn(ctx, w, service, t)
	}))
}
