package tiers

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

func weightOf(weights map[string]float64, skill string) float64 { return cmp.Or(weights[skill], 1) }

// weighed divides a negative score, so that a weight above 1 always helps.
func weighed(weights map[string]float64, c route.Candidate) float64 {
	if c.Score < 0 {
		return c.Score / weightOf(weights, c.Skill)
	}
	return c.Score * weightOf(weights, c.Skill)
}

// shortlist keeps the best of the visible skills, in the catalogue's order. Those that rules matched come first.
func (s *Stack) shortlist(ctx context.Context, request route.Request, depth int, visible []skills.Listing, trail *route.Trail) ([]skills.Listing, error) {
	list := s.config.Shortlisted()
	if list == nil || len(visible) <= list.Size {
		return visible, nil
	}
	ranked, err := s.ranker.Rank(ctx, request, depth)
	if err != nil {
		return nil, fmt.Errorf("the shortlist: %w", err)
	}
	best := func() (names []string) {
		take := func(name string) {
			if len(names) < list.Size && !slices.Contains(names, name) && has(visible, name) {
				names = append(names, name)
			}
		}
		for _, candidate := range ranked {
			if slices.Contains(trail.Matched, candidate.Skill) {
				take(candidate.Skill)
			}
		}
		for _, candidate := range ranked {
			take(candidate.Skill)
		}
		for _, listing := range visible { // a ranker may leave out what it cannot score
			take(listing.Name)
		}
		return names
	}
	if trail.Shortlist = best(); len(trail.Weights) > 0 {
		ranked = slices.SortedStableFunc(slices.Values(ranked), func(a, b route.Candidate) int {
			return cmp.Compare(weighed(trail.Weights, b), weighed(trail.Weights, a))
		})
		unweighted := trail.Shortlist
		trail.Shortlist = best()
		trail.Outweighed = slices.DeleteFunc(unweighted, func(name string) bool { return slices.Contains(trail.Shortlist, name) })
	}
	return slices.DeleteFunc(slices.Clone(visible), func(l skills.Listing) bool { return !slices.Contains(trail.Shortlist, l.Name) }), nil
}

// reweigh lets a heavier candidate overtake the skill that a ranking router fired. It never decides whether anything fires.
func reweigh(decision *route.Decision, trail *route.Trail) {
	if len(trail.Weights) == 0 || len(decision.Fired) != 1 || len(decision.Candidates) == 0 || decision.Candidates[0].Skill != decision.Fired[0] {
		return
	}
	leader, winner := decision.Candidates[0], 0
	for i, c := range decision.Candidates {
		heavier := weightOf(trail.Weights, c.Skill) > weightOf(trail.Weights, leader.Skill)
		if heavier && c.Score > 0 && weighed(trail.Weights, c) > weighed(trail.Weights, decision.Candidates[winner]) {
			winner = i
		}
	}
	if winner > 0 {
		first := decision.Candidates[winner]
		decision.Candidates = slices.Insert(slices.Delete(decision.Candidates, winner, winner+1), 0, first)
		decision.Fired, decision.Calls = []string{first.Skill}, nil
		trail.DecidedBy, trail.Outweighed = route.Weights, append(trail.Outweighed, leader.Skill)
	}
}

func has(listings []skills.Listing, name string) bool {
	return slices.ContainsFunc(listings, func(l skills.Listing) bool { return l.Name == name })
}
