package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/reports"
)

// keyFlags give a stored task its model's key, which is never stored, and which goes only to the endpoint named with it.
func keyFlags(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringVar(&to.BaseURL, "base-url", "", "the `URL` that --api-key-env is for; a task keeps the one that it started with")
	flags.StringVar(&to.APIKeyEnv, "api-key-env", "", "the `NAME` of the environment variable that holds the key of that endpoint")
}

func taskResumeVerb(w *world) *cobra.Command {
	var c taskCommand
	var all bool
	command := &cobra.Command{
		Use: "resume ID", Short: "Carry on a task that nobody is running, as after a crash",
		Long: "Carry on a task that nobody is running, as after a crash. If another process has it, wait for that.\n\n" + taskExitCodes,
		Args: func(command *cobra.Command, args []string) error {
			if !all {
				return oneTask(command, args)
			} else if len(args) > 0 {
				return errors.New("--all takes no id")
			}
			return nil
		},
	}
	command.Flags().BoolVar(&all, "all", false, "every task that has work to do and that nobody is running, the oldest first")
	c.formatFlag(command.Flags(), reports.Table, reports.JSON)
	keyFlags(command.Flags(), &c.Flags)
	return c.onTask(w, command, func(ctx context.Context, service *tasks.Service, id string) error {
		if all {
			service.Operator = w.person()
			found, worst, err := service.ResumeAll(ctx)
			if worst == "" {
				return taskError(err)
			}
			return taskExit(worst, errors.Join(err, reports.WriteTasks(w.stdout, found, false, c.styleFor(w))))
		}
		return c.carryOn(ctx, &person{world: w, name: w.person()}, service, id)
	})
}
