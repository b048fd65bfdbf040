package summary

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
)

// Result is one case on one target.
type Result struct {
	*golden.Case
	Tally   Tally `json:"-"` // a good trial missed no score
	Correct int   `json:"correct"`
	Errors  int   `json:"errors"` // or never run
	Trials  int   `json:"trials"`
	// The rest describe the commonest miss, and are empty when there was none.
	Miss   *record.Trial `json:"-"`
	Kind   grade.Kind    `json:"kind,omitempty"`
	Got    string        `json:"got,omitempty"`    // an error is no answer
	Detail string        `json:"detail,omitempty"` // the model's text, or what was wrong with the reply
	// These two are set where there are tiers.
	DecidedBy route.Tier `json:"decided_by,omitempty"`
	LostAt    route.Tier `json:"lost_at,omitempty"`
}

func resultOf(c *golden.Case, trials []*record.Trial) Result {
	tally := TallyOf(trials, nil, "")
	result := Result{Case: c, Tally: tally, Correct: tally.Good, Errors: tally.Unknown, Trials: len(trials)}
	if tally.Good == len(trials) {
		return result
	}
	seen, commonest := map[string]int{}, -1
	for _, trial := range trials {
		if trial == nil || trial.Passed() {
			continue
		}
		name := trial.Answer(c)
		if trial.Answered() { // any real miss says more than an error
			seen[name]++
		}
		if seen[name] > commonest {
			commonest, result.Miss = seen[name], trial
		}
	}
	if result.Miss == nil {
		return result
	}
	result.Kind, result.Detail = grade.Errored, result.Miss.Error
	if result.Miss.Answered() {
		result.Got = result.Miss.Answer(c)
	}
	if score := result.Miss.Scores.Missed(); score != nil {
		result.Kind, result.Detail = cmp.Or(score.Kind, grade.Kind(score.Name)), score.Why
	}
	if result.LostAt = lostAt(c, result.Miss); result.LostAt != "" {
		result.DecidedBy = result.Miss.Tiers.DecidedBy
	}
	return result
}

// explainAbstention says why a router that ranks called nothing, though the right skill may have come first.
func (r *Result) explainAbstention() {
	if r.Kind != grade.CalledNothing || r.Detail != "" || len(r.Miss.Fired) > 0 || len(r.Miss.Candidates) == 0 {
		return
	}
	r.Detail = "every skill scored under the threshold"
	if best := r.Miss.Candidates[0]; best.Score > 0 {
		r.Detail = fmt.Sprintf("the best match, %s, scored under the threshold", best.Skill)
	}
}

// sortWorstFirst puts gated cases first and weak ones last. Between them come
// those that missed most often, then those of the weakest skills.
func sortWorstFirst(misses []Result, bySkill *skillTally) {
	place := func(r Result) int {
		switch {
		case r.Tally.Bad > 0 && (r.Critical || r.Pass != nil):
			return 0
		case r.Weak:
			return 2
		default:
			return 1
		}
	}
	slices.SortStableFunc(misses, func(a, b Result) int {
		if order := cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(b.Tally.Bad, a.Tally.Bad)); order != 0 {
			return order
		}
		return cmp.Compare(bySkill.health(a.Case), bySkill.health(b.Case))
	})
}
