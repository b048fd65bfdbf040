package record

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Inputs are hashes of all that decides a run's trials. Two records may be joined only if theirs are equal.
type Inputs struct {
	Skills  string `json:"skills"`
	Content string `json:"content,omitempty"` // of every skill
	Cases   string `json:"cases"`             // before any sharding
	Models  string `json:"models"`
	Scoring string `json:"scoring"`
	Judge   string `json:"judge,omitempty"`
}

// HashInputs fingerprints a run whose cases are not yet sharded. Where files lie does not matter.
func HashInputs(run *Run) Inputs {
	models := slices.Clone(run.Models)
	slices.SortFunc(models, func(a, b target.Definition) int { return strings.Compare(a.Name, b.Name) })
	for i := range models {
		models[i] = models[i].Settings()
		models[i].Prices = nil
	}
	scoring := []any{run.Repeat, run.Neutral}
	if run.TaskSettings != "" {
		scoring = append(scoring, run.TaskSettings, run.Live)
	}
	if run.Base != nil {
		scoring = append(scoring, run.Base.Tree)
	}
	if len(run.LiveSkills) > 0 {
		scoring = append(scoring, run.LiveSkills)
	}
	if len(run.LiveOnce) > 0 {
		scoring = append(scoring, "once", run.LiveOnce)
	}
	judge := ""
	if run.Judge != nil {
		judge = hash.Of([]any{run.Judge.Hash(), run.Judge.Prompt})
	}
	return Inputs{
		Judge:  judge,
		Skills: hash.Of(run.ListingsInUse()), Cases: hashCases(run.Cases), Models: hash.Of(models),
		Scoring: hash.Of(scoring), Content: hash.Each(len(run.Skills), func(i int) any { return run.Skills[i].Content }),
	}
}

// hashCases takes them in the order of their ids, and copies one at a time, as a suite may be large.
func hashCases(cases []golden.Case) string {
	byID := make([]*golden.Case, len(cases))
	for i := range cases {
		byID[i] = &cases[i]
	}
	slices.SortFunc(byID, func(a, b *golden.Case) int { return strings.Compare(a.ID, b.ID) })
	var placeless golden.Case
	return hash.Each(len(byID), func(i int) any {
		placeless = *byID[i]
		placeless.Source = problem.Position{}
		return &placeless
	})
}

// Difference names what differs between two sets of inputs, or is "" when nothing does.
func (a Inputs) Difference(b Inputs) string {
	var names []string
	for _, part := range []struct {
		name    string
		differs bool
	}{
		{"skills", a.Skills != b.Skills || a.Content != b.Content && a.Content != "" && b.Content != ""},
		{"cases", a.Cases != b.Cases},
		{"models, endpoints, settings or system prompt", a.Models != b.Models},
		{"judges", a.Judge != b.Judge},
		{"repeats, neutral skills, task settings or base", a.Scoring != b.Scoring},
	} {
		if part.differs {
			names = append(names, part.name)
		}
	}
	return strings.Join(names, " and the ")
}
