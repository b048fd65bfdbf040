package target

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/worddiff"
)

// Changes describes each way in which a target is now asked differently.
func Changes(was, now Definition) []string {
	changes := tiers.Changes(was.Tiers, now.Tiers)
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("%s: %s -> %s", what, cmp.Or(before, "unset"), cmp.Or(after, "unset")))
		}
	}
	if was.Ranker != nil && now.Ranker != nil && was.rankerHash() != now.rankerHash() {
		changes = append(changes, "the model that draws up the shortlist, "+now.Ranker.Name+", is set up differently")
	}
	note("router", was.Router.String(), now.Router.String())
	if was.Router != nil && now.Router != nil && was.Router.Files != now.Router.Files {
		changes = append(changes, "the router's files")
	}
	note("agent", was.Agent.String(), now.Agent.String())
	if was.Agent != nil && now.Agent != nil && was.Agent.Files != now.Agent.Files {
		changes = append(changes, "the agent's files")
	}
	note("threshold", was.barText(), now.barText())
	if was.Endpoint == nil || now.Endpoint == nil {
		return changes
	}
	before, after := was.Endpoint, now.Endpoint
	note("model", before.ID, after.ID)
	if before.SystemPrompt != after.SystemPrompt {
		changes = append(changes, "system prompt: "+worddiff.Line(before.SystemPrompt, after.SystemPrompt))
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(before.Settings)), maps.Keys(after.Settings))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !jsonvalue.SameText(before.Settings[name], after.Settings[name]) {
			note("setting "+name, string(before.Settings[name]), string(after.Settings[name]))
		}
	}
	note("offer", before.Offer.String(), after.Offer.String())
	note("listing budget", before.Budget.String(), after.Budget.String())
	note("api", string(before.API), string(after.API))
	note("query prefix", before.Embedding.QueryPrefix, after.Embedding.QueryPrefix)
	note("passage prefix", before.Embedding.PassagePrefix, after.Embedding.PassagePrefix)
	note("fuse", fmt.Sprint(!before.Embedding.Alone), fmt.Sprint(!after.Embedding.Alone))
	note("api version", before.APIVersion, after.APIVersion)
	note("base URL", before.BaseURL, after.BaseURL)
	return changes
}
