package drill

import (
	"context"
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
)

// These bound the search for a run that meets the conditions of one step.
const (
	mostRounds = 4
	mostBases  = 8
)

// reach finds, for each step of a subject, a clean run in which it succeeds. It picks few, and
// prefers those that go furthest, since bad data shows only in what comes after its step.
func (s *setup) reach(ctx context.Context, subject *subject) (reached map[*backendStep]*taskRun, tried []*taskRun) {
	reached = map[*backendStep]*taskRun{}
	cover := func(scenarios ...scenario) {
		var runs []*taskRun
		for i := 0; i < len(scenarios) && len(reached) < len(subject.steps); i++ {
			runs = append(runs, s.runTask(ctx, scenarios[i], nil))
		}
		tried = append(tried, runs...)
		for len(runs) > 0 {
			best := slices.MaxFunc(runs, func(a, b *taskRun) int { return a.worth(reached) - b.worth(reached) })
			fresh := best.newlyReached(reached)
			if len(fresh) == 0 {
				return
			}
			for _, at := range fresh {
				reached[at] = best
			}
		}
	}
	var plain, scripted []scenario
	for i, c := range s.cases {
		if c.Task == nil || c.Task.Target != subject.Name {
			continue
		}
		if plain = append(plain, scenario{subject: subject, source: &s.cases[i]}); c.Task.NewTrial(false).Request(0).Script != nil {
			scripted = append(scripted, scenario{subject: subject, source: &s.cases[i], scripted: true})
		}
	}
	cover(plain...)
	coverTheRest := func(scenariosFor func(*backendStep) []scenario) {
		for _, at := range subject.steps {
			if _, done := reached[at]; !done && at.undoes == "" {
				cover(scenariosFor(at)...)
			}
		}
	}
	fallingBack := func(at *backendStep) []scenario { return failingPrimary(at, tried) }
	coverTheRest(fallingBack)
	coverTheRest(func(at *backendStep) []scenario { return sparing(at, scripted) })
	cover(scenario{subject: subject})
	coverTheRest(fallingBack)
	for _, at := range subject.steps {
		if at.undoes != "" {
			continue
		}
		// Each round starts from the latest runs, which may have taken the steps that an inner condition reads.
		bases := slices.Clone(tried)
		for round := 0; round < mostRounds && reached[at] == nil; round++ {
			before := len(tried)
			for _, base := range slices.Backward(bases[max(0, len(bases)-mostBases):]) {
				if reached[at] != nil {
					break
				}
				if varied, found := base.meetingConditions(at); found {
					cover(varied)
				}
			}
			bases = slices.Clone(tried[before:])
		}
		if reached[at] == nil {
			cover(fallingBack(at)...)
		}
		if at.looped && reached[at] != nil {
			reached[at] = s.withSeveralItems(ctx, at, reached[at], plain)
		}
		if reached[at] != nil && at.skill.Writes() {
			reached[at] = s.withOverlap(ctx, at, reached)
		}
	}
	for _, at := range subject.steps {
		if at.undoes == "" {
			continue
		}
		for _, failing := range failingLater(at, undoneRun(at, reached, subject.steps)) {
			if reached[at] != nil && (!at.looped || len(reached[at].drillable(at)) > 1) {
				break
			}
			earlier := reached[at]
			delete(reached, at) // a run with several items takes its place
			if cover(failing); reached[at] == nil && earlier != nil {
				reached[at] = earlier
			}
		}
	}
	return reached, tried
}

func (r *taskRun) newlyReached(reached map[*backendStep]*taskRun) []*backendStep {
	return slices.DeleteFunc(slices.Clone(r.steps), func(at *backendStep) bool {
		_, done := reached[at]
		return done || !r.reaches(at)
	})
}

func (r *taskRun) reaches(at *backendStep) bool { return len(r.drillable(at)) > 0 }

// worth counts new steps first, and then whether the task was a whole success.
func (r *taskRun) worth(reached map[*backendStep]*taskRun) int {
	worth := 2 * len(r.newlyReached(reached))
	if r.trace.State == task.Done && !r.trace.Degraded {
		worth++
	}
	return worth
}

// failingPrimary varies the runs that started a fallback's primary step. Each call takes those with the fewest failing
// steps that are left, since varying them all would double the runs with every fallback.
func failingPrimary(at *backendStep, tried []*taskRun) (scenarios []scenario) {
	left := slices.DeleteFunc(slices.Clone(tried), func(r *taskRun) bool {
		return slices.Contains(r.variedFor, at) || slices.Contains(r.failing, at.primary) || !r.started(at.primary)
	})
	slices.SortStableFunc(left, func(a, b *taskRun) int { return len(a.failing) - len(b.failing) })
	for _, r := range left {
		if len(r.failing) == len(left[0].failing) {
			r.variedFor = append(r.variedFor, at)
			varied := r.scenario
			varied.failing, varied.spared = append(slices.Clone(r.failing), at.primary), append(slices.Clone(r.spared), at.path)
			scenarios = append(scenarios, varied)
		}
	}
	return scenarios
}

func sparing(at *backendStep, scripted []scenario) []scenario {
	varied := slices.Clone(scripted)
	for i := range varied {
		varied[i].spared = []string{at.path}
	}
	return varied
}
