package compare

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/worddiff"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// EditKind is what happened to a skill.
type EditKind string

// The kinds of edit. Hiding a skill from routing removes it.
const (
	Added   EditKind = "added"
	Removed EditKind = "removed"
	Edited  EditKind = "edited"
)

// Edit is a change to what routers see of one skill.
type Edit struct {
	Skill           string   `json:"skill"`
	Kind            EditKind `json:"kind"`
	Fields          []string `json:"fields,omitempty"`
	DescriptionDiff string   `json:"description_diff,omitempty"` // by words, as [-gone-] and {+new+}

	before *skills.Listing
}

// Edits lists how the offered skills differ between two catalogues, by name.
// seenBy holds the host of each model, as Header.Hosts gives them.
func Edits(before, after []skills.Listing, seenBy ...hosts.Name) []Edit {
	earlier := map[string]*skills.Listing{}
	for _, listing := range offeredToAny(before, seenBy) {
		earlier[listing.Name] = &listing
	}
	var edits []Edit
	for _, now := range offeredToAny(after, seenBy) {
		was := earlier[now.Name]
		delete(earlier, now.Name)
		if was == nil {
			edits = append(edits, Edit{Skill: now.Name, Kind: Added})
		} else if !record.HiddenFrom(seenBy, *was) && record.HiddenFrom(seenBy, now) {
			edits = append(edits, Edit{Skill: now.Name, Kind: Removed, before: was})
		} else if fields := append(editedFields(was, &now), editedViews(was, &now, seenBy)...); len(fields) > 0 {
			edits = append(edits, Edit{Skill: now.Name, Kind: Edited, Fields: fields, DescriptionDiff: worddiff.Line(was.Description, now.Description), before: was})
		}
	}
	for name, was := range earlier {
		edits = append(edits, Edit{Skill: name, Kind: Removed, before: was})
	}
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Skill, b.Skill) })
	return edits
}

func editedFields(was, now *skills.Listing) []string {
	var fields []string
	if was.Description != now.Description {
		fields = append(fields, "description")
	}
	if !jsonvalue.SameText(was.InputSchema, now.InputSchema) || !reflect.DeepEqual(was.Strict, now.Strict) {
		fields = append(fields, "input_schema")
	}
	if !slices.Equal(was.Examples, now.Examples) {
		fields = append(fields, "examples")
	}
	if !slices.Equal(was.Keywords, now.Keywords) {
		fields = append(fields, "keywords")
	}
	if was.Priority != now.Priority {
		fields = append(fields, "priority_level")
	}
	if !was.Routing.Equal(now.Routing) {
		fields = append(fields, "routing")
	}
	if !slices.Equal(was.Patterns, now.Patterns) {
		fields = append(fields, "patterns")
	}
	if len(was.Steps) > 0 && len(now.Steps) > 0 && !slices.Equal(was.Steps, now.Steps) { // a run without tiers has none
		fields = append(fields, "steps")
	}
	return fields
}

// SeenBy reports whether the edit changes what a target is shown.
func (e Edit) SeenBy(d target.Definition) bool {
	return e.Kind != Edited || slices.ContainsFunc(e.Fields, func(field string) bool {
		if strings.HasPrefix(field, viewPrefix) {
			return field == viewField(d.Host())
		}
		return d.Sees(field)
	})
}

// Undo returns the catalogue as it would be without this one edit.
func (e Edit) Undo(listings []skills.Listing) []skills.Listing {
	undone := slices.DeleteFunc(slices.Clone(listings), func(l skills.Listing) bool { return l.Name == e.Skill })
	if e.before != nil {
		undone = append(undone, *e.before)
	}
	slices.SortFunc(undone, func(a, b skills.Listing) int { return cmp.Compare(a.Name, b.Name) })
	return undone
}

func modelChanges(before *record.BaselineModel, now *summary.Model) (changes []string) {
	if len(before.Served) > 0 && len(now.Served) > 0 && !slices.Equal(before.Served, now.Served) {
		was, is := strings.Join(before.Served, ", "), strings.Join(now.Served, ", ")
		changes = append(changes, fmt.Sprintf("served model: %s -> %s", was, is))
	}
	return append(changes, target.Changes(before.Definition, now.Definition)...)
}
