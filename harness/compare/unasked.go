package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
)

// unasked is the cases that expect no skill. Every skill is tested on all of them, but fires on few,
// and a case that it never fired on has no say in its test. Those are only counted.
type unasked struct {
	all     []*pair
	errored []*pair            // have a say in every test, since any skill might have fired
	firedOn map[string][]*pair // of the others, by skill
	clean   idle               // the others, added up
}

// idle stands for the cases on which a skill stayed quiet in every trial.
type idle struct {
	of             *unasked
	cases          int
	before, after  int // trials
	ranInEveryCase int // trials, confirmations included
}

func newUnasked(measure *grade.Measure, pairs []*pair) *unasked {
	u := &unasked{all: pairs, firedOn: map[string][]*pair{}}
	u.clean = idle{of: u, ranInEveryCase: math.MaxInt}
	for _, p := range pairs {
		trials := slices.Concat(p.before, p.base, p.after)
		if slices.ContainsFunc(trials, func(t *record.Trial) bool { return !t.Answered() }) {
			u.errored = append(u.errored, p)
			continue
		}
		u.clean.add(p, 1)
		if !p.assumed {
			u.clean.ranInEveryCase = min(u.clean.ranInEveryCase, len(p.after), cmp.Or(len(p.base), len(p.after)))
		}
		for _, trial := range trials {
			for _, skill := range cmp.Or(trial.Scores.Find(measure.Name), &grade.Score{}).Against {
				if fired := u.firedOn[skill]; len(fired) == 0 || fired[len(fired)-1] != p {
					u.firedOn[skill] = append(fired, p)
				}
			}
		}
	}
	return u
}

func (i *idle) add(p *pair, sign int) {
	i.cases, i.before, i.after = i.cases+sign, i.before+sign*len(p.before), i.after+sign*p.rated
}

// split returns the cases that have a say in a skill's test, and the rest.
func (u *unasked) split(skill string) ([]*pair, idle) {
	rest := u.clean
	for _, p := range u.firedOn[skill] {
		rest.add(p, -1)
	}
	return slices.Concat(u.firedOn[skill], u.errored), rest
}

// size is the number of cases in a test.
func (t *Test) size() int { return len(t.pairs) + t.idle.cases }

// everyPair includes the idle cases, which a confirmation must ask too. It may name a case twice.
func (t *Test) everyPair() []*pair {
	if t.idle.of == nil {
		return t.pairs
	}
	return slices.Concat(t.pairs, t.idle.of.all)
}

func (t *Test) baselineRepeat() int {
	if len(t.pairs) > 0 {
		return len(t.pairs[0].before)
	}
	return t.idle.before / t.idle.cases
}
