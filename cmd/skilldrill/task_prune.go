package main

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/reports"
)

func taskPruneVerb(w *world) *cobra.Command {
	var c taskCommand
	var age *time.Duration
	command := &cobra.Command{
		Use: "prune", Short: "Remove the tasks that ended long ago, with their data", Args: noArguments,
		Long: "Remove the tasks that ended long ago, with their data, and the copies of versions that no task needs.\nA removed task's id can start a task again.",
	}
	optional(command.Flags(), &age, "older-than", "how long ago a task must have ended: an `AGE` such as 30d or 12h", parseAge)
	c.formatFlag(command.Flags(), reports.Table, reports.JSON)
	return c.onTask(w, command, func(ctx context.Context, service *tasks.Service, _ string) error {
		if age == nil {
			return errors.New("say which tasks to remove, as in --older-than 30d")
		}
		removed, err := service.Prune(ctx, time.Now().Add(-*age)) // the store's times are the real clock's
		if err != nil && removed == 0 {
			return taskError(err)
		}
		return taskError(errors.Join(err, reports.WritePruned(w.stdout, removed, c.styleFor(w))))
	})
}

// parseAge takes no bare number, since a wrong guess at its unit would remove too much.
func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		age = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || age < 0 {
		return 0, errors.New("not an age, such as 30d or 12h")
	}
	return age, nil
}
