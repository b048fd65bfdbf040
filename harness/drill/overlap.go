package drill

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
)

// Two steps may send the same write under conditions that their author took to exclude each other.
// A run that reaches only one of them would never show the double.

// mostTwins bounds how many earlier steps are tried together with one.
const mostTwins = 8

// withOverlap returns a run in which a step repeats an earlier one's write, or else the run that has reached it.
func (s *setup) withOverlap(ctx context.Context, at *backendStep, reached map[*backendStep]*taskRun) *taskRun {
	own, tries := reached[at], 0
	for _, earlier := range slices.Backward(own.steps[:slices.Index(own.steps, at)]) {
		theirs := reached[earlier]
		if theirs == nil || theirs == own || own.reaches(earlier) || !areTwins(at, earlier, own, theirs) {
			continue
		}
		if varied, found := own.meetingConditions(at, own.placeOf(earlier.path).conditions()...); found {
			if both := s.runTask(ctx, varied, nil); both.reaches(at) && both.surelyDoubles(at) {
				return both
			}
		}
		if tries++; tries == mostTwins {
			break
		}
	}
	return own
}

// areTwins reports whether two steps write to one backend, with inputs that have the same sources and constants.
func areTwins(a, b *backendStep, ofA, ofB *taskRun) bool {
	if !b.skill.Writes() || a.skill.Executor.Backend() != b.skill.Executor.Backend() {
		return false
	}
	sources := ofA.readsOf(a.path)
	constants := func(at *backendStep, run *taskRun) map[string]any {
		inputs := maps.Clone(run.proxyOf(run.drillable(at)[0].path).last().input)
		for in := range sources {
			delete(inputs, in.field)
		}
		return inputs
	}
	return maps.Equal(sources, ofB.readsOf(b.path)) && reflect.DeepEqual(constants(a, ofA), constants(b, ofB))
}

func (r *taskRun) surelyDoubles(at *backendStep) bool {
	for step, l := range r.asCleanWrites().doubles {
		if task.WrittenPath(step) == at.path && !r.mayBeChance(l) {
			return true
		}
	}
	return false
}
