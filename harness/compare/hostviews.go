package compare

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

const viewPrefix = "as seen by "

// viewField is the field of an edit that changes what one host shows.
func viewField(host hosts.Name) string { return viewPrefix + cmp.Or(string(host), "a router") }

// offeredToAny keeps the listings that are not hidden, or that one of the hosts offers regardless.
func offeredToAny(listings []skills.Listing, seenBy []hosts.Name) []skills.Listing {
	return slices.DeleteFunc(slices.Clone(listings), func(l skills.Listing) bool {
		return l.Hidden && !slices.ContainsFunc(seenBy, func(host hosts.Name) bool { return !l.For(host).Hidden })
	})
}

// editedViews names the hosts whose view changed in a way that the listing's own description does not show.
func editedViews(was, now *skills.Listing, seenBy []hosts.Name) (fields []string) {
	for _, host := range seenBy {
		then, today := was.For(host), now.For(host)
		if then.Hidden != today.Hidden || then.Description != today.Description && was.Description == now.Description {
			fields = append(fields, viewField(host))
		}
	}
	return fields
}
