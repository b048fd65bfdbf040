package target

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/skills/budget"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// Definition is all that a record or baseline keeps of a target. It holds no secret.
type Definition struct {
	Name     string `json:"name"`
	Kind     string `json:"kind,omitempty"`
	Traits   `json:"traits,omitzero"`
	Endpoint *model.Config `json:"endpoint,omitempty"`
	Router   *Router       `json:"router,omitempty"`
	Agent    *Agent        `json:"agent,omitempty"`
	Prices   *Prices       `json:"prices,omitempty"`
	// Threshold is the confidence from which a target that ranks fires. Zero is the default.
	Threshold float64       `json:"threshold,omitempty"`
	Tiers     *tiers.Config `json:"tiers,omitempty"`
	Ranker    *Definition   `json:"ranker,omitempty"` // draws up the shortlist, where builtin does not
}

// Traits are what the rest of the harness may know of a target.
type Traits struct {
	// Noisy targets may answer the same case differently each time, so a change needs a statistical test.
	Noisy bool `json:"noisy,omitempty"`
	// Ranks is set when it scores every skill, and fires the best from a threshold. It gives no arguments.
	Ranks bool `json:"ranks,omitempty"`
	// Prompts is set when it also answers the prompts of a workflow's steps.
	Prompts bool `json:"prompts,omitempty"`
	// Free targets call nothing, so they need no key and cost nothing.
	Free bool `json:"free,omitempty"`
	// Recorded is set when its replies can be cached and replayed, and faults can stand in front of it.
	Recorded bool `json:"recorded,omitempty"`
}

// Classified fills in the kind and traits of a definition from before they were stored.
func (d Definition) Classified() Definition {
	k := d.impliedKind()
	d.Kind, d.Traits = k.name, k.traits
	if d.Ranker != nil {
		d.Ranker = new(d.Ranker.Classified())
	}
	return d
}

func (d Definition) impliedKind() kind {
	switch {
	case d.Agent != nil:
		return agentKind()
	case d.Router != nil:
		return ownKind()
	case d.Endpoint == nil:
		return builtinKind()
	case d.Endpoint.API == model.Embeddings:
		return embeddingsKind()
	default:
		return languageKind()
	}
}

// RunsUserCode reports whether the target's answers may depend on code that its definition does not show.
func (d Definition) RunsUserCode() bool {
	return d.Router != nil || d.Agent != nil && d.Agent.Host == ""
}

// BringsOwnSkills reports whether the target finds its skills itself, so that a variant cannot take one away.
func (d Definition) BringsOwnSkills() bool { return d.Agent != nil && d.Agent.Host == "" }

// Settings returns the definition without what follows from the rest of it, for hashing.
func (d Definition) Settings() Definition {
	d.Kind, d.Traits = "", Traits{}
	if d.Ranker != nil {
		d.Ranker = new(d.Ranker.Settings())
	}
	return d
}

// Hash identifies how the target is asked. Stages store it, so each form below stays as it is.
func (d Definition) Hash() string {
	switch ranker := d.rankerHash(); {
	case d.Agent != nil:
		return hash.Of([]any{d.Agent, d.Endpoint})
	case d.Router != nil:
		return hash.Of([]any{d.Router, d.Tiers, ranker})
	case d.Threshold != 0:
		return hash.Of([]any{d.Endpoint, d.Tiers, ranker, d.Threshold})
	case d.Tiers != nil:
		return hash.Of([]any{d.Endpoint, d.Tiers, ranker})
	default:
		return hash.Of([]any{d.Endpoint})
	}
}

func (d Definition) rankerHash() string { return hash.Of([]*Definition{d.Settings().Ranker}) }

// ModelID is the name by which the endpoint knows the model, or "" if there is no endpoint.
func (d Definition) ModelID() string {
	if d.Endpoint == nil {
		return ""
	}
	return d.Endpoint.ID
}

// ListingBudget is the room that the target has for its list of skills. The zero Budget is no limit.
func (d Definition) ListingBudget() budget.Budget {
	if d.Endpoint == nil {
		return budget.Budget{}
	}
	return d.Endpoint.Budget
}

// Host names the host whose view of the skills the target is shown, or is empty.
func (d Definition) Host() hosts.Name { return d.ListingBudget().Host }

// Bar is the threshold in force. It is zero for an embeddings model that takes its catalogue's default.
func (d Definition) Bar() float64 {
	if d.Kind == embeddingsKind().name {
		return d.Threshold
	}
	return cmp.Or(d.Threshold, lexical.DefaultBar)
}

func (d Definition) barText() string {
	if d.Bar() == 0 {
		return "the default"
	}
	return fmt.Sprint(d.Bar())
}

// Caveat is what a reader must know before trusting the target's routing, or "".
func (d Definition) Caveat() string {
	if d.Kind == builtinKind().name {
		return "builtin matches words; it does not predict what a language model will do"
	}
	return ""
}

// Outdated reports whether stored answers came from an earlier version of a router that is part of this program.
func (d Definition) Outdated(served []string) bool {
	isOld := func(version string) bool { return version != route.BuiltinVersion }
	return d.Kind == builtinKind().name && slices.ContainsFunc(served, isOld)
}

// Sees reports whether an edit to this field of a listing can change the target's answers.
func (d Definition) Sees(field string) bool {
	switch {
	case d.Tiers.Reads(field):
		return true
	case d.Ranks:
		return field != "input_schema"
	case d.Agent != nil:
		return d.Agent.Host == "" || field != "examples" && field != "keywords"
	case d.Endpoint != nil:
		return field == "description" || field == "input_schema" && d.Endpoint.Offer != model.AsList
	default:
		return true // it is handed the whole listing
	}
}

// Counterpart returns the place among earlier definitions of the one to compare with, or -1.
// That is the one of the same name and kind. If each side has just one model at an endpoint, those two
// pair whatever their names: that is the check of a model upgrade.
func (d Definition) Counterpart(present, earlier []Definition) int {
	if i := slices.IndexFunc(earlier, func(e Definition) bool { return e.Name == d.Name && e.Kind == d.Kind }); i >= 0 {
		return i
	}
	if i := onlyEndpoint(earlier); i >= 0 && d.Endpoint != nil && onlyEndpoint(present) >= 0 && earlier[i].Kind == d.Kind {
		return i
	}
	return -1
}

func onlyEndpoint(all []Definition) int {
	hasEndpoint := func(d Definition) bool { return d.Endpoint != nil }
	i := slices.IndexFunc(all, hasEndpoint)
	if slices.ContainsFunc(all[i+1:], hasEndpoint) {
		return -1
	}
	return i
}
