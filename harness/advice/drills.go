package advice

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// ofDrills finds one change that several drills ask for. It goes to the owner of the file to change.
func ofDrills(run *record.Run, all catalogue) []Request {
	trials := make(map[string]*transcript.Drill, len(run.Trials))
	for i := range run.Trials {
		trials[run.Trials[i].Case] = run.Trials[i].Drill
	}
	counts := newTally()
	for _, c := range run.Cases {
		drill := trials[c.ID]
		if drill == nil || c.Task == nil || len(c.Task.Uses) == 0 {
			continue
		}
		why, quote := cause{}, Quote{Case: c.ID, Source: c.Source}
		if len(drill.Findings) > 0 && drill.Waived == "" {
			if worst := drill.Findings[0]; worst.Severity != transcript.Inconclusive && worst.Fix != "" {
				why = cause{all.ownerOf(worst.At, c.Task), DrillFinding, worst.Verdict, worst.Fix, worst.At}
				quote.Detail = worst.Detail
			}
		}
		counts.add(slices.Compact(slices.Sorted(slices.Values(c.Task.Uses))), why, quote)
	}
	return counts.requests("%d of its %d drills have the same finding, %s")
}

// ownerOf names the skill or workflow that a file defines, or else the one that was drilled.
func (c catalogue) ownerOf(at problem.Position, drilled *golden.Task) string {
	owner := ""
	for name, skill := range c {
		if skill.Source.Path == at.Path && (owner == "" || name < owner) {
			owner = name
		}
	}
	if owner == "" {
		return drilled.Target
	}
	return owner
}
