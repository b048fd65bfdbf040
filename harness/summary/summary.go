// Package summary derives each model's figures from a run record. Models are never pooled,
// and extra trials stay out of every rate.
package summary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/target"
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

	// Scores holds every measure that has cases. The fields below repeat those that have names of their own in reports.
	Scores           map[string]*Figures   `json:"scores"`
	Accuracy         stats.Rate            `json:"accuracy"`
	FalseTriggerRate stats.Rate            `json:"false_trigger_rate"`
	FalseTriggersBy  map[string]stats.Rate `json:"false_trigger_rate_by_kind"`
	PassRate         stats.Rate            `json:"pass_rate"`
	RecallAt         map[string]*float64   `json:"recall_at,omitempty"`
	// ArgumentRate is the share of right arguments among the right choices; nil where no case expects arguments.
	ArgumentRate *stats.Rate `json:"argument_rate,omitempty"`
	// ArgumentsUngiven counts the right choices that came with no arguments to judge.
	ArgumentsUngiven int `json:"arguments_ungiven,omitempty"`
	// WeakLabels is the share of correct trials among the cases with weak labels, which are in no other rate.
	WeakLabels *stats.Rate `json:"weak_label_rate,omitempty"`
	// The share of trials that went as expected; nil where there are no such cases.
	SkillSuccess    *stats.Rate `json:"skill_success_rate,omitempty"`
	WorkflowSuccess *stats.Rate `json:"workflow_success_rate,omitempty"`
	AgentSuccess    *stats.Rate `json:"agent_success_rate,omitempty"`

	Tiers *Tiers `json:"tiers,omitempty"`

	Spending
	Skills     []Skill     `json:"skills"`
	Confusions []Confusion `json:"confusions"`
	Misses     []Result    `json:"misses"` // cases with a trial that was not correct, worst first
	Flaky      []string    `json:"flaky"`  // ids of the cases that went both ways
	TopErrors  []Counted   `json:"top_errors,omitempty"`
	Listing    *Listing    `json:"listing,omitempty"` // nil without a listing budget

	Definition target.Definition `json:"-"`
	Schedule   Schedule          `json:"-"`
	Rows       []Row             `json:"-"`
	Results    []Result          `json:"-"` // of every case, in the run's order
	Figures    []Figures         `json:"-"` // of every measure, in the run's order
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
		models[i] = OfTarget(run, definition)
	}
	return models
}

// OfTarget summarises one of them.
func OfTarget(run *record.Run, definition target.Definition) Model {
	m := Model{
		Name: definition.Name, Definition: definition, Cases: len(run.Cases), Spending: spendingOf(run, definition),
		Schedule: ScheduleOf(run, definition),
		Rows:     Rows(run, definition.Name, ""), Results: make([]Result, len(run.Cases)), Misses: []Result{}, Flaky: []string{},
	}
	for i := range run.Measures {
		m.Figures = append(m.Figures, Figures{Measure: &run.Measures[i]})
	}
	bySkill, errors := newSkillTally(run), map[string]int{}
	for i := range m.Rows {
		c := m.Rows[i].Case
		trials := m.Rows[i].First(m.Schedule.Rated(&m.Rows[i]))
		m.countTrials(trials, errors)
		m.Results[i] = resultOf(c, trials)
		if definition.Ranks {
			m.Results[i].explainAbstention()
		}
		bySkill.addCase(&m.Results[i], trials)
		for _, name := range c.Measures {
			m.Of(name).add(c, trials, bySkill)
		}
		if m.Results[i].Miss != nil {
			m.Misses = append(m.Misses, m.Results[i])
		}
	}
	m.Scores = map[string]*Figures{}
	for i := range m.Figures {
		f := &m.Figures[i]
		if f.finish(definition.Traits); f.Applies > 0 {
			m.Scores[f.Name] = f
		}
	}
	m.nameRates()
	bySkill.finish(&m)
	if definition.Ranks || slices.ContainsFunc(m.Rows, ranked) {
		m.RecallAt = recallAt(m.Rows)
	}
	m.Listing, m.Tiers = listingOf(run, &m), tiersOf(&m)
	m.TopErrors = MostFirst(errors)[:min(len(errors), 3)]
	sortWorstFirst(m.Misses, bySkill)
	return m
}

// nameRates fills in the rates that reports know by name, and those that go by the kind of case.
func (m *Model) nameRates() {
	triggers := m.Of(grade.FalseTriggers)
	var passing, onNoSkill, onNot Group
	byKind := map[golden.Kind]*Group{golden.SkillCase: {}, golden.WorkflowCase: {}, golden.AgentCase: {}}
	for i := range m.Results {
		r := &m.Results[i]
		if r.Weak {
			continue
		}
		var verdict Tally
		verdict.Count(r.Tally.Passes() || r.Tally.Fails(), r.Tally.Passes())
		passing.Add(verdict)
		if r.Tally.Good > 0 && r.Tally.Bad > 0 {
			m.Flaky = append(m.Flaky, r.ID)
		}
		switch trials := m.Rows[i].First(r.Trials); {
		case r.Executes():
			byKind[r.Case.Kind()].Add(r.Tally)
		case r.ExpectsNothing():
			onNoSkill.Add(TallyOf(trials, triggers.Measure, ""))
		case r.Negative():
			onNot.Add(TallyOf(trials, triggers.Measure, ""))
		}
	}
	m.Accuracy, m.FalseTriggerRate, m.PassRate = m.Of(grade.Accuracy).GoodRate(), triggers.BadRate(), passing.GoodRate()
	m.FalseTriggersBy = map[string]stats.Rate{"no_skill": onNoSkill.BadRate(), "not": onNot.BadRate()}
	m.ArgumentRate, m.ArgumentsUngiven = m.Of(grade.Arguments).Rate, m.Of(grade.Arguments).Lacking
	m.WeakLabels = m.Of(grade.WeakLabels).Rate
	m.SkillSuccess, m.WorkflowSuccess = byKind[golden.SkillCase].rateIfAny(), byKind[golden.WorkflowCase].rateIfAny()
	m.AgentSuccess = byKind[golden.AgentCase].rateIfAny()
}

func (m *Model) countTrials(trials []*record.Trial, errors map[string]int) {
	m.Planned += len(trials)
	for _, trial := range trials {
		if trial == nil {
			continue
		}
		m.Trials++
		switch trial.Outcome {
		case golden.Error:
			m.Errors++
			errors[trial.Error]++
		case golden.Malformed:
			m.Malformed++
		}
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
