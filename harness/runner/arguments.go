package runner

import (
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/record"
)

// argued returns the calls whose arguments can be judged. A rule, or a model that loads skills
// from a list, has no way to give any, so their absence is no mistake.
func argued(m record.Model, decision route.Decision) []route.Call {
	if m.Endpoint != nil && m.Endpoint.Offer == model.AsList || decision.Tiers != nil && decision.Tiers.DecidedBy == route.Rules {
		return nil
	}
	return decision.Calls
}
