package compare

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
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
			edits = append(edits, Edit{Skill: now.Name, Kind: Edited, Fields: fields, DescriptionDiff: WordDiff(was.Description, now.Description), before: was})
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
	if !sameJSON(was.InputSchema, now.InputSchema) || !reflect.DeepEqual(was.Strict, now.Strict) {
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

// sameJSON ignores spacing, which a formatter may have added to a committed baseline.
func sameJSON(a, b json.RawMessage) bool {
	a, _ = json.Marshal(a)
	b, _ = json.Marshal(b)
	return bytes.Equal(a, b)
}

// SeenBy reports whether the edit changes what a model is shown.
func (e Edit) SeenBy(m record.Model) bool {
	if slices.ContainsFunc(e.Fields, m.Tiers.Reads) {
		return true
	}
	if m.Router != nil {
		return true // it is handed the whole listing
	}
	if slices.Contains(e.Fields, viewField(m.Host())) {
		return true
	}
	if m.Ranks() {
		isRanked := func(field string) bool { return field != "input_schema" && !strings.HasPrefix(field, viewPrefix) }
		return e.Kind != Edited || slices.ContainsFunc(e.Fields, isRanked)
	}
	return e.Kind != Edited || slices.Contains(e.Fields, "description") || slices.Contains(e.Fields, "input_schema") && m.Endpoint.Offer != model.AsList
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

func modelChanges(before *record.BaselineModel, now *summary.Model) []string {
	changes := TierChanges(record.Model{Tiers: before.Tiers, Ranker: before.Ranker}, now.Definition)
	changes = append(changes, RouterChanges(before.Router, now.Definition.Router)...)
	if len(before.Served) > 0 && len(now.Served) > 0 && !slices.Equal(before.Served, now.Served) {
		changes = append(changes, fmt.Sprintf("served model: %s -> %s", strings.Join(before.Served, ", "), strings.Join(now.Served, ", ")))
	}
	changes = append(changes, ThresholdChanges(before.Threshold, now.Definition.Threshold)...)
	if before.Endpoint != nil {
		changes = append(changes, ConfigChanges(*before.Endpoint, *now.Definition.Endpoint)...)
	}
	return changes
}

// ConfigChanges describes each way in which a model is now asked differently.
func ConfigChanges(was, now model.Config) []string {
	var changes []string
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("%s: %s -> %s", what, cmp.Or(before, "unset"), cmp.Or(after, "unset")))
		}
	}
	note("model", was.ID, now.ID)
	if was.SystemPrompt != now.SystemPrompt {
		changes = append(changes, "system prompt: "+WordDiff(was.SystemPrompt, now.SystemPrompt))
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(was.Settings)), maps.Keys(now.Settings))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !sameJSON(was.Settings[name], now.Settings[name]) {
			note("setting "+name, string(was.Settings[name]), string(now.Settings[name]))
		}
	}
	note("offer", was.Offer.String(), now.Offer.String())
	note("listing budget", was.Budget.String(), now.Budget.String())
	note("api", string(was.API), string(now.API))
	note("query prefix", was.Embedding.QueryPrefix, now.Embedding.QueryPrefix)
	note("passage prefix", was.Embedding.PassagePrefix, now.Embedding.PassagePrefix)
	note("fuse", fmt.Sprint(!was.Embedding.Alone), fmt.Sprint(!now.Embedding.Alone))
	note("api version", was.APIVersion, now.APIVersion)
	note("base URL", was.BaseURL, now.BaseURL)
	return changes
}
