package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// Figures sum up some tasks.
type Figures struct {
	Tasks   int
	States  []summary.Counted
	Success stats.Rate // DONE among those that ended
	Durations
	Calls  int     // less those of nested workflows, whose steps make the calls
	Skills []Skill // most called first
	Causes []Cause // commonest first
}

// Durations are zero when there is nothing to measure. P95 is by nearest rank.
type Durations struct{ Mean, P95 time.Duration }

// Skill is the calls of one version of a skill.
type Skill struct {
	Name, Version string
	Success       stats.Rate
	Durations
}

// Cause is one kind of failure in one place.
type Cause struct {
	Kind  failure.Kind
	Where string // a skill, or else a step or workflow
	Calls int    // that failed so, even if a retry made it good
	Tasks int    // that it ended
	// Message and Task are those of the first task in the list that it ended, or else in which it occurred.
	Message, Task string
}

// FiguresOf sums up tasks. Tasks that have not ended count only towards the states, calls and causes.
func FiguresOf(tasks []Task) Figures {
	figures, states, done := Figures{Tasks: len(tasks)}, map[string]int{}, 0
	var took []time.Duration
	for _, t := range tasks {
		states[string(t.State)]++
		for _, call := range t.Calls {
			if !call.Nested {
				figures.Calls++
			}
		}
		if t.State.Ended() {
			took = append(took, t.Took)
		}
		if t.State == task.Done {
			done++
		}
	}
	figures.States, figures.Success = summary.MostFirst(states), stats.NewRate(done, len(took), len(took))
	figures.Durations, figures.Skills, figures.Causes = durationsOf(took), skillsOf(tasks), causesOf(tasks)
	return figures
}

func durationsOf(all []time.Duration) Durations {
	if len(all) == 0 {
		return Durations{}
	}
	slices.Sort(all)
	var sum float64 // waits for people could overflow a Duration
	for _, took := range all {
		sum += float64(took)
	}
	return Durations{Mean: time.Duration(sum / float64(len(all))), P95: stats.Percentile(all, 95)}
}

func skillsOf(tasks []Task) (skills []Skill) {
	took, good := map[[2]string][]time.Duration{}, map[[2]string]int{}
	for _, t := range tasks {
		for _, call := range t.Calls {
			key := [2]string{call.Skill, call.Version}
			if took[key] = append(took[key], call.Took); call.Failure == nil {
				good[key]++
			}
		}
	}
	for key, all := range took {
		skills = append(skills, Skill{Name: key[0], Version: key[1], Success: stats.NewRate(good[key], len(all), len(all)), Durations: durationsOf(all)})
	}
	slices.SortFunc(skills, func(a, b Skill) int {
		return cmp.Or(cmp.Compare(b.Success.Total, a.Success.Total), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	return skills
}

// passesOn reports whether a call is of a nested workflow that failed only because one of its steps did.
func (t *Task) passesOn(call Call) bool {
	return call.Nested && call.Failure != nil && slices.ContainsFunc(t.Calls, func(inner Call) bool {
		return !inner.Nested && inner.Failure != nil && inner.Failure.Kind == call.Failure.Kind
	})
}

func causesOf(tasks []Task) []Cause {
	causes := map[[2]string]Cause{}
	count := func(t *Task, why *failure.Failure, where string, calls, ended int) {
		if why == nil {
			return
		}
		key := [2]string{string(why.Kind), where}
		cause := cmp.Or(causes[key], Cause{Kind: why.Kind, Where: where, Message: why.Message, Task: t.ID})
		if ended > 0 && cause.Tasks == 0 {
			cause.Message, cause.Task = why.Message, t.ID
		}
		cause.Calls, cause.Tasks = cause.Calls+calls, cause.Tasks+ended
		causes[key] = cause
	}
	for i := range tasks {
		t := &tasks[i]
		count(t, t.Failure, cmp.Or(t.Step, t.Workflow), 0, 1)
		for _, call := range t.Calls {
			if !t.passesOn(call) {
				count(t, call.Failure, call.Skill, 1, 0)
			}
		}
	}
	return slices.SortedFunc(maps.Values(causes), func(a, b Cause) int {
		return cmp.Or(cmp.Compare(max(b.Calls, b.Tasks), max(a.Calls, a.Tasks)), cmp.Compare(b.Tasks, a.Tasks), cmp.Compare(a.Where, b.Where), cmp.Compare(a.Kind, b.Kind))
	})
}
