// Package compare pairs a run with its baseline case by case, and tells real changes from noise.
package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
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
	c := &Comparison{Models: []Model{}, Edits: EditsSince(run.Baseline.Listings(), hadTiers, run)}
	for _, edit := range c.Edits {
		if edit.Kind == Removed {
			c.GoneSkills = append(c.GoneSkills, edit.Skill)
		}
	}
	earlier := c.pairCases(run)
	counterparts := c.pairModels(run)
	tested := 0
	for _, model := range run.Models {
		if counterparts[model.Name] != nil && model.Noisy {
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
		numbers := numberTests(run, pairs)
		level := FalseAlarmRate / float64(max(tested, 1))
		level = judgeNumbers(numbers, model.Definition.Noisy, level)
		if !model.Definition.Noisy {
			judgeByTolerance(run, compared.Tests)
		} else {
			judgeBySignificance(run, compared.Tests, level)
			compared.Sensitivity = sensitivityOf(run, compared.Tests)
		}
		for i := range compared.Tests {
			compared.Tests[i].explain(run, model.Name)
		}
		compared.Tests = append(compared.Tests, numbers...)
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
		case !before.Pairs(now):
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

func (c *Comparison) pairModels(run *record.Run) map[string]*record.BaselineModel {
	earlier := run.Baseline.Definitions()
	counterparts, taken := map[string]*record.BaselineModel{}, map[int]bool{}
	for _, now := range run.Models {
		if i := now.Counterpart(run.Models, earlier); i >= 0 {
			counterparts[now.Name], taken[i] = &run.Baseline.Models[i], true
		} else {
			c.NewModels = append(c.NewModels, now.Name)
		}
	}
	for i, before := range earlier {
		if !taken[i] {
			c.GoneModels = append(c.GoneModels, before.Name)
		}
	}
	return counterparts
}

// pair is one case's trials on both sides.
type pair struct {
	*golden.Case
	before, after []*record.Trial // after is by repeat, confirmation trials included, and nil where one never ran
	rated         int             // how many of after count in the rates
}

func pairTrials(run *record.Run, now *summary.Model, earlier map[string]*record.BaselineCase, model string) []*pair {
	var pairs []*pair
	rescore := grade.Rescorer(run.Neutral)
	for i := range now.Rows {
		row := &now.Rows[i]
		before := earlier[row.Case.ID]
		if before == nil || len(before.Answers[model]) == 0 {
			continue
		}
		p := &pair{Case: row.Case, rated: now.Results[i].Trials}
		p.after = row.First(max(p.rated, len(row.Trials)))
		for _, answer := range before.Answers[model] {
			trial := answer.Trial()
			if trial.Answered() {
				trial.Scores = rescore(p.Case, &trial.Transcript, trial.Scores)
			}
			p.before = append(p.before, slices.Repeat([]*record.Trial{&trial}, answer.Trials)...)
		}
		pairs = append(pairs, p)
	}
	return pairs
}
