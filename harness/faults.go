package harness

import (
	"slices"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// setFaults keeps a run under faults apart from all that later runs rely on.
func (plan *Plan) setFaults(request Request) error {
	if len(request.Faults) == 0 {
		return nil
	}
	var problems problem.List
	for _, fault := range request.Faults {
		if !slices.Contains(fault.Kind.Protocols, faults.Model) || fault.Kind.NeedsContainer {
			problems.Addf(problem.Position{},
				"--fault %s cannot be injected into calls to a model; use it with `skilldrill drill`", fault.Kind.Name)
		}
		plan.Run.ModelFaults = append(plan.Run.ModelFaults, fault.String())
	}
	if len(plan.Run.Models) == 0 || slices.ContainsFunc(plan.Run.Models, func(d target.Definition) bool { return d.Free }) {
		problems.Addf(problem.Position{}, "--fault needs a model with an endpoint, and builtin has none; name one with --model")
	}
	if request.SaveBaseline != "" || request.Resume || request.Offline || request.Blame || request.Shard.Count > 0 {
		problems.Addf(problem.Position{}, "a run with --fault does not measure the model, so it refuses --save-baseline, --resume, --offline, --blame and --shard")
	}
	plan.Store = plan.Store.Faulted()
	plan.Options.Faults, plan.Options.Seed, plan.Options.Cache = request.Faults, request.Seed, ""
	return problems.Err()
}
