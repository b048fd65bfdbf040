package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

// StoredTasks reduces stored tasks, but for those that ran on stubs. A summary holds no failure's message.
func StoredTasks(stored []durable.Summary) (tasks []Task) {
	kind := func(kind failure.Kind) *failure.Failure {
		if kind == "" {
			return nil
		}
		return &failure.Failure{Kind: kind}
	}
	for _, s := range stored {
		if s.Stubbed {
			continue
		}
		t := Task{
			ID: s.ID, Workflow: s.Workflow, Origin: s.Caller, Environment: s.Environment, State: s.State, Degraded: s.Degraded,
			Started: s.Created, Took: s.Updated.Sub(s.Created), Failure: kind(s.Failure), Step: cmp.Or(s.Culprit, s.Step),
		}
		for _, call := range s.Calls {
			if call.Failure == failure.Cancelled {
				continue
			}
			t.Calls = append(t.Calls, Call{
				Skill: call.Skill, Version: call.Version, Took: call.Took, Failure: kind(call.Failure), Nested: call.Nested,
			})
		}
		tasks = append(tasks, t)
	}
	return tasks
}

// Canary is a skill's canary beside its live version, over the same stretch of time.
type Canary struct {
	Skill, Environment string
	Rollout            string
	Since              time.Time
	Tasks              int    // that called either
	Sides              []Side // live, if there is one, and then the canary
	// Alike means that neither has a number, so their calls cannot be told apart. The sides are then empty.
	Alike bool
}

// Side is the calls of one version.
type Side struct {
	Stage stage.Stage
	Skill
	Causes []Cause // commonest first
}

// Canaries compares over the tasks that started in a canary's environment since it was promoted.
func Canaries(environments []*stage.File, tasks []Task) (all []Canary) {
	for _, file := range environments {
		for _, name := range file.Names() {
			if staged := file.Skills[name]; staged.Canary != nil {
				all = append(all, canaryOf(name, file.Environment, staged, tasks))
			}
		}
	}
	return all
}

func canaryOf(name, environment string, staged *stage.Skill, tasks []Task) Canary {
	c := Canary{Skill: name, Environment: environment, Rollout: staged.Canary.Rollout.String(), Since: staged.Canary.At}
	c.Alike = staged.Live != nil && staged.Live.Version == staged.Canary.Version
	counted := map[string]bool{}
	for _, one := range []stage.Staged{{Release: staged.Live, Stage: stage.Live}, {Release: staged.Canary, Stage: stage.Canary}} {
		if one.Release == nil || c.Alike {
			continue
		}
		var callers []Task
		for _, t := range tasks {
			if cmp.Or(t.Environment, stage.Unnamed) != environment || t.Started.Before(c.Since) {
				continue
			}
			calls := slices.DeleteFunc(slices.Clone(t.Calls), func(call Call) bool { return call.Skill != name || call.Version != one.Version })
			if len(calls) > 0 {
				callers, counted[t.ID] = append(callers, Task{ID: t.ID, Calls: calls}), true
			}
		}
		side := Side{Stage: one.Stage, Causes: causesOf(callers)}
		if skills := skillsOf(callers); len(skills) > 0 {
			side.Skill = skills[0]
		}
		side.Name, side.Version = name, one.Label()
		c.Sides = append(c.Sides, side)
	}
	c.Tasks = len(counted)
	return c
}
