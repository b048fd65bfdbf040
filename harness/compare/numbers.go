package compare

import (
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
)

// Means are a numeric score on the paired cases, each case counting once.
type Means struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// numberTests lists a test of the suite for each numeric score that has a tolerance.
func numberTests(run *record.Run, pairs []*pair) (tests []Test) {
	for i := range run.Measures {
		measure := &run.Measures[i]
		if measure.Number == nil || !measure.Compared() {
			continue
		}
		scored := slices.DeleteFunc(scoredOn(measure, pairs), func(p *pair) bool {
			before, after := p.means(measure.Name)
			// Where errors may have taken a value away, a gate must know of it.
			return p.assumed || math.IsNaN(before+after) && (measure.Number.Warns || p.answered() && p.Kind() == golden.AgentCase)
		})
		if len(scored) > 0 {
			tests = append(tests, Test{Measure: measure.Name, Of: measure, pairs: scored, Cases: len(scored)})
		}
	}
	return tests
}

func (p *pair) answered() bool {
	return slices.ContainsFunc(p.before, (*record.Trial).Answered) && slices.ContainsFunc(p.after[:p.rated], (*record.Trial).Answered)
}

func (p *pair) means(measure string) (before, after float64) {
	return meanOf(p.Case, p.before, measure), meanOf(p.Case, p.after[:p.rated], measure)
}

// judgeNumbers fails a mean that rose beyond its tolerance, or warns of it. On a noisy target, a sign test on the
// cases must agree. The tests that can fail take a fifth of the level, and the rest is returned.
func judgeNumbers(tests []Test, noisy bool, level float64) (left float64) {
	const share = 0.2
	gated := 0
	for i := range tests {
		if !tests[i].Of.Number.Warns {
			gated++
		}
	}
	for i := range tests {
		t, number := &tests[i], tests[i].Of.Number
		signs, beyond := t.compareMeans()
		rose := t.Means.After > t.Means.Before*(1+*number.Tolerance)
		if noisy {
			t.P = new(stats.SignFlip(signs))
		}
		switch {
		case 2*len(signs) < len(t.pairs):
			t.Finding = Undecided
		case !rose:
			t.Finding = Held
		case number.Warns:
			// The sign test cannot speak for a few cases, so it is enough if each of them rose that far.
			if t.Finding = Held; !noisy || *t.P <= level/float64(len(tests)) || beyond == len(signs) && beyond >= fewestLost {
				t.Finding = Rose
			}
		case noisy && *t.P > level*share/float64(gated):
			t.Finding = Suspect
		default:
			t.Finding = Regressed
		}
	}
	if gated == 0 {
		return level
	}
	return level * (1 - share)
}

// compareMeans returns, for each case with a value on both sides, a pair that is good on the lower side.
// It also counts the cases that rose beyond the tolerance.
func (t *Test) compareMeans() (signs []stats.Pair, beyond int) {
	t.Means = &Means{}
	for _, p := range t.pairs {
		before, after := p.means(t.Measure)
		if math.IsNaN(before + after) {
			continue
		}
		t.Means.Before, t.Means.After = t.Means.Before+before, t.Means.After+after
		sign := stats.Pair{Before: stats.Count{Trials: 1}, After: stats.Count{Trials: 1}}
		if after > before {
			t.Worse, t.WorseCases, sign.Before.Good = t.Worse+1, append(t.WorseCases, p.ID), 1
		} else if after < before {
			t.Better, t.BetterCases, sign.After.Good = t.Better+1, append(t.BetterCases, p.ID), 1
		}
		if after > before*(1+*t.Of.Number.Tolerance) {
			beyond++
		}
		signs = append(signs, sign)
	}
	cases := float64(max(len(signs), 1))
	t.Means.Before, t.Means.After = t.Means.Before/cases, t.Means.After/cases
	return signs, beyond
}

// isComparable leaves out an agent's misses. Giving up is cheap, so mending a skill would look like a rise.
func isComparable(c *golden.Case, trial *record.Trial) bool {
	return trial.Passed() || trial.Answered() && c.Kind() != golden.AgentCase
}

// meanOf is NaN when no trial has the score.
func meanOf(c *golden.Case, trials []*record.Trial, name string) float64 {
	var sum, count float64
	for _, trial := range trials {
		if isComparable(c, trial) && trial.Scores.Find(name) != nil {
			sum, count = sum+trial.Scores.Find(name).Value, count+1
		}
	}
	return sum / count
}
