// Package summary derives each model's figures from a run record. Models are never pooled,
// and extra trials stay out of every rate.
package summary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// Model is what one model did in a run.
type Model struct {
	Name    string `json:"model"`
	Cases   int    `json:"cases"`
	Planned int    `json:"planned"`
	Trials  int    `json:"trials"` // run, errors included
	Errors  int    `json:"errors"`
	// Malformed trials are scored, as misses and false triggers.
	Malformed int `json:"malformed"`

	Accuracy         stats.Rate            `json:"accuracy"`
	FalseTriggerRate stats.Rate            `json:"false_trigger_rate"`
	FalseTriggersBy  map[string]stats.Rate `json:"false_trigger_rate_by_kind"`
	PassRate         stats.Rate            `json:"pass_rate"`
	RecallAt         map[string]*float64   `json:"recall_at,omitempty"`
	// ArgumentRate is the share of right arguments among the right choices; nil where no case expects arguments.
	ArgumentRate *stats.Rate `json:"argument_rate,omitempty"`
	// ArgumentsUngiven counts the right choices that came with no arguments to judge. OnlyChooses is set if all did.
	ArgumentsUngiven int  `json:"arguments_ungiven,omitempty"`
	OnlyChooses      bool `json:"-"`
	// WeakLabels is the share of correct trials among the cases with weak labels, which are in no other rate.
	WeakLabels *stats.Rate `json:"weak_label_rate,omitempty"`
	// The share of trials that went as expected; nil where there are no such cases.
	SkillSuccess    *stats.Rate `json:"skill_success_rate,omitempty"`
	WorkflowSuccess *stats.Rate `json:"workflow_success_rate,omitempty"`

	Tiers *Tiers `json:"tiers,omitempty"`

	Spending
	Skills     []Skill     `json:"skills"`
	Confusions []Confusion `json:"confusions"`
	Misses     []Result    `json:"misses"` // cases with a trial that was not correct, worst first
	Flaky      []string    `json:"flaky"`  // ids of the cases that went both ways
	TopErrors  []Counted   `json:"top_errors,omitempty"`
	Listing    *Listing    `json:"listing,omitempty"` // nil without a listing budget

	Definition record.Model `json:"-"`
	Rows       []Row        `json:"-"`
	Results    []Result     `json:"-"` // of every case, in the run's order
	Positives  Group        `json:"-"`
	Negatives  Group        `json:"-"`
	Arguments  Group        `json:"-"`
}

// Counted is how often something occurred.
type Counted struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// MostFirst sorts counts.
func MostFirst(counts map[string]int) []Counted {
	sorted := make([]Counted, 0, len(counts))
	for name := range maps.Keys(counts) {
		sorted = append(sorted, Counted{Name: name, Count: counts[name]})
	}
	slices.SortFunc(sorted, func(a, b Counted) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	return sorted
}

// Of summarises each model of a run.
func Of(run *record.Run) []Model {
	models := make([]Model, len(run.Models))
	for i, definition := range run.Models {
		models[i] = summarise(run, definition)
	}
	return models
}

func summarise(run *record.Run, definition record.Model) Model {
	m := Model{
		Name: definition.Name, Definition: definition, Cases: len(run.Cases),
		Rows: Rows(run, definition.Name), Results: make([]Result, len(run.Cases)), Spending: spendingOf(run, definition),
		Misses: []Result{}, Flaky: []string{},
	}
	bySkill := newSkillBook(run)
	var arguments argumentBook
	var nothingExpected, skillForbidden, passing, weak Group
	errors, tasks := map[string]int{}, map[golden.Kind]*Group{golden.SkillCase: {}, golden.WorkflowCase: {}}
	for i := range m.Rows {
		row := &m.Rows[i]
		scores := make([]golden.Score, RatedTrials(row.Case, definition, run.Repeat))
		m.Planned += len(scores)
		var quiet, verdict Tally
		for repeat := range scores {
			trial := row.Trial(repeat)
			score := row.Case.Score(trial.Answer(), run.Neutral)
			scores[repeat] = score
			quiet.Count(score.Outcome != golden.Error, !score.FalseTrigger)
			m.countTrial(trial, errors)
		}
		result := resultOf(row, scores)
		m.Results[i] = result
		if result.Tally.Good < len(scores) && result.Got != "" {
			m.Misses = append(m.Misses, result)
		}
		if row.Case.Weak {
			weak.Add(result.Tally)
			bySkill.addWeak(row.Case)
			continue
		}
		bySkill.add(row, scores, result.Choice)
		arguments.add(row.Case, scores, bySkill)
		if row.Case.Task != nil {
			tasks[row.Case.Kind()].Add(result.Tally)
		}
		if row.Case.Positive() {
			m.Positives.Add(result.Choice)
		}
		if row.Case.Negative() {
			m.Negatives.Add(quiet)
		}
		if row.Case.ExpectsNothing() {
			nothingExpected.Add(quiet)
		} else if row.Case.Negative() {
			skillForbidden.Add(quiet)
		}
		verdict.Count(result.Tally.Passes() || result.Tally.Fails(), result.Tally.Passes())
		passing.Add(verdict)
		if result.Tally.Good > 0 && result.Tally.Bad > 0 {
			m.Flaky = append(m.Flaky, row.Case.ID)
		}
	}
	m.Accuracy, m.FalseTriggerRate, m.PassRate = m.Positives.GoodRate(), m.Negatives.BadRate(), passing.GoodRate()
	m.FalseTriggersBy = map[string]stats.Rate{"no_skill": nothingExpected.BadRate(), "not": skillForbidden.BadRate()}
	m.WeakLabels = weak.rateIfAny()
	m.SkillSuccess, m.WorkflowSuccess = tasks[golden.SkillCase].rateIfAny(), tasks[golden.WorkflowCase].rateIfAny()
	if definition.Ranks() || definition.Router != nil && slices.ContainsFunc(m.Rows, ranked) {
		m.RecallAt = recallAt(m.Rows)
	}
	m.Listing = listingOf(run, &m)
	m.Skills, m.Confusions = bySkill.finish()
	arguments.finish(&m)
	m.Tiers = tiersOf(run, &m)
	m.TopErrors = MostFirst(errors)[:min(len(errors), 3)]
	sortWorstFirst(m.Misses, bySkill)
	return m
}

func (m *Model) countTrial(trial *record.Trial, errors map[string]int) {
	if trial == nil {
		return
	}
	m.Trials++
	switch trial.Outcome {
	case golden.Error:
		m.Errors++
		errors[trial.Error]++
	case golden.Malformed:
		m.Malformed++
	default:
	}
}

// recallAt is the share of positives with an expected skill among the first candidates,
// before any abstention.
func recallAt(rows []Row) map[string]*float64 {
	recall := map[string]*float64{}
	for name, depth := range map[string]int{"1": 1, "5": 5, "10": 10} {
		hits, total := 0, 0
		for i := range rows {
			trial := rows[i].Trial(0)
			if trial == nil || !rows[i].Case.Positive() || rows[i].Case.Weak {
				continue
			}
			total++
			c, found := rows[i].Case, 0
			for _, candidate := range trial.Candidates[:min(depth, len(trial.Candidates))] {
				if slices.Contains(c.Expect, candidate.Skill) {
					found++
				}
			}
			if found == len(c.Expect) || found > 0 && !c.All {
				hits++
			}
		}
		recall[name] = stats.NewRate(hits, total, total).Value
	}
	return recall
}

func ranked(row Row) bool { return row.Trial(0) != nil && len(row.Trial(0).Candidates) > 0 }
