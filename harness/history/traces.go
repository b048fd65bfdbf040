package history

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/harness/record"
)

// Traces are the tasks in the newest stored runs. Those under injected faults are kept apart from
// the others, since they fail on purpose.
type Traces struct {
	Archive *Archive
	Faulted bool
	Runs    int
}

// Tasks lists them, newest first. Damaged records are passed over.
func (t Traces) Tasks(context.Context) (tasks []Task, err error) {
	refs, err := t.Archive.List()
	refs = slices.DeleteFunc(refs, func(ref Ref) bool { return ref.Faulted != t.Faulted })
	for _, digest := range t.Archive.Digests(refs[:min(len(refs), t.Runs)]) {
		tasks = append(tasks, digest.tasks...)
	}
	return tasks, err
}

// Trace finds a task by the id that Tasks gave it. Its error may be fs.ErrNotExist.
func (t Traces) Trace(_ context.Context, id string) (*engine.Trace, error) {
	place, runID, _ := strings.Cut(id, "@")
	ref, err := t.Archive.Find(runID)
	if err != nil {
		return nil, err
	}
	run, err := record.Read(ref.Path)
	if err != nil {
		return nil, err
	}
	if i, err := strconv.Atoi(place); err == nil && i >= 0 && i < len(run.Trials) && run.Trials[i].Task != nil {
		return run.Trials[i].Task, nil
	}
	return nil, fmt.Errorf("task %q: %w", id, fs.ErrNotExist)
}

// tasksOf names a task by its place in the record, since a trace's own id repeats from run to run.
func tasksOf(ref Ref, run *record.Run) (tasks []Task) {
	for i, trial := range slices.Backward(run.Trials) {
		if trial.Task != nil && trial.Purpose != record.ForBlame {
			task := TaskOf(trial.Task)
			task.ID, task.Origin = strconv.Itoa(i)+"@"+ref.ID, trial.Case
			tasks = append(tasks, task)
		}
	}
	return tasks
}
