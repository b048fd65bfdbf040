package harness

import (
	"cmp"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// OpenWriter starts the model of --writer, or else the first of the models that can write, and calls nothing yet.
// Give it the budget of the runs that share its caps; nil makes one from the project's caps. Close it after use.
func OpenWriter(
	p *project.Project, models []*target.Target, request Request, instructions string, budget *target.Budget,
) (_ *target.Asker, warnings problem.List, _ error) {
	named, err := p.Targets().Writer(models)
	if err != nil {
		return nil, nil, err
	}
	warnings, problems := checkAsked(p, "writer", named, request)
	if len(problems) > 0 {
		return nil, warnings, problems.Err()
	}
	options := optionsOf(p, request.Offline)
	options.Budget = cmp.Or(budget, options.Budget)
	confinement := &target.Variant{}
	confinement.Tasks.Unconfined = p.Sandbox.Off
	writer, err := named.OpenAsker(instructions, options, confinement)
	return writer, warnings, err
}
