package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// Kind is the way in which a trial missed.
type Kind string

// The kinds of miss.
const (
	WrongSkill     Kind = "wrong skill"
	CalledNothing  Kind = "called nothing"
	MissingSkill   Kind = "missing skill" // of several that must all fire
	WrongArguments Kind = "wrong arguments"
	FalseTrigger   Kind = "false trigger"
	Malformed      Kind = "malformed"
	Mismatch       Kind = "mismatch" // of a skill or workflow case
	OverBudget     Kind = "hidden by the budget"
	Errored        Kind = "error"
)

// Result is one case on one model.
type Result struct {
	*golden.Case
	Tally   Tally `json:"-"` // a good trial has the right choice, and no wrong argument
	Choice  Tally `json:"-"` // of the choice alone
	Correct int   `json:"correct"`
	Errors  int   `json:"errors"` // or never run
	Trials  int   `json:"trials"`

	// The rest describe the commonest miss, and are empty when there was none.
	Kind   Kind   `json:"kind,omitempty"`
	Got    string `json:"got,omitempty"`    // a record.AnswerName
	Detail string `json:"detail,omitempty"` // the model's text, or what was wrong with the reply
	// These two are set where there are tiers.
	DecidedBy route.Tier `json:"decided_by,omitempty"`
	LostAt    route.Tier `json:"lost_at,omitempty"`
}

func resultOf(row *Row, scores []golden.Score) Result {
	result := Result{Case: row.Case, Trials: len(scores)}
	var seen map[string]int
	commonest := -1
	for repeat, score := range scores {
		result.Tally.Count(score.Outcome != golden.Error, score.Passed())
		result.Choice.Count(score.Outcome != golden.Error, score.Outcome == golden.Correct)
		trial := row.Trial(repeat)
		if trial == nil || score.Passed() {
			continue
		}
		if seen == nil {
			seen = map[string]int{}
		}
		name := record.AnswerTo(row.Case, trial.Answer())
		if score.Outcome != golden.Error { // any real miss says more than an error
			seen[name]++
		}
		if seen[name] > commonest {
			commonest, result.Got = seen[name], name
			result.Kind, result.Detail = Describe(trial, score)
			if result.DecidedBy, result.LostAt = "", LostAt(row.Case, trial, score); result.LostAt != "" {
				result.DecidedBy = trial.Tiers.DecidedBy
			}
		}
	}
	result.Correct, result.Errors = result.Tally.Good, result.Tally.Unknown
	return result
}

// Describe says how a trial that was not correct missed.
func Describe(trial *record.Trial, score golden.Score) (Kind, string) {
	switch {
	case score.Outcome == golden.Error:
		return Errored, trial.Error
	case len(trial.Overrun.Wanted) > 0 && !score.FalseTrigger:
		if trial.Overrun.Hidden == 0 {
			return OverBudget, "the host does not offer " + strings.Join(trial.Overrun.Wanted, ", ") + " to the model"
		}
		return OverBudget, "the listing budget hid " + strings.Join(trial.Overrun.Wanted, ", ") + " from the model"
	case score.Outcome == golden.Malformed && trial.Text != "":
		return Malformed, trial.Malformed + ": " + trial.Text
	case score.Outcome == golden.Malformed:
		return Malformed, trial.Malformed
	case len(trial.Mismatches) > 0:
		return Mismatch, strings.Join(trial.Mismatches, "; ")
	case score.Arguments == golden.Wrong:
		return WrongArguments, strings.Join(trial.Arguments.Problems, "; ")
	case score.FalseTrigger:
		return FalseTrigger, ""
	case len(score.Unwanted) > 0:
		return WrongSkill, ""
	case len(score.Missing) > 0 && len(trial.Fired) > 0:
		return MissingSkill, strings.Join(score.Missing, " and ") + " did not fire"
	default:
		return CalledNothing, trial.Text
	}
}

// sortWorstFirst puts gated cases first and weak ones last. Between them come
// those that missed most often, then those of the weakest skills.
func sortWorstFirst(misses []Result, book *skillBook) {
	gated := func(r Result) int {
		if r.Tally.Bad > 0 && (r.Critical || r.Pass != nil) {
			return 0
		}
		if r.Weak {
			return 2
		}
		return 1
	}
	slices.SortStableFunc(misses, func(a, b Result) int {
		return cmp.Or(cmp.Compare(gated(a), gated(b)), cmp.Compare(b.Tally.Bad, a.Tally.Bad), cmp.Compare(book.health(a.Case), book.health(b.Case)))
	})
}
