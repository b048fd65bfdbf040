package grade

import (
	"context"
	"fmt"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

// The scores of skill and workflow cases.
const (
	// TaskSuccess is for the cases in which a model takes part.
	TaskSuccess = "task_success"
	// TaskResult is for the others. They give the same result every time, so each case's own gate is enough.
	TaskResult = "task_result"
)

func taskSuccess(judge Judge) Grader {
	return Grader{
		Measure: Measure{Name: TaskSuccess, Scope: OwnSkill},
		Applies: func(c *golden.Case) bool { return c.Executes() && c.Task.UsesModel },
		Grade: func(ctx context.Context, c *golden.Case, t *transcript.Transcript) Score {
			if c.Kind() == golden.AgentCase {
				return gradeAgent(ctx, c, t, judge)
			}
			return gradeTask(ctx, c, t)
		},
	}
}

func taskWithoutModel() Grader {
	return Grader{
		Measure: Measure{Name: TaskResult, CaseOnly: true},
		Applies: func(c *golden.Case) bool { return c.Executes() && !c.Task.UsesModel },
		Grade:   gradeTask,
	}
}

func gradeTask(_ context.Context, c *golden.Case, t *transcript.Transcript) Score {
	if t.Execution == nil {
		return Score{Result: Error, Why: "this target does not run skills or workflows"}
	}
	if attempt := c.Task.Outage(t.Task); attempt != nil {
		return Score{Result: Error, Why: fmt.Sprintf("step %s: %s", attempt.Step, attempt.Failure)}
	}
	return FromProblems(Mismatch, c.Task.Check(t.Execution, t.Task))
}
