package executor

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// transformExecutor computes its data from its input. CEL's cost limit keeps it brief.
type transformExecutor struct {
	template *expr.Template
	env      Environment
}

func (e transformExecutor) Execute(ctx context.Context, call Call) Result {
	if ctx.Err() != nil {
		return Failed(Interrupted(ctx))
	}
	data, err := e.template.Eval(scopeOf(map[string]any{inputName: call.Input}))
	if err != nil {
		return Failed(failure.New(failure.SkillError, "the transform cannot be evaluated%s", e.env.detail(err.Error())))
	}
	return Succeeded(jsonvalue.Copy(data))
}
