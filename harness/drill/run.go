package drill

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
)

// tally guards the record while drills run.
type tally struct {
	mu           sync.Mutex
	done, errors int
	unwritten    error
}

// Progress may be called while Drill is going.
func (plan *Plan) Progress() runner.Progress {
	plan.tally.mu.Lock()
	defer plan.tally.mu.Unlock()
	return runner.Progress{Done: plan.tally.done, Errors: plan.tally.errors, Total: len(plan.jobs)}
}

// Drill runs the drills, and writes each as it finishes. It ends the run and closes the writer
// however it stops; an error means that something could not be stored.
func (plan *Plan) Drill(ctx context.Context, writer *record.Writer) error {
	slots := make(chan struct{}, plan.workers)
	var running sync.WaitGroup
	for _, j := range plan.jobs {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		running.Go(func() {
			defer func() { <-slots }()
			started := time.Now()
			if judged := j.run(ctx); ctx.Err() == nil { // one that was cut short shows nothing
				trial := plan.trialOf(j, judged)
				plan.store(writer, trial)
				if trial.Task = judged.trace; plan.request.Finished != nil {
					plan.request.Finished(&trial, started)
				}
			}
		})
	}
	running.Wait()
	plan.Run.End = &record.End{Ended: time.Now().UTC()}
	if len(plan.Run.Trials) < len(plan.jobs) {
		plan.Run.End.Stopped = record.Interrupted
	}
	return errors.Join(plan.tally.unwritten, writer.Close(plan.Run.End))
}

func (plan *Plan) trialOf(j job, judged outcome) record.Trial {
	drill := judged.Drill
	drill.Workflow, drill.Step, drill.Kind, drill.Replay = j.place.Workflow, j.place.Step, j.place.Kind, plan.request.replay(j)
	trial := record.Trial{Case: j.ID, Outcome: golden.Correct, Drill: &drill}
	switch severity := judged.severity(); {
	case severity == record.Inconclusive:
		trial.Outcome, trial.Error, trial.Task = golden.Error, drill.Findings[0].Detail, judged.trace
	case severity != "" && j.waived != "":
		drill.Waived = j.waived
	case severity == record.Fails:
		trial.Outcome, trial.Task = golden.Wrong, judged.trace
	}
	return trial
}

func (plan *Plan) store(writer *record.Writer, trial record.Trial) {
	t := &plan.tally
	t.mu.Lock()
	defer t.mu.Unlock()
	plan.Run.Trials = append(plan.Run.Trials, trial)
	if t.done++; trial.Outcome == golden.Error {
		t.errors++
	}
	if t.unwritten == nil {
		t.unwritten = errors.Join(writer.Add(&trial), writer.Flush())
	}
}
