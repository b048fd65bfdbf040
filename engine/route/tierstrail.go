package route

import "slices"

// Tier is one stage of a tiered router.
type Tier string

// The tiers. The last two only change what the model is shown, and so never decide.
const (
	Visibility Tier = "visibility"
	Rules      Tier = "rules"
	Weights    Tier = "weights"
	Shortlist  Tier = "shortlist"
	Model      Tier = "model" // the router beneath the tiers, whatever its kind
	Priority   Tier = "priority"
	LookAlikes Tier = "look_alikes"
)

// Trail is a request's way through the tiers.
type Trail struct {
	DecidedBy Tier     `json:"decided_by"`
	Hidden    []string `json:"hidden,omitempty"`
	// Unevaluated says why conditions had no value. Their skills are among the hidden.
	Unevaluated []string           `json:"unevaluated,omitempty"`
	Matched     []string           `json:"matched,omitempty"` // by rules; more than one is passed on
	Weights     map[string]float64 `json:"weights,omitempty"` // those other than 1
	Shortlist   []string           `json:"shortlist,omitempty"`
	// Outweighed skills would have been on the shortlist, or would have fired, without the weights.
	Outweighed []string `json:"outweighed,omitempty"`
}

// Lost returns the tier after which a skill that did not fire could no longer do so.
func (t *Trail) Lost(skill string) Tier {
	switch {
	case slices.Contains(t.Hidden, skill):
		return Visibility
	case t.DecidedBy == Rules || t.DecidedBy == Visibility:
		return t.DecidedBy
	case slices.Contains(t.Outweighed, skill):
		return Weights
	case len(t.Shortlist) > 0 && !slices.Contains(t.Shortlist, skill):
		return Shortlist
	default:
		return Model
	}
}
