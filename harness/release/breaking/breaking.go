// Package breaking compares two versions of a skill: what changed, which workflows that breaks, and
// the version bump that it needs. What cannot be proved compatible counts as breaking.
package breaking

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// Bump is the part of a version that must rise.
type Bump string

// The bumps, from the least to the greatest.
const (
	None  Bump = "none"
	Patch Bump = "patch"
	Minor Bump = "minor"
	Major Bump = "major"
)

// Change is one difference in a skill's contract. What is a phrase whose subject is Path.
type Change struct {
	Path     string `json:"path"` // such as input.channel or output.rows[].id
	What     string `json:"what"`
	Breaking bool   `json:"breaking"`
}

// Break is a place in a workflow that a change breaks.
type Break struct {
	Workflow string `json:"workflow"`
	// Step is a step's id, "output" for the workflow's output, or empty for the whole.
	Step string           `json:"step,omitempty"`
	Why  string           `json:"why"`
	At   problem.Position `json:"at"`
}

// Report is what a new version of a skill means for those who use it.
type Report struct {
	Skill   string   `json:"skill"`
	From    string   `json:"from,omitempty"`
	To      string   `json:"to,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	Needs   Bump     `json:"needs"`
	// Version is the lowest that is enough. It is empty when the earlier skill has no version.
	Version string `json:"version,omitempty"`
	// Enough is set when To is at least Version, or there is no Version.
	Enough bool    `json:"enough"`
	Breaks []Break `json:"breaks,omitempty"`
}

// Breaking reports whether any change is breaking. Below 1.0.0, Needs does not tell.
func (r Report) Breaking() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Breaking })
}

// Between compares two versions of a skill or workflow. The library holds the workflows, and after
// among its skills; it may have failed to load because of this very change. With no library there are no Breaks.
func Between(before, after *workflow.Skill, library *workflow.Library) Report {
	inputs := schema.CompareInputs(before.InputSchema, after.InputSchema)
	outputs := schema.CompareOutputs(outputSchema(before), outputSchema(after))
	report := Report{Skill: after.Name, From: before.Version, To: after.Version, Needs: None}
	report.Changes = slices.Concat(changes("input", inputs), changes("output", outputs), conduct(before, after))
	switch {
	case report.Breaking():
		report.Needs = Major
	case len(inputs)+len(outputs) > 0:
		report.Needs = Minor
	case len(report.Changes) > 0 || before.Content() != after.Content():
		report.Needs = Patch
	}
	report.settleVersion()
	if library != nil {
		report.Breaks = breaks(library, before, after, effect{inputs: onlyBreaking(inputs), outputs: onlyBreaking(outputs)})
	}
	return report
}

func (r *Report) settleVersion() {
	from, err := semver.NewVersion(r.From)
	if err != nil {
		r.Enough = true
		return
	}
	if r.Needs == Major && from.Major() == 0 {
		r.Needs = Minor
	}
	lowest := map[Bump]semver.Version{None: *from, Patch: from.IncPatch(), Minor: from.IncMinor(), Major: from.IncMajor()}[r.Needs]
	to, err := semver.NewVersion(r.To)
	r.Version, r.Enough = lowest.String(), err == nil && !to.LessThan(&lowest)
}

func outputSchema(skill *workflow.Skill) json.RawMessage {
	if skill.Manifest == nil {
		return nil
	}
	return skill.Manifest.OutputSchema
}

func onlyBreaking(all []schema.Difference) []schema.Difference {
	return slices.DeleteFunc(slices.Clone(all), func(d schema.Difference) bool { return !d.Breaking })
}

func changes(side string, differences []schema.Difference) []Change {
	found := make([]Change, len(differences))
	for i, d := range differences {
		found[i] = Change{Path: pathText(side, d), What: d.What, Breaking: d.Breaking}
	}
	return found
}

func pathText(side string, d schema.Difference) string {
	return strings.ReplaceAll(strings.Join(append([]string{side}, d.Path...), "."), "."+schema.AnyItem, schema.AnyItem)
}
