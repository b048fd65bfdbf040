package summary

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/skills"
)

// Tiers is what each tier of a model did, over the scored trials of its routing cases.
type Tiers struct {
	Each []Tier `json:"each"` // in the order that a request meets them
	// Ambiguous counts the trials that rules passed on because they matched more than one answer.
	Ambiguous int `json:"ambiguous"`
	// Unevaluated counts the trials in which each condition had no value, and so hid its skills.
	Unevaluated []Counted `json:"unevaluated,omitempty"`
}

// Tier counts trials. Each is decided by one tier, and each wrong choice is lost by one.
type Tier struct {
	Tier    route.Tier `json:"tier"`
	Decided int        `json:"decided"`
	Correct int        `json:"correct"` // of those that it decided
	Lost    int        `json:"lost"`    // whichever tier decided
}

func tierOrder() []route.Tier {
	return []route.Tier{route.Visibility, route.Rules, route.Weights, route.Shortlist, route.Model}
}

// lostAt returns the tier that lost a trial's expected answer. It is empty for a right choice, an error, or no tiers.
func lostAt(c *golden.Case, trial *record.Trial) route.Tier {
	if miss := trial.Scores.Missed(); trial.Tiers == nil || miss == nil || !grade.OfChoice(miss.Name) {
		return ""
	}
	absent := slices.DeleteFunc(slices.Clone(c.Expect), func(skill string) bool { return slices.Contains(trial.Fired, skill) })
	// Where nothing that was wanted is missing, the fault is in what fired.
	if len(absent) == 0 || !c.All && len(absent) < len(c.Expect) || slices.Contains(c.Expect, skills.NoSkill) {
		if trial.Tiers.DecidedBy == route.Weights && c.ExpectsNothing() {
			return route.Model // weights never decide whether anything fires
		}
		return trial.Tiers.DecidedBy
	}
	order := tierOrder()
	places := make([]int, len(absent))
	for i, skill := range absent {
		places[i] = max(slices.Index(order, trial.Tiers.Lost(skill)), 0)
	}
	if c.All { // lost with the first of them, where any one would do with the last
		return order[slices.Min(places)]
	}
	return order[slices.Max(places)]
}

// tiersOf returns nil for a model whose trials met no tiers.
func tiersOf(m *Model) *Tiers {
	var all Tiers
	decided, correct, lost, unevaluated := map[route.Tier]int{}, map[route.Tier]int{}, map[route.Tier]int{}, map[string]int{}
	for i := range m.Rows {
		row := &m.Rows[i]
		for repeat := range m.Results[i].Trials {
			trial := row.Trial(repeat)
			if !trial.Answered() || trial.Tiers == nil {
				continue
			}
			decided[trial.Tiers.DecidedBy]++
			if at := lostAt(row.Case, trial); at == "" {
				correct[trial.Tiers.DecidedBy]++
			} else {
				lost[at]++
			}
			if len(trial.Tiers.Matched) > 1 {
				all.Ambiguous++
			}
			for _, why := range trial.Tiers.Unevaluated {
				unevaluated[why]++
			}
		}
	}
	for _, tier := range tierOrder() {
		if decided[tier]+lost[tier] > 0 || tier == route.Shortlist && m.Definition.Tiers.Shortlisted() != nil {
			all.Each = append(all.Each, Tier{Tier: tier, Decided: decided[tier], Correct: correct[tier], Lost: lost[tier]})
		}
	}
	if all.Unevaluated = MostFirst(unevaluated); len(decided) == 0 {
		return nil
	}
	return &all
}

// Tiered says which tier decided the commonest miss, and which lost the answer. It is empty where there are none.
func (r Result) Tiered() string {
	switch r.LostAt {
	case "":
		return ""
	case r.DecidedBy:
		return "decided and lost by " + string(r.LostAt)
	default:
		return "decided by " + string(r.DecidedBy) + ", lost by " + string(r.LostAt)
	}
}
