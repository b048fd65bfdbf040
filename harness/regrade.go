package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// PlanRegrade gives the agent cases of a stored run the project's present expectations and judge.
// Regrade carries the plan out.
func PlanRegrade(ctx context.Context, run *record.Run, p *project.Project, offline bool, now time.Time) (*Plan, error) {
	plan := &Plan{Run: run, Store: p.Store()}
	if shard := run.Selection.Shard; shard.Count > 0 {
		return plan, fmt.Errorf("run %s is only shard %s; grade what `skilldrill merge` makes of all the shards", run.ID, shard)
	}
	contents, err := loadForJudge(ctx, p)
	if err != nil {
		return plan, err
	}
	if err := takeExpectations(run, contents.Cases); err != nil {
		return plan, err
	}
	plan.Options.Options = optionsOf(p, offline)
	plan.Options.Project = &target.Variant{Tasks: p.EngineConfig(contents.Library)}
	plan.Options.Graders = grade.Graders(run.Neutral)
	if err := plan.setJudge(p, contents.Judge, Request{Offline: offline}); err != nil {
		return plan, err
	}
	run.ID, run.Judge, run.Saving, run.Accepted = record.NewID(now), plan.Options.Judge.AsJudge(), false, false
	run.Inputs = record.HashInputs(run)
	if run.Baseline != nil {
		if err := compare.Check(run); err != nil {
			plan.Warnings.Addf(problem.Position{}, "the run is no longer compared with its baseline: %v", err)
			run.Baseline = nil
		}
	}
	run.Confirms = run.Confirms && run.Baseline != nil
	plan.Warnings = append(plan.Warnings, emptyAnswerWarnings(ctx, run.Cases)...)
	return plan, nil
}

func loadForJudge(ctx context.Context, p *project.Project) (*project.Contents, error) {
	if err := p.Connect(ctx); err != nil {
		return nil, err
	}
	p.JudgeStoredRun(p.Judge)
	return p.Load()
}

// takeExpectations refuses a case that now asks for something else, since its transcripts answer the old request.
func takeExpectations(run *record.Run, present []golden.Case) error {
	byID := map[string]golden.Case{}
	for _, c := range present {
		byID[c.ID] = c
	}
	var taken int
	var lost []string
	for i := range run.Cases {
		stored := &run.Cases[i]
		switch now := byID[stored.ID]; {
		case stored.Kind() != golden.AgentCase:
		case now.Task == nil || now.Task.Asked != stored.Task.Asked:
			lost = append(lost, stored.ID)
		default:
			now.Task, now.Measures = new(*now.Task), stored.Measures
			now.Task.Depends = stored.Task.Depends // the transcripts are those of the skills as they were
			*stored, taken = now, taken+1
		}
	}
	if len(lost) > 0 {
		return fmt.Errorf("since run %s, these cases have gone or changed in more than their expectations: %s; "+
			"name their files with --cases, or run it again", run.ID, phrase.List(lost, 5))
	} else if taken == 0 {
		return fmt.Errorf("run %s has no agent cases; `skilldrill report` holds other cases to new thresholds", run.ID)
	}
	return nil
}

// Regrade scores the plan's stored transcripts again, and stores that as a new run. It starts no agent.
// If the judge is stopped, nothing is stored, since the run would mix two gradings.
func Regrade(ctx context.Context, plan *Plan, warn func(error)) (*Result, error) {
	run := plan.Run
	judging, err := plan.Options.Judge.OpenJudge(plan.Options.Options, plan.Options.Project)
	if err != nil {
		return nil, err
	}
	run.End = cmp.Or(run.End, &record.End{Stopped: run.Unfinished()})
	run.End.Judge = target.Spent{}
	if err = judging.Check(ctx); err == nil {
		err = plan.gradeStored(ctx, judging)
	}
	if err = errors.Join(err, judging.Close(&run.End.Usage)); err != nil {
		return nil, err
	}
	writer, path, err := plan.startRecord(warn)
	if err != nil {
		return nil, err
	}
	result := Assess(run)
	result.Record = path
	return result, writer.Close(run.End)
}

func (plan *Plan) gradeStored(ctx context.Context, judging *target.Judging) error {
	cases := map[string]*golden.Case{}
	for i, c := range plan.Run.Cases {
		cases[c.ID] = &plan.Run.Cases[i]
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(judging.Workers())
	for i := range plan.Run.Trials {
		trial := &plan.Run.Trials[i]
		c := cases[trial.Case]
		if c == nil || c.Kind() != golden.AgentCase || trial.Work == nil || !trial.Answered() && !trial.Ungraded {
			continue
		}
		group.Go(func() error {
			trial.Scores, trial.Error = nil, ""
			unknown := unrecordedFile(c.Task.Assignment, trial)
			trial.Grade(ctx, judging.Graders(plan.Options.Graders, trial.Repeat), c, unknown)
			trial.Ungraded = !trial.Answered()
			return cmp.Or(judging.Stopped(), ctx.Err())
		})
	}
	return group.Wait()
}

// unrecordedFile finds a file whose absence from the record does not show that it was absent from the workspace.
// A record has the files that were asked about then, and those that were written outside dot folders.
func unrecordedFile(asked *golden.Assignment, trial *record.Trial) error {
	atStart := asked.FilesAtStart()
	for _, rule := range asked.Expect.Files {
		_, recorded := trial.Work.Files[rule.Path]
		_, wasThere := atStart[rule.Path]
		folders := strings.Split(rule.Path, "/")
		hidden := slices.ContainsFunc(folders[:len(folders)-1], func(name string) bool { return strings.HasPrefix(name, ".") })
		if !recorded && (wasThere || hidden) {
			return fmt.Errorf("the record does not say what became of %s; run the case again", rule.Path)
		}
	}
	return nil
}
