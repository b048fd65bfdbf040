// Package compare pairs a run with its baseline case by case, and tells real changes from noise.
package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Comparison is a run held against its baseline.
type Comparison struct {
	Models     []Model  `json:"models"`
	NewModels  []string `json:"new_models,omitempty"`
	GoneModels []string `json:"gone_models,omitempty"`
	GoneSkills []string `json:"gone_skills,omitempty"`
	Edits      []Edit   `json:"skill_edits,omitempty"`
	// Rewritten names the skills that changed beyond their listings, and Untested those of them that no case has run.
	Rewritten []string `json:"rewritten_skills,omitempty"`
	Untested  []string `json:"untested_skills,omitempty"`
	// Stripped names the skills that were edited, and have lost most of their cases.
	Stripped []string `json:"stripped_skills,omitempty"`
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

	pairs []*pair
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
	paired := c.pairCases(run)
	c.pairModels(run)
	c.noteSkills(run, paired)
	noisy := 0
	for _, model := range run.Models {
		if model.Noisy && run.Counterpart(model) != nil {
			noisy++
		}
	}
	for i := range models {
		if before := run.Counterpart(models[i].Definition); before != nil {
			compared := Model{Name: models[i].Name, BaselineName: before.Name, Changes: modelChanges(before, &models[i])}
			compared.pairs = pairTrials(run, &models[i], paired, before.Name)
			compared.judge(run, models[i].Definition, c, FalseAlarmRate/float64(max(noisy, 1)))
			c.Models = append(c.Models, compared)
		}
	}
	return c
}

func (m *Model) judge(run *record.Run, on target.Definition, c *Comparison, level float64) {
	edited := c.editedFor(on)
	m.Paired, m.Flips, m.Tests = len(m.pairs), flips(m.pairs), scopes(run, m.pairs, c.Rewritten)
	for i := range m.Tests {
		m.Tests[i].Edited = edited(&m.Tests[i])
	}
	numbers := numberTests(run, m.pairs)
	level = judgeNumbers(numbers, on.Noisy, level)
	if on.Noisy {
		judgeBySignificance(run, m.Tests, level)
		m.Sensitivity = sensitivityOf(run, m.Tests)
		m.Tests = append(m.Tests, lostCases(run, m.Tests)...)
	} else {
		judgeByTolerance(run, m.Tests)
	}
	for i := range m.Tests {
		m.Tests[i].explain(run, m.Name, c.Rewritten)
	}
	m.Tests = append(m.Tests, numbers...)
}

// Test returns the test of a measure for one skill or, with no name, for the suite. It is nil if there is none.
func (m *Model) Test(measure, skill string) *Test {
	for i := 0; m != nil && i < len(m.Tests); i++ {
		if test := &m.Tests[i]; test.Measure == measure && test.Skill == skill && test.Case == "" {
			return test
		}
	}
	return nil
}

// Check refuses a baseline that has nothing to say about the run.
func Check(run *record.Run) error {
	var c Comparison
	if run.Base != nil { // what the ref lacks is new, and is held to the thresholds
		return nil
	}
	isJudged := func(c golden.Case) bool { return c.Judged() }
	if changes := run.JudgeChanges(); len(changes) > 0 && run.Unmeasured == nil && slices.ContainsFunc(run.Cases, isJudged) {
		return fmt.Errorf("the baseline was graded by another judge (%s), so a difference would say nothing about the skills; "+
			"name that judge, or save the baseline again", strings.Join(changes, "; "))
	}
	if c.pairModels(run); len(c.NewModels) == len(run.Models) && run.Unmeasured == nil {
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
	paired, unmatched := run.PairedCases(), map[string]bool{}
	for _, before := range run.Baseline.Cases {
		if paired[before.ID] == nil {
			unmatched[before.ID] = true
		}
	}
	for _, cases := range [][]golden.Case{run.Cases, run.Unasked} {
		for i := range cases {
			if id := cases[i].ID; unmatched[id] {
				c.Relabelled = append(c.Relabelled, id)
				delete(unmatched, id)
			} else if paired[id] == nil {
				c.Added = append(c.Added, id)
			}
		}
	}
	if run.Selection.KnowsAllCases() {
		c.Removed = slices.Sorted(maps.Keys(unmatched))
	}
	return paired
}

func (c *Comparison) pairModels(run *record.Run) {
	taken := map[string]bool{}
	for _, now := range run.Models {
		if before := run.Counterpart(now); before != nil {
			taken[before.Name] = true
		} else {
			c.NewModels = append(c.NewModels, now.Name)
		}
	}
	for _, before := range run.Baseline.Models {
		if !taken[before.Name] {
			c.GoneModels = append(c.GoneModels, before.Name)
		}
	}
}
