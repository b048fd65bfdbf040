package advice

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// ofDrills finds one change that several drills ask for. It goes to the owner of the file to change.
func ofDrills(run *record.Run, all catalogue) (requests []Request) {
	type change struct {
		skill, verdict, fix string
		at                  problem.Position
	}
	trials := make(map[string]*transcript.Drill, len(run.Trials))
	for i := range run.Trials {
		trials[run.Trials[i].Case] = run.Trials[i].Drill
	}
	drilled, found := map[string]int{}, map[change]*Request{}
	for _, c := range run.Cases {
		drill := trials[c.ID]
		if drill == nil || c.Task == nil || len(c.Task.Uses) == 0 {
			continue
		}
		users := slices.Compact(slices.Sorted(slices.Values(c.Task.Uses)))
		if len(drill.Findings) > 0 && drill.Waived == "" {
			if worst := drill.Findings[0]; worst.Severity != transcript.Inconclusive && worst.Fix != "" {
				key := change{all.ownerOf(worst.At, c.Task), worst.Verdict, worst.Fix, worst.At}
				if found[key] == nil {
					found[key] = &Request{Skill: key.skill, Source: key.at, Pattern: DrillFinding, Try: key.fix}
				}
				found[key].add(Quote{Case: c.ID, Source: c.Source, Detail: worst.Detail})
				if !slices.Contains(users, key.skill) {
					users = append(users, key.skill)
				}
			}
		}
		for _, name := range users {
			drilled[name]++
		}
	}
	for key, request := range found {
		if request.Cases >= fewestTasks {
			request.Of = drilled[key.skill]
			request.Summary = fmt.Sprintf("%d of its %d drills have the same finding, %s", request.Cases, request.Of, key.verdict)
			requests = append(requests, *request)
		}
	}
	return requests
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
