package harness

import (
	"context"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Decision is what one model made of one request.
type Decision struct {
	Model  string `json:"model"`
	Answer string `json:"answer"` // a record.AnswerName
	Error  string `json:"error,omitempty"`
	Note   string `json:"note,omitempty"`
	route.Decision

	Definition     record.Model `json:"-"`
	Started, Ended time.Time    `json:"-"`
}

// Decide routes one request on each of a project's models. It reads no case and stores nothing.
func Decide(ctx context.Context, p *project.Project, request route.Request) ([]Decision, error) {
	if err := p.Connect(ctx); err != nil {
		return nil, err
	}
	var problems problem.List
	library, models, err := p.LoadRouting()
	problems.Add(problem.Position{}, err)
	listings, _ := project.ListingsFor(library, models...)
	for _, model := range models {
		problems.Add(problem.Position{}, model.CheckCallable(len(route.Offered(listings))))
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	decisions := make([]Decision, len(models))
	var group sync.WaitGroup
	for i, model := range models {
		group.Go(func() {
			started := time.Now()
			made, err := runner.Decide(ctx, model.Model, listings, runner.AccessTo(model), request)
			answer := golden.Answer{Fired: made.Fired, Malformed: made.Malformed != "", Errored: err != nil}
			decisions[i] = Decision{Model: model.Name, Answer: record.AnswerName(answer), Decision: made, Definition: model.Model, Started: started, Ended: time.Now()}
			switch {
			case err != nil:
				decisions[i].Error = err.Error()
			case model.Builtin():
				decisions[i].Note = builtinCaveat
			default:
				decisions[i].Note = made.Overrun.String()
			}
		})
	}
	group.Wait()
	return decisions, ctx.Err()
}
