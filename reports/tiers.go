package reports

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

func tierSection(result *harness.Result, space room) section {
	s := section{title: "Tiers", header: []string{"Tier", "Decided", "Of those, correct", "Lost the answer"}}
	for _, m := range result.Models {
		if m.Tiers == nil {
			continue
		}
		prefix := overview.Prefix(result, m.Name)
		for _, t := range m.Tiers.Each {
			s.rows = append(s.rows, []string{prefix + string(t.Tier), strconv.Itoa(t.Decided), strconv.Itoa(t.Correct), strconv.Itoa(t.Lost)})
		}
		if m.Tiers.Ambiguous > 0 {
			s.say(prefix + phrase.Plural(m.Tiers.Ambiguous, "trial") + " matched the rules of several skills, and went on")
		}
		unevaluated, more := overview.First(m.Tiers.Unevaluated, space.names)
		s.more += more
		for _, why := range unevaluated {
			s.items = append(s.items, item{text: prefix + "a condition had no value in " + phrase.Plural(why.Count, "trial") + ", and so hid its skills", below: []string{why.Name}})
		}
	}
	return s
}

// trailItems tell one request's way through the tiers.
func trailItems(trail *route.Trail) (items []item) {
	if trail == nil {
		return nil
	}
	const most = 20
	var weights []string
	for _, skill := range slices.Sorted(maps.Keys(trail.Weights)) {
		weights = append(weights, fmt.Sprintf("%s x%g", skill, trail.Weights[skill]))
	}
	add := func(what string, names, below []string) {
		if len(names) > 0 {
			items = append(items, item{text: what + ": " + phrase.List(names, most), below: below})
		}
	}
	add("decided by", []string{string(trail.DecidedBy)}, nil)
	add("hidden", trail.Hidden, trail.Unevaluated)
	add("rules matched", trail.Matched, nil)
	add("weights", weights, nil)
	add("shortlist", trail.Shortlist, nil)
	add("outweighed", trail.Outweighed, nil)
	return items
}
