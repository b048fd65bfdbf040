package drill

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// gap is why a step was not exercised, and what to add.
type gap struct{ why, fix string }

// leaveOut lists a step that no clean run got through.
// A write, or a program that failed, also keeps the run from passing.
func (plan *Plan) leaveOut(subject *subject, at *backendStep, tried []*taskRun) {
	missing, programFailed := whyUnreached(at, tried)
	plan.Run.Drills.Undrilled = append(plan.Run.Drills.Undrilled, record.Undrilled{
		Workflow: subject.Name, Step: at.path, Skill: at.skill.Name,
		Why: missing.why + "; " + missing.fix, Source: at.source,
	})
	if at.skill.Writes() || programFailed {
		plan.jobs = append(plan.jobs, missing.job(subject, at))
	}
}

// leaveOutUnrunnable lists a skill or workflow that cannot be executed. One that writes keeps the run from passing.
func (plan *Plan) leaveOutUnrunnable(subject *subject) {
	var mistakes problem.List
	mistakes.Add(subject.Source, subject.Runnable())
	for _, mistake := range mistakes {
		plan.Run.Drills.Undrilled = append(plan.Run.Drills.Undrilled,
			record.Undrilled{Why: mistake.Message, Source: mistake.At})
	}
	if slices.ContainsFunc(subject.Parts(), (*workflow.Skill).Writes) {
		whole := &backendStep{
			path: subject.Name, skill: subject.Skill,
			node: &task.Node{ID: subject.Name}, source: subject.Source,
		}
		plan.jobs = append(plan.jobs, gap{mistakes[0].Message, "mend that"}.job(subject, whole))
	}
}

// ofSkills keeps the undrilled steps that --skill asks about, and what cannot be run at all.
func ofSkills(steps []record.Undrilled, patterns []string) []record.Undrilled {
	return slices.DeleteFunc(steps, func(step record.Undrilled) bool {
		asks := func(pattern string) bool { return matches(pattern, step.Workflow) || matches(pattern, step.Skill) }
		return len(patterns) > 0 && step.Workflow != "" && !slices.ContainsFunc(patterns, asks)
	})
}

// notRun is the gap of a write whose stub stood in for its code.
func notRun(at *backendStep, why string) gap {
	if !at.skill.Executor.IsProgram() {
		return gap{why, "drill the program that holds it with --exec"}
	}
	return gap{why, "mend the program, drill it on Linux 6.7 or later, or " + pointAtStub}
}

// job is a drill that is always inconclusive. Being a drill, it is selected, waived and reported like the others.
func (g gap) job(subject *subject, at *backendStep) job {
	found := undecided("exercised", "step %s was not drilled: %s", at.path, g.why)
	advise(found, at.source, "%s; or accept that under drills.waive, with step: %s, fault: %s and a reason",
		g.fix, at.node.ID, record.CleanRun)
	return job{
		Case: golden.Case{
			ID: subject.Name + ":" + strings.ReplaceAll(at.path, "/", ".") + ":" + record.CleanRun, Source: at.source,
			Task: &golden.Task{
				Kind: golden.DrillCase, Target: subject.Name,
				Uses: []string{subject.Name, at.skill.Name},
			},
		},
		place: transcript.Drill{Workflow: subject.Name, Step: at.path, Kind: record.CleanRun},
		skill: at.skill.Name,
		run: func(context.Context) outcome {
			o := outcome{Drill: transcript.Drill{Faults: []string{}, Ending: "not drilled"}}
			o.keepJudged(effects{}, nil, nil)
			o.add(found)
			return o
		},
	}
}

// excused lowers an inconclusive drill to a warning.
func excused(run func(context.Context) outcome) func(context.Context) outcome {
	return func(ctx context.Context) outcome {
		o := run(ctx)
		warns(&o.Findings[0])
		return o
	}
}

// whyUnreached explains a step that no clean run got through.
func whyUnreached(at *backendStep, tried []*taskRun) (missing gap, programFailed bool) {
	for _, r := range tried {
		var p *stepProxy
		if items := r.itemsOf(at); len(items) > 0 {
			p = r.proxyOf(items[0].path)
		}
		switch {
		case r.trouble != nil:
			return gap{r.trouble.Error(), "run the drills again"}, false
		case p != nil && p.notRun != "":
			return notRun(at, p.notRun), true
		case p.accepted() && p.withheldWrite():
			return gap{
				"its program ran on " + r.String() + ", but no write reached its stub",
				pointAtStub + ", or a case in which it writes",
			}, true
		case p != nil:
			why := fmt.Sprintf("it does not succeed even with no fault: on %s the task is %s",
				r.String(), r.outcomeOf(at))
			return gap{why, "add a stub for " + at.skill.Name + " that it accepts, or a case"}, p.program
		}
	}
	last := tried[len(tried)-1]
	why := fmt.Sprintf("no run reaches it: on %s the task is %s", last.String(), last.ending())
	return gap{why, "add a case of " + last.Name + " that takes this step"}, false
}

func (r *taskRun) outcomeOf(at *backendStep) string {
	for _, notice := range r.trace.Notices {
		if task.WrittenPath(notice.Step) == at.path {
			return r.ending() + " (" + notice.Message + ")"
		}
	}
	return r.ending()
}

func (r *taskRun) started(path string) bool {
	for _, step := range r.trace.Steps {
		if (step.ID == path || task.WrittenPath(step.ID) == path) && step.Status != task.StepSkipped {
			return true
		}
	}
	return false
}
