package history

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/harness/record"
)

// Tasks lists the tasks in the newest runs, newest first. Damaged records are passed over.
// Those under injected faults are kept apart from the others, since they fail on purpose.
func (a *Archive) Tasks(faulted bool, newest int) (tasks []Task, err error) {
	refs, err := a.List()
	refs = slices.DeleteFunc(refs, func(ref Ref) bool { return ref.Faulted != faulted })
	for _, digest := range a.Digests(refs[:min(len(refs), newest)]) {
		tasks = append(tasks, digest.tasks...)
	}
	return tasks, err
}

// Trace finds a task by the id that Tasks gave it. Its error may be fs.ErrNotExist.
func (a *Archive) Trace(id string) (*engine.Trace, error) {
	place, runID, _ := strings.Cut(id, "@")
	ref, err := a.Find(runID)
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
