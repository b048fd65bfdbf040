package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const (
	realTasks = "real tasks"

	mostTasksListed  = 10_000
	mostTasksCounted = 200 // of one version
	// fewestFailures is how many it takes to call a canary broken with no live version to compare it with.
	fewestFailures = 3
	canaryLevel    = 0.05
)

// canaryWatch judges canaries by their real tasks. It opens the store when it first needs it, and close must follow.
type canaryWatch struct {
	project *project.Project
	opened  bool
	store   durable.Store     // nil if there is none
	stopped []durable.Summary // the tasks that have ended, or wait for a person
	err     error
}

func (w *canaryWatch) open(ctx context.Context) error {
	if w.opened {
		return w.err
	}
	w.opened = true
	service := &tasks.Service{Project: w.project}
	if _, w.err = service.OpenExisting(ctx); w.err == nil {
		w.store = service.Store
		states := []task.StateName{task.Done, task.Failed, task.Rejected, task.Cancelled, task.HumanApproval}
		w.stopped, _, w.err = service.List(ctx, durable.Query{States: states, Limit: mostTasksListed})
	}
	return w.err
}

func (w *canaryWatch) close() {
	if w.store != nil {
		_ = w.store.Close() // it was only read
	}
}

// trackRecord is how the real tasks of one version ended.
type trackRecord struct {
	// Good counts the tasks in which neither the version nor the task failed, and which it did not leave degraded.
	stats.Count
	failed int    // by its own fault, and not by another step's or by a `fail` step
	latest string // the id of the latest that was not good
}

// check judges a skill's canary in the environment of p.
func (w *canaryWatch) check(ctx context.Context, p *project.Project, staged *stage.Skill) Check {
	if flag := (&tasks.Service{Project: w.project}).OtherStore(staged.Canary.Key); flag != "" {
		detail := fmt.Sprintf("canary %s has tasks outside %s; give %s, or name the store under tasks in the project file",
			staged.Canary.Label(), w.place(), flag)
		return Check{Name: realTasks, Status: gate.Inconclusive, Detail: detail}
	}
	canary, err := w.trackRecordOf(ctx, p.Environment, staged, staged.Canary)
	var live trackRecord
	if err == nil && staged.Live != nil && canary.Good < canary.Trials {
		live, err = w.trackRecordOf(ctx, p.Environment, staged, staged.Live)
	}
	if err != nil {
		detail := fmt.Sprintf("the canary's tasks cannot be read: %v", err)
		return Check{Name: realTasks, Status: gate.Inconclusive, Detail: detail}
	}
	label, rollback := staged.Canary.Label(), command(p, "skill rollback", staged.Canary.Name)
	all := phrase.Plural(canary.Trials, "real task")
	succeeded := fmt.Sprintf("canary %s succeeded in %d of %s", label, canary.Good, all)
	if live.Trials > 0 {
		succeeded += fmt.Sprintf(", and live %s in %d of %d", staged.Live.Label(), live.Good, live.Trials)
	}
	mostlyFails := 2*canary.failed > canary.Trials
	switch {
	case canary.Trials == 0:
		return warned(realTasks, "no real task of canary %s has ended in %s; if its tasks are elsewhere, "+
			"give --store or --temporal", label, w.place())
	case mostlyFails && canary.failed >= fewestFailures:
		return failed(realTasks, rollback, "%s: it mostly fails, as in task %s", succeeded, canary.latest)
	case stats.Stratified([]stats.Pair{{Before: live.Count, After: canary.Count}}) < canaryLevel:
		return failed(realTasks, rollback, "%s: it is significantly worse, as in task %s", succeeded, canary.latest)
	case mostlyFails:
		detail := fmt.Sprintf("%s: too few to tell; look at task %s, and let it run more", succeeded, canary.latest)
		return Check{Name: realTasks, Status: gate.Inconclusive, Detail: detail}
	case 2*canary.Good < canary.Trials:
		return warned(realTasks, "%s; the rest were mostly degraded or failed by other steps, as was task %s",
			succeeded, canary.latest)
	}
	return passed(realTasks, "%s", succeeded)
}

func (w *canaryWatch) place() string {
	if address := w.project.Tasks.Temporal.Address; address != "" {
		return "Temporal at " + address
	}
	return w.project.TaskStore()
}

// trackRecordOf counts the latest tasks that ran a release's very content, since any rollback of it.
func (w *canaryWatch) trackRecordOf(
	ctx context.Context, environment string, staged *stage.Skill, release *stage.Release,
) (found trackRecord, err error) {
	if err := w.open(ctx); err != nil {
		return found, err
	}
	for _, one := range w.stopped {
		if found.Trials == mostTasksCounted {
			break
		}
		ran, failed := outcomeOf(release, one)
		isHere := cmp.Or(one.Environment, stage.Unnamed) == cmp.Or(environment, stage.Unnamed)
		if !ran || !isHere || one.Stubbed || staged.RolledBackSince(release.Content, one.Created) {
			continue
		}
		versions, err := durable.VersionsOf(ctx, w.store, one.ID)
		if err != nil {
			return found, err
		}
		if !slices.ContainsFunc(versions, func(v durable.Version) bool {
			return v.Name == release.Name && staged.Same(release.Content, v.Content)
		}) {
			continue
		}
		if found.Trials++; failed {
			found.failed++
		}
		if degraded := one.Degraded && one.Workflow == release.Name; !failed && !degraded && one.State != task.Failed {
			found.Good++
		} else if found.latest == "" {
			found.latest = one.ID
		}
	}
	return found, nil
}

// outcomeOf reports whether a task shows how a version's number does, as a whole or as a step, and whether that failed.
// A step has failed if its last attempt has, even where a fallback covered for it or a person was asked.
func outcomeOf(release *stage.Release, one durable.Summary) (shows, failed bool) {
	if one.Workflow == release.Name {
		if one.State == task.Done || isFault(one.Failure) || one.Failure == failure.Stopped {
			return true, isFault(one.Failure)
		}
		// It waits for a person, or a person ended it. That tells nothing, unless a failure led to it.
		failed = one.Reason == task.Escalation ||
			one.Reason != task.ApprovalDue && len(one.Calls) > 0 && isFault(one.Calls[len(one.Calls)-1].Failure)
		return failed, failed
	}
	if one.Culprit == release.Name && (one.Failure == failure.InvalidInput || one.Failure == failure.RuleBroken) {
		return true, true // it refused its input, which leaves no call
	}
	seen := map[string]bool{}
	for _, call := range slices.Backward(one.Calls) {
		if call.Skill == release.Name && call.Version == release.Version && !seen[call.Step] {
			seen[call.Step], failed = true, failed || isFault(call.Failure)
			shows = shows || failed || call.Failure == "" || call.Failure == failure.Stopped
		}
	}
	return shows, failed
}

// isFault is false for what a person, a restart or a `fail` step brought about.
func isFault(kind failure.Kind) bool {
	return kind != "" && !slices.Contains([]failure.Kind{
		failure.Denied, failure.Expired, failure.Cancelled, failure.Interrupted, failure.Stopped,
	}, kind)
}
