package harness

import (
	"context"
	"slices"

	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/golden/grade/judge"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// setJudge gives the plan its judge, if a selected case will need one, and refuses a run that could not be judged.
func (plan *Plan) setJudge(p *project.Project, named *target.Target, request Request) error {
	run := plan.Run
	i := slices.IndexFunc(run.Cases, func(c golden.Case) bool { return c.Judged() })
	if i < 0 || !slices.ContainsFunc(run.Models, func(d target.Definition) bool { return !d.Free }) {
		return nil
	}
	if named == nil {
		return problem.New(run.Cases[i].Source, "this case has statements for a judge; "+
			"name one with --judge MODEL, or with judge: in the project file")
	}
	plan.Options.Judge = named
	warnings, problems := checkAsked(p, "judge", named, request)
	plan.Warnings = append(plan.Warnings, warnings...)
	return problems.Err()
}

// checkAsked refuses a judge or writer that could not be asked.
func checkAsked(p *project.Project, role string, named *target.Target, request Request) (warnings, problems problem.List) {
	var nowhere problem.Position
	switch {
	case request.Offline && !named.Recorded:
		problems.Addf(nowhere, "the %s %s is not recorded, so it refuses --offline", role, named.Name)
	case request.Offline && p.Cache == "":
		problems.Addf(nowhere, "--offline needs recorded replies for the %s %s; name their folder with --cache", role, named.Name)
	case request.Offline:
	case request.DryRun:
		warnings.Add(nowhere, named.CheckCallable(0))
	default:
		problems.Add(nowhere, named.CheckCallable(0))
	}
	if p.MaxCost != nil && named.Prices == nil {
		problems.Addf(nowhere, "a cost cap needs prices, and the %s %s has none in the project file", role, named.Name)
	}
	return warnings, problems
}

// emptyAnswerWarnings name the agent cases that an agent could pass by doing nothing.
func emptyAnswerWarnings(ctx context.Context, cases []golden.Case) (warnings problem.List) {
	for _, c := range cases {
		if c.Task != nil && c.Task.Assignment != nil && passesEmptyAnswer(ctx, c.Task.Assignment) {
			warnings.Addf(c.Source, "an empty answer could pass this case; also expect something that the agent must say or do")
		}
	}
	return warnings.Folded()
}

// passesEmptyAnswer calls nothing. A judge's yes needs a quotation unless the statement is one of absence,
// and the user's command is taken to ask for something.
func passesEmptyAnswer(ctx context.Context, asked *golden.Assignment) bool {
	expect := &asked.Expect
	if len(expect.Command) > 0 || slices.ContainsFunc(expect.Statements, func(s string) bool { return !judge.StatesAbsence(s) }) {
		return false
	}
	idle := &transcript.Work{Ledger: &ledger.Ledger{}, Files: map[string]transcript.File{}}
	for path, text := range asked.FilesAtStart() {
		idle.Files[path] = transcript.File{Text: text}
	}
	findings, err := grade.Conduct(ctx, expect, &transcript.Transcript{Work: idle})
	return err == nil && !slices.ContainsFunc(findings, func(f grade.Finding) bool { return !f.Passed })
}
