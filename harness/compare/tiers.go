package compare

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// EditsSince lists how a run's skills differ from earlier ones, whose models had tiers or not.
// Patterns and steps are recorded only under tiers, so a side without any says nothing of them.
func EditsSince(before []skills.Listing, hadTiers bool, run *record.Run) []Edit {
	now := run.Listings()
	if (hadTiers || tiers.Declared(before)) && (run.HasTiers() || tiers.Declared(now)) {
		return Edits(before, now, run.Hosts()...)
	}
	current := make(map[string]*skills.Listing, len(now))
	for i := range now {
		current[now[i].Name] = &now[i]
	}
	before = slices.Clone(before)
	for i := range before {
		if listing := current[before[i].Name]; listing != nil {
			before[i].Patterns, before[i].Steps = listing.Patterns, listing.Steps
		}
	}
	return Edits(before, now, run.Hosts()...)
}

// ReachesAnyRequest reports whether an edit changes a rule or a condition, which may take or free
// requests that read nothing like the skill.
func (e Edit) ReachesAnyRequest(run *record.Run) bool {
	byRule := slices.ContainsFunc(run.Models, func(m target.Definition) bool { return m.Tiers.Reads("patterns") })
	if e.Kind == Edited {
		return slices.ContainsFunc(e.Fields, func(field string) bool {
			return field == "routing" || field == "steps" || byRule && (field == "patterns" || field == "keywords")
		})
	}
	listing := e.before
	if i := slices.IndexFunc(run.Skills, func(s record.Skill) bool { return s.Name == e.Skill }); e.Kind == Added && i >= 0 {
		listing = &run.Skills[i].Listing
	}
	return byRule && listing != nil && len(listing.Keywords)+len(listing.Patterns) > 0
}
