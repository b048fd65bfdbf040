package record

import (
	"slices"

	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// Hosts returns the Host of each model, sorted and without repeats.
func (h *Header) Hosts() (names []hosts.Name) {
	for _, m := range h.Models {
		names = append(names, m.Host())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Hides reports whether a skill is out of the run's routing, so that no case may expect it.
func (h *Header) Hides(listing skills.Listing) bool {
	return listing.Hidden && HiddenFrom(h.Hosts(), listing)
}

// HiddenFrom reports whether a skill is hidden from routing, unless all of the hosts offer it regardless.
func HiddenFrom(seenBy []hosts.Name, listing skills.Listing) bool {
	hides := func(host hosts.Name) bool { return listing.For(host).Hidden }
	return listing.Hidden && (len(seenBy) == 0 || slices.ContainsFunc(seenBy, hides))
}

// ListingsInUse leaves out the hosts' views where no model has a host, since they then change nothing.
func (h *Header) ListingsInUse() []skills.Listing {
	listings := h.Listings()
	if !slices.ContainsFunc(h.Models, func(m target.Definition) bool { return m.Host() != "" }) {
		for i := range listings {
			listings[i].Hosts = nil
		}
	}
	return listings
}
