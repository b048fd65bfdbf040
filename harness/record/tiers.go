package record

import "slices"

// HasTiers reports whether any model of the run has tiers of its own.
func (h *Header) HasTiers() bool {
	return slices.ContainsFunc(h.Models, func(m Model) bool { return m.Tiers != nil })
}

// RankerHash identifies the model that draws up the shortlist.
func (m Model) RankerHash() string { return HashOf([]*Model{m.Ranker}) }
