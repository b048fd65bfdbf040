package harness

import (
	"context"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Decision is what one model made of one request.
type Decision struct {
	Model  string `json:"model"`
	Answer string `json:"answer"`
	Error  string `json:"error,omitempty"`
	Note   string `json:"note,omitempty"`
	route.Decision

	Definition     target.Definition `json:"-"`
	Started, Ended time.Time         `json:"-"`
}

// Decide routes one request on each of a project's models. It reads no case and stores nothing.
func Decide(ctx context.Context, p *project.Project, request route.Request) ([]Decision, error) {
	if err := p.Connect(ctx); err != nil {
		return nil, err
	}
	var problems problem.List
	library, models, err := p.LoadRouting()
	problems.Add(problem.Position{}, err)
	listings := target.Listings(library, models...)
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
			made, err := model.Route(ctx, listings, request)
			decisions[i] = Decision{Model: model.Name, Answer: made.Choice(), Decision: made, Definition: model.Definition, Started: started, Ended: time.Now()}
			switch {
			case err != nil:
				decisions[i].Answer, decisions[i].Error = "(error)", err.Error()
			case model.Caveat() != "":
				decisions[i].Note = model.Caveat() + "."
			default:
				decisions[i].Note = made.Overrun.String()
			}
		})
	}
	group.Wait()
	return decisions, ctx.Err()
}
