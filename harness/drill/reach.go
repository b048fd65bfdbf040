package drill

import (
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
)

// reach finds, for each step of a subject, a clean run in which it succeeds. It picks few, and
// prefers those that go furthest, since bad data shows only in what comes after its step.
func (s *stage) reach(ctx context.Context, subject *subject) (reached map[*site]*rehearsal, tried []*rehearsal) {
	reached = map[*site]*rehearsal{}
	cover := func(scenarios ...scenario) {
		var runs []*rehearsal
		for i := 0; i < len(scenarios) && len(reached) < len(subject.sites); i++ {
			runs = append(runs, s.rehearse(ctx, scenarios[i], nil))
		}
		tried = append(tried, runs...)
		for len(runs) > 0 {
			best := slices.MaxFunc(runs, func(a, b *rehearsal) int { return a.worth(reached) - b.worth(reached) })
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
	coverTheRest := func(scenariosFor func(*site) []scenario) {
		for _, at := range subject.sites {
			if _, done := reached[at]; !done {
				cover(scenariosFor(at)...)
			}
		}
	}
	fallingBack := func(at *site) []scenario { return failingPrimary(at, tried) }
	coverTheRest(fallingBack)
	coverTheRest(func(at *site) []scenario { return sparing(at, scripted) })
	cover(scenario{subject: subject})
	coverTheRest(fallingBack)
	return reached, tried
}

func (r *rehearsal) newlyReached(reached map[*site]*rehearsal) []*site {
	return slices.DeleteFunc(slices.Clone(r.sites), func(at *site) bool {
		_, done := reached[at]
		return done || !r.reaches(at)
	})
}

func (r *rehearsal) reaches(at *site) bool {
	p := r.post(at.path)
	return r.trouble == nil && p.accepted() && len(p.calls) == 1 && len(p.last().entries) > 0
}

// worth counts new steps first, and then whether the task was a whole success.
func (r *rehearsal) worth(reached map[*site]*rehearsal) int {
	worth := 2 * len(r.newlyReached(reached))
	if r.trace.State == task.Done && !r.trace.Degraded {
		worth++
	}
	return worth
}

// failingPrimary varies the runs that started a fallback's primary step.
func failingPrimary(at *site, tried []*rehearsal) (scenarios []scenario) {
	for _, r := range tried {
		if r.started(at.primary) && !slices.Contains(r.failing, at.primary) {
			varied := r.scenario
			varied.failing, varied.spared = append(slices.Clone(r.failing), at.primary), append(slices.Clone(r.spared), at.path)
			scenarios = append(scenarios, varied)
		}
	}
	return scenarios
}

func sparing(at *site, scripted []scenario) []scenario {
	varied := slices.Clone(scripted)
	for i := range varied {
		varied[i].spared = []string{at.path}
	}
	return varied
}

func (r *rehearsal) started(path string) bool {
	for _, step := range r.trace.Steps {
		if step.ID == path && step.Status != task.StepSkipped {
			return true
		}
	}
	return false
}

// whyUnreached explains a step that no clean run got through, and says what to add.
func whyUnreached(at *site, tried []*rehearsal) string {
	for _, r := range tried {
		if r.trouble != nil {
			return r.trouble.Error()
		}
		if r.post(at.path) != nil {
			return fmt.Sprintf("it does not succeed even with no fault: on %s the task is %s; add a stub for %s that it accepts, or a case", r.String(), r.outcomeOf(at), at.skill.Name)
		}
	}
	last := tried[len(tried)-1]
	return fmt.Sprintf("no run reaches it: on %s the task is %s; add a case of %s that takes this step", last.String(), last.ending(), last.Name)
}

func (r *rehearsal) outcomeOf(at *site) string {
	for _, notice := range r.trace.Notices {
		if notice.Step == at.path {
			return r.ending() + " (" + notice.Message + ")"
		}
	}
	return r.ending()
}
