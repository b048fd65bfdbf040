package harness

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Resume takes over the answered trials of the newest run in the plan's store that has the same inputs.
func (plan *Plan) Resume() error {
	ids, err := plan.Store.IDs()
	if err != nil {
		return err
	}
	var refusal error
	for _, id := range ids {
		header, err := record.ReadHeader(plan.Store.Path(id))
		if err != nil {
			return err
		}
		if header.Selection.Shard != plan.Run.Selection.Shard {
			continue
		}
		difference := header.Inputs.Difference(plan.Run.Inputs)
		if difference != "" && refusal == nil {
			refusal = fmt.Errorf("--resume: the %s have changed since run %s; undo that, or run afresh without --resume", difference, id)
		}
		if difference != "" {
			continue
		}
		earlier, err := record.Read(plan.Store.Path(id))
		if err != nil {
			return err
		}
		// Old answers say nothing of the model as it is now, so a finished run is taken up only to settle a failure or an error.
		finished := earlier.Unfinished() == ""
		experiment := plan.Options.Experiment != nil // it has no verdict, so only its errors are left to settle
		passed := finished && !experiment && isSettled(earlier)
		// Blame trials depend on the baseline, which may be another one now.
		stale := !slices.Equal(skillHashes(earlier.Baseline), skillHashes(plan.Run.Baseline))
		kept := slices.DeleteFunc(earlier.Trials, func(t record.Trial) bool {
			return t.Outcome == golden.Error || stale && t.Purpose == record.ForBlame
		})
		if refusal != nil && finished && len(kept) == len(earlier.Trials) {
			break // an older run with nothing left to do is not the one meant
		}
		if finished && (passed || experiment && len(kept) == len(earlier.Trials) || !experiment && plan.wouldPass(kept)) {
			plan.Warnings.Addf(problem.Position{}, "--resume: run %s is finished, so this one starts afresh", id)
			return nil
		}
		plan.Run.Started, plan.Run.Trials, plan.Run.Resumed, plan.resumedID = earlier.Started, kept, len(kept), id
		return nil
	}
	if refusal == nil {
		plan.Warnings.Addf(problem.Position{}, "--resume: there is no earlier run, so this one starts afresh")
	}
	return refusal
}

func skillHashes(baseline *record.Baseline) []string {
	var hashes []string
	for i := 0; baseline != nil && i < len(baseline.Skills); i++ {
		hashes = append(hashes, baseline.Skills[i].Hash(), fmt.Sprint(baseline.Skills[i].Hosts))
	}
	return hashes
}

// isSettled reports whether a run passed or, being a shard, has every answer.
func isSettled(run *record.Run) bool {
	verdict := Assess(run).Verdict
	unanswered := func(trial record.Trial) bool { return !trial.Answered() }
	return verdict.Status == gate.Pass || verdict.AwaitsMerge && !slices.ContainsFunc(run.Trials, unanswered)
}

// wouldPass reports whether the planned run would pass on earlier trials alone, as it may under other thresholds.
func (plan *Plan) wouldPass(trials []record.Trial) bool {
	run := *plan.Run
	run.Trials, run.End = trials, &record.End{}
	return Assess(&run).Verdict.Status == gate.Pass
}
