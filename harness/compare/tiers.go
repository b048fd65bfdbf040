package compare

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/harness/record"
)

// TierChanges describes each way in which a model's tiers differ now.
func TierChanges(was, now record.Model) []string {
	changes := tiers.Changes(was.Tiers, now.Tiers)
	if was.Ranker != nil && now.Ranker != nil && was.RankerHash() != now.RankerHash() {
		changes = append(changes, "the model that draws up the shortlist, "+now.Ranker.Name+", is set up differently")
	}
	return changes
}

// ReachesAnyRequest reports whether an edit changes a rule or a condition, which may take or free
// requests that read nothing like the skill.
func (e Edit) ReachesAnyRequest(run *record.Run) bool {
	byRule := slices.ContainsFunc(run.Models, func(m record.Model) bool { return m.Tiers.Reads("patterns") })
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
