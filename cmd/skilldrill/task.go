package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/reports"
)

const taskExitCodes = "Exit codes: 0 DONE, 1 FAILED, REJECTED or CANCELLED, 2 bad usage or input, 3 a person is needed or the store failed, 130 interrupted."

func taskVerb(w *world) *cobra.Command {
	return family("task", "Run tasks for real, and answer those that wait", taskStartVerb(w), taskListVerb(w), taskShowVerb(w), taskResumeVerb(w),
		taskApproveVerb(w), taskDenyVerb(w), taskCancelVerb(w), taskRetryVerb(w), taskReplayVerb(w), taskCaseVerb(w), taskPruneVerb(w))
}

// storeFlags declares the flags that say where the tasks are.
func storeFlags(flags *pflag.FlagSet, to *project.Flags) {
	configFlag(flags, to)
	taskStoreFlags(flags, to)
}

func taskStoreFlags(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringVar(&to.Tasks.Store, "store", "", "the `FILE` that holds the tasks (default .skilldrill/tasks.db)")
	flags.StringVar(&to.Tasks.Temporal.Address, "temporal", "", "keep the tasks on the Temporal server at `ADDRESS`, such as localhost:7233")
}

// taskCommand is what the task verbs share.
type taskCommand struct {
	project.Flags
	output
}

// where repeats the flags of storeFlags, for a command that is to find the same task.
func (c *taskCommand) where() (words []string) {
	for _, flag := range [][]string{{"--config", c.Config}, {"--store", c.Tasks.Store}, {"--temporal", c.Tasks.Temporal.Address}} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	return words
}

// onTask makes a verb that acts on stored tasks. It creates no store where the project has never had a task.
func (c *taskCommand) onTask(w *world, command *cobra.Command, act taskAction) *cobra.Command {
	if command.Args == nil {
		command.Args = oneTask
	}
	command.RunE = func(command *cobra.Command, _ []string) error {
		service, err := newService(w, c.Flags)
		if err != nil {
			return err
		}
		defer service.Close()
		id := command.Flags().Arg(0)
		if exists, err := service.OpenExisting(command.Context()); err != nil {
			return notMeasured(err)
		} else if !exists && id != "" {
			return fmt.Errorf("task %s: %w", id, durable.ErrUnknown)
		}
		return act(command.Context(), service, id)
	}
	if strings.HasSuffix(command.Use, " ID") {
		command.ValidArgsFunction = c.completeID(w)
	}
	command.Flags().SortFlags = false
	storeFlags(command.Flags(), &c.Flags)
	return command
}

type taskAction = func(ctx context.Context, service *tasks.Service, id string) error

// withTask reads the task first.
func withTask(act func(context.Context, *tasks.Service, *durable.Task) error) taskAction {
	return func(ctx context.Context, service *tasks.Service, id string) error {
		t, err := service.Get(ctx, id)
		if err != nil {
			return taskError(err)
		}
		return act(ctx, service, t)
	}
}

func oneTask(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("`%s` takes the id of one task; `skilldrill task list` shows them", command.CommandPath())
	}
	return nil
}

func newService(w *world, flags project.Flags) (*tasks.Service, error) {
	return tasks.New(tasks.Options{
		Flags: flags, Getenv: w.getenv, Programs: func() *executor.Programs { return announcedPrograms(w) },
		Warn: w.warning,
	})
}

// carryOn runs a task until it ends, or needs a person who is not there.
func (c *taskCommand) carryOn(ctx context.Context, p *person, service *tasks.Service, id string) error {
	service.Operator = p.name
	t, err := service.Resume(ctx, id)
	if err == nil {
		t, err = p.attend(ctx, service, t)
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(p.stderr, "task", id, "was not cancelled, as this process was not running it; `skilldrill task cancel` ends it")
	}
	if err != nil {
		return taskError(err)
	}
	return taskExit(t.State(), reports.WriteTask(p.stdout, taskview.Of(t), c.where(), c.styleFor(p.world)))
}

func (c *taskCommand) write(w *world, t *durable.Task) error {
	return taskError(reports.WriteTask(w.stdout, taskview.Of(t), c.where(), c.styleFor(w)))
}

// taskError tells the user's mistakes from trouble with the store or the machine.
func taskError(err error) error {
	_, refused := errors.AsType[durable.Refusal](err)
	if err == nil || refused || errors.Is(err, durable.ErrUnknown) || errors.Is(err, durable.ErrOtherOrder) || errors.Is(err, durable.ErrRunning) {
		return err
	}
	return notMeasured(err)
}

func taskExit(state task.StateName, trouble error) error {
	if !state.Ended() {
		return notMeasured(trouble)
	}
	return failUnless(state == task.Done, trouble)
}
