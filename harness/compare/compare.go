// Package compare pairs a run with its baseline case by case, and tells real changes from noise.
package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// Comparison is a run held against its baseline.
type Comparison struct {
	Models     []Model  `json:"models"`
	NewModels  []string `json:"new_models,omitempty"`
	GoneModels []string `json:"gone_models,omitempty"`
	GoneSkills []string `json:"gone_skills,omitempty"`
	Edits      []Edit   `json:"skill_edits,omitempty"`
	// These cases are not paired.
	Added      []string `json:"added_cases,omitempty"`
	Removed    []string `json:"removed_cases,omitempty"`
	Relabelled []string `json:"relabelled_cases,omitempty"` // another label, input or context under the same id
}

// Model is one model of the run with its counterpart in the baseline.
type Model struct {
	Name         string       `json:"model"`
	BaselineName string       `json:"baseline_model"`
	Paired       int          `json:"paired_cases"`
	Changes      []string     `json:"changes,omitempty"` // of the model and how it is asked
	Tests        []Test       `json:"tests"`
	Flips        []Flip       `json:"flips"`
	Sensitivity  *Sensitivity `json:"sensitivity,omitempty"`
}

// Find returns the comparison of a model, or nil. It is safe on a nil comparison.
func (c *Comparison) Find(model string) *Model {
	if c == nil {
		return nil
	}
	for i := range c.Models {
		if c.Models[i].Name == model {
			return &c.Models[i]
		}
	}
	return nil
}

// Of compares a run with the baseline in its header, and returns nil when there is none.
func Of(run *record.Run, models []summary.Model) *Comparison {
	if run.Baseline == nil {
		return nil
	}
	hadTiers := slices.ContainsFunc(run.Baseline.Models, func(m record.BaselineModel) bool { return m.Tiers != nil })
	c := &Comparison{Models: []Model{}, Edits: EditsSince(run.Baseline.Skills, hadTiers, run)}
	for _, edit := range c.Edits {
		if edit.Kind == Removed {
			c.GoneSkills = append(c.GoneSkills, edit.Skill)
		}
	}
	earlier := c.pairCases(run)
	counterparts := c.pairModels(run)
	tested := 0
	for _, model := range run.Models {
		if counterparts[model.Name] != nil && !model.Ranks() {
			tested++
		}
	}
	for i := range models {
		model, before := &models[i], counterparts[models[i].Name]
		if before == nil {
			continue
		}
		pairs := pairTrials(run, model, earlier, before.Name)
		compared := Model{Name: model.Name, BaselineName: before.Name, Paired: len(pairs), Changes: modelChanges(before, model), Flips: flips(pairs)}
		compared.Tests = scopes(run, pairs)
		if model.Definition.Ranks() {
			judgeByTolerance(run, compared.Tests)
		} else {
			judgeBySignificance(run, compared.Tests, FalseAlarmRate/float64(tested))
			compared.Sensitivity = sensitivityOf(run, compared.Tests)
		}
		for i := range compared.Tests {
			compared.Tests[i].explain(run, model.Name)
		}
		c.Models = append(c.Models, compared)
	}
	return c
}

// Check refuses a baseline that has nothing to say about the run.
func Check(run *record.Run) error {
	var c Comparison
	if counterparts := c.pairModels(run); len(counterparts) == 0 && run.Unmeasured == nil {
		return fmt.Errorf("no model pairs with the baseline: it has %s and the run has %s (builtin pairs only with itself, and so does a custom router)",
			strings.Join(c.GoneModels, ", "), strings.Join(c.NewModels, ", "))
	}
	// A shard, or the cases of a few changed skills, may all be new.
	if len(c.pairCases(run)) == 0 && run.Selection.Changed == nil && run.Selection.Shard.Count == 0 {
		return fmt.Errorf("no case pairs with the baseline: %d are new and %d relabelled; save the baseline again", len(c.Added), len(c.Relabelled))
	}
	return nil
}

