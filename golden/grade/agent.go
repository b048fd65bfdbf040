package grade

import (
	"context"
	"errors"
	"slices"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// Finding is one grader's answer on one expectation of an agent case.
type Finding struct {
	Grader string `json:"grader"` // the key under expect, such as calls or judge
	About  string `json:"about"`  // the expectation in words; for a judge, the statement
	Passed bool   `json:"passed"`
	Why    string `json:"why,omitempty"`
	Quote  string `json:"quote,omitempty"` // from the transcript, on which a judge rests its answer
}

// Judge says of each statement, in order, whether it holds for a trial. An error makes the trial no evidence.
type Judge func(ctx context.Context, c *golden.Case, t *transcript.Transcript, statements []string) ([]Finding, error)

var errNoJudge = errors.New("the case has statements for a judge; name one with --judge")

// WithJudge returns the graders with a judge for the statements of agent cases.
func WithJudge(graders []Grader, judge Judge) []Grader {
	graders = slices.Clone(graders)
	graders[slices.IndexFunc(graders, func(g Grader) bool { return g.Name == TaskSuccess })] = taskSuccess(judge)
	return graders
}

// gradeAgent lets the graders that cost nothing go first. A trial that they fail is not judged.
func gradeAgent(ctx context.Context, c *golden.Case, t *transcript.Transcript, judge Judge) Score {
	if t.Work == nil || c.Task.Assignment == nil {
		return Score{Result: Error, Why: "this target does not run a case to its end"}
	}
	expect := &c.Task.Assignment.Expect
	findings, err := Conduct(ctx, expect, t)
	if err == nil && len(expect.Statements) > 0 && len(problemsOf(findings)) == 0 {
		var judged []Finding
		if err = errNoJudge; judge != nil {
			judged, err = judge(ctx, c, t, expect.Statements)
		}
		findings = append(findings, judged...)
	}
	if err != nil {
		return Score{Result: Error, Why: err.Error()}
	}
	score := FromProblems(Mismatch, problemsOf(findings))
	score.Findings = findings
	return score
}

func problemsOf(findings []Finding) (problems []string) {
	for _, finding := range findings {
		if !finding.Passed {
			problems = append(problems, finding.About+": "+finding.Why)
		}
	}
	return problems
}
