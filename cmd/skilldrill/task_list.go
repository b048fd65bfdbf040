package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/reports"
)

func taskListVerb(w *world) *cobra.Command {
	var c taskCommand
	var query durable.Query
	command := &cobra.Command{Use: "list", Short: "List the stored tasks, the newest first", Args: noArguments}
	flags := command.Flags()
	flags.Func("state", "only tasks in this `STATE`; repeatable", func(text string) error {
		states, err := tasks.ParseStates(text)
		query.States = append(query.States, states...)
		return err
	})
	offer(flags, "state", tasks.StateNames()...)
	flags.StringVar(&query.Workflow, "workflow", "", "only tasks of the workflow or skill of this `NAME`")
	flags.BoolVar(&query.InDoubt, "in-doubt", false, "only tasks with a write that may or may not have happened")
	flags.IntVar(&query.Limit, "limit", 50, "at most `N` tasks; 0 is all")
	c.formatFlag(flags, reports.Table, reports.JSON)
	return c.onTask(w, command, func(ctx context.Context, service *tasks.Service, _ string) error {
		if query.Limit < 0 {
			return errors.New("--limit must be 0 or more")
		}
		found, more, err := service.List(ctx, query)
		if err != nil {
			return taskError(err)
		}
		return taskError(reports.WriteTasks(w.stdout, found, more, c.styleFor(w)))
	})
}

// completeID offers the newest tasks of the states that a verb can act on. A tab reaches no server.
func (c *taskCommand) completeID(w *world) cobra.CompletionFunc {
	waiting := []task.StateName{task.HumanApproval}
	states := map[string][]task.StateName{
		"approve": waiting, "deny": waiting, "resume": durable.RunnableStates(), "cancel": append(durable.RunnableStates(), waiting...),
		"retry": {task.HumanApproval, task.Failed, task.Rejected, task.Cancelled}, "case": {task.Done, task.Failed, task.Rejected},
	}
	return completer(func(command *cobra.Command) []string {
		service, err := newService(w, c.Flags)
		if err != nil || command.Flags().NArg() > 0 {
			return nil
		}
		defer service.Close()
		return service.LocalIDs(command.Context(), durable.Query{States: states[command.Name()], Limit: 200})
	})
}

func taskShowVerb(w *world) *cobra.Command {
	var c taskCommand
	var step string
	command := &cobra.Command{Use: "show ID", Short: "Show a task's question, timeline, data and versions, and who did what"}
	command.Flags().StringVar(&step, "step", "", "print only the data of this `STEP`, or of this result's id, as JSON")
	c.formatFlag(command.Flags(), reports.Table, reports.JSON)
	c.style.Verbose = true
	return c.onTask(w, command, withTask(func(_ context.Context, _ *tasks.Service, t *durable.Task) error {
		if step == "" {
			return c.write(w, t)
		}
		data, err := taskview.Of(t).DataOf(step)
		if err != nil {
			return err
		}
		return taskError(reports.WriteTaskData(w.stdout, data))
	}))
}
