package compare

import (
	"math"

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
		if scored := scoredOn(measure, pairs); len(scored) > 0 {
			tests = append(tests, Test{Measure: measure.Name, Of: measure, pairs: scored, Cases: len(scored)})
		}
	}
	return tests
}

// judgeNumbers fails a mean that rose beyond its tolerance. On a noisy target, a sign test on the cases
// must agree. That takes a fifth of the level, and the rest is returned.
func judgeNumbers(tests []Test, noisy bool, level float64) (left float64) {
	const share = 0.2
	if len(tests) == 0 {
		return level
	}
	for i := range tests {
		t := &tests[i]
		signs := t.compareMeans()
		rose := t.Means.After > t.Means.Before*(1+*t.Of.Number.Tolerance)
		if noisy {
			t.P = new(stats.SignFlip(signs))
		}
		switch {
		case 2*len(signs) < len(t.pairs):
			t.Finding = Undecided
		case !rose:
			t.Finding = Held
		case noisy && *t.P > level*share/float64(len(tests)):
			t.Finding = Suspect
		default:
			t.Finding = Regressed
		}
	}
	return level * (1 - share)
}

// compareMeans returns, for each case with a value on both sides, a pair that is good on the lower side.
func (t *Test) compareMeans() (signs []stats.Pair) {
	t.Means = &Means{}
	for _, p := range t.pairs {
		before, after := meanOf(p.before, t.Measure), meanOf(p.after[:p.rated], t.Measure)
		if math.IsNaN(before + after) {
			continue
		}
		t.Means.Before, t.Means.After = t.Means.Before+before, t.Means.After+after
		sign := stats.Pair{Before: stats.Count{Trials: 1}, After: stats.Count{Trials: 1}}
		if after > before {
			t.Worse, sign.Before.Good = t.Worse+1, 1
		} else if after < before {
			t.Better, sign.After.Good = t.Better+1, 1
		}
		signs = append(signs, sign)
	}
	cases := float64(max(len(signs), 1))
	t.Means.Before, t.Means.After = t.Means.Before/cases, t.Means.After/cases
	return signs
}

// meanOf is NaN when no trial has the score.
func meanOf(trials []*record.Trial, name string) float64 {
	var sum, count float64
	for _, trial := range trials {
		if trial.Answered() && trial.Scores.Find(name) != nil {
			sum, count = sum+trial.Scores.Find(name).Value, count+1
		}
	}
	return sum / count
}