func (c *Comparison) pairCases(run *record.Run) map[string]*record.BaselineCase {
	unmatched := make(map[string]*record.BaselineCase, len(run.Baseline.Cases))
	for i := range run.Baseline.Cases {
		unmatched[run.Baseline.Cases[i].ID] = &run.Baseline.Cases[i]
	}
	paired := make(map[string]*record.BaselineCase, len(run.Cases))
	for i := range run.Cases {
		now := &run.Cases[i]
		switch before := unmatched[now.ID]; {
		case before == nil:
			c.Added = append(c.Added, now.ID)
		case before.Input != now.Input || !slices.Equal(before.Expect, now.Expect) || !slices.Equal(before.Not, now.Not) || before.Task.Written() != now.Task.Written(),
			before.Terms != now.Terms():
			c.Relabelled = append(c.Relabelled, now.ID)
		default:
			paired[now.ID] = before
		}
		delete(unmatched, now.ID)
	}
	for _, before := range run.Baseline.Cases {
		if unmatched[before.ID] != nil && !run.Selection.Partial() {
			c.Removed = append(c.Removed, before.ID)
		}
	}
	return paired
}

// pairModels pairs by name, or the one language model of each side with the other's.
func (c *Comparison) pairModels(run *record.Run) map[string]*record.BaselineModel {
	var languageBefore []*record.BaselineModel
	for i, before := range run.Baseline.Models {
		if before.Endpoint != nil {
			languageBefore = append(languageBefore, &run.Baseline.Models[i])
		}
	}
	languageNow := slices.DeleteFunc(slices.Clone(run.Models), func(m record.Model) bool { return m.Endpoint == nil })
	counterparts, taken := map[string]*record.BaselineModel{}, map[string]bool{}
	for _, now := range run.Models {
		i := slices.IndexFunc(run.Baseline.Models, func(before record.BaselineModel) bool {
			return before.Name == now.Name && (before.Endpoint == nil) == (now.Endpoint == nil) && (before.Router == nil) == (now.Router == nil) &&
				before.Embeds() == now.Embeds()
		})
		switch {
		case i >= 0:
			counterparts[now.Name] = &run.Baseline.Models[i]
		case now.Endpoint != nil && len(languageNow) == 1 && len(languageBefore) == 1 && languageBefore[0].Embeds() == now.Embeds():
			counterparts[now.Name] = languageBefore[0]
		default:
			c.NewModels = append(c.NewModels, now.Name)
			continue
		}
		taken[counterparts[now.Name].Name] = true
	}
	for _, before := range run.Baseline.Models {
		if !taken[before.Name] {
			c.GoneModels = append(c.GoneModels, before.Name)
		}
	}
	return counterparts
}

// pair is one case's trials on both sides.
type pair struct {
	*golden.Case
	before, after []answered // after is by repeat, confirmation trials included
	rated         int        // how many of after count in the rates
}

type answered struct {
	golden.Answer
	golden.Score
	ran bool
}

func pairTrials(run *record.Run, now *summary.Model, earlier map[string]*record.BaselineCase, model string) []*pair {
	var pairs []*pair
	for i := range now.Rows {
		row := &now.Rows[i]
		before := earlier[row.Case.ID]
		if before == nil || len(before.Answers[model]) == 0 {
			continue
		}
		p := &pair{Case: row.Case, rated: now.Results[i].Trials}
		for _, counted := range summary.MostFirst(before.Answers[model]) {
			answer := record.ParseAnswer(counted.Name)
			p.before = append(p.before, slices.Repeat([]answered{{answer, p.Score(answer, run.Neutral), true}}, counted.Count)...)
		}
		for repeat := range max(p.rated, len(row.Trials)) {
			trial := row.Trial(repeat)
			p.after = append(p.after, answered{trial.Answer(), p.Score(trial.Answer(), run.Neutral), trial != nil})
		}
		pairs = append(pairs, p)
	}
	return pairs
}
