package improve

import (
	"context"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/internal/group"
)

// guard is a set of cases that must not pay for a gain.
type guard struct {
	name  string
	cases []family
}

// guardsOf sorts cases by whose they are, so that one skill's gain cannot hide another's loss.
func guardsOf(cases []*golden.Case) (guards []guard) {
	owner := func(c *golden.Case) string {
		switch {
		case c.Critical:
			return "the critical case " + c.ID
		case c.Pass != nil:
			return "the case " + c.ID + ", which has its own threshold"
		case c.Weak:
			return whose(c) + ", by their weak labels"
		default:
			return whose(c)
		}
	}
	for _, same := range group.By(cases, owner) {
		g := guard{name: owner(same[0])}
		for _, c := range same {
			g.cases = append(g.cases, family{c})
		}
		guards = append(guards, g)
	}
	return guards
}

func whose(c *golden.Case) string {
	switch {
	case c.ExpectsNothing():
		return "requests for no skill"
	case len(c.Expect) == 0:
		return "requests that forbid " + strings.Join(c.Not, ", ")
	default:
		return "requests for " + strings.Join(c.Expect, " or ")
	}
}

// Loss is what a candidate costs other requests.
type Loss struct {
	Model string `json:"model"`
	Of    string `json:"of"`
	Change
	// Taken is the rise in the share of their trials in which the skill fired unwanted.
	Taken float64 `json:"taken"`
}

const (
	// lookTrials is how many trials a guard in doubt has on each side at the second look. The third has thrice that.
	lookTrials = 240
	// mostRepeats bounds the second look at a guard with few cases.
	mostRepeats = 24
	// lossLevel is the chance of a false loss from each of the two tests, over all guards.
	lossLevel = 0.02
	// doubtLevel is generous, since a doubt costs only more trials.
	doubtLevel = 0.4
)

// losses finds the guards that pay for a description. Without noise, any net loss counts. With noise, it tests for
// fewer right choices and, which shows far sooner, for more requests taken by the skill. A guard in which the skill
// fires at all gets a second look, and one that is still in doubt a third.
func (plan *Plan) losses(ctx context.Context, on runner.Tester, description string, guards []guard) (found []Loss, _ error) {
	total, first := float64(len(guards)), plan.firstLook(guards)
	for look := 0; len(guards) > 0 && len(found) == 0; look++ {
		var all []family
		repeats := map[*golden.Case]int{}
		for _, g := range guards {
			second := max(2*first, min(lookTrials/len(g.cases), mostRepeats))
			for _, f := range g.cases {
				all, repeats[f[0]] = append(all, f), []int{first, second, 3 * second}[look]
			}
		}
		both, err := plan.bothSides(ctx, on, description, all, func(f family) int { return repeats[f[0]] })
		if err != nil {
			return nil, err
		}
		level := []float64{lossLevel / 10, lossLevel / 10, lossLevel}[look]
		var doubtful []guard
		for _, g := range guards {
			right, untaken, err := paired(on, both[:len(g.cases)])
			if both = both[len(g.cases):]; err != nil {
				return nil, err
			}
			loss := Loss{Model: on.Name, Of: g.name, Change: changeIn(right), Taken: -changeIn(untaken).gain()}
			lost, taken := stats.Stratified(right), stats.Stratified(untaken)
			fires := slices.ContainsFunc(untaken, func(p stats.Pair) bool { return p.After.Good < p.After.Trials })
			switch {
			case !on.Noisy && loss.gain() < 0, on.Noisy && (lost < level/total || taken < level/float64(len(guards))):
				found = append(found, loss)
			case !on.Noisy || look == 2:
			case look == 0 && fires, taken < doubtLevel, lost < min(doubtLevel, 2/total):
				doubtful = append(doubtful, g)
			}
		}
		guards = doubtful
	}
	return found, nil
}

// firstLook is how often each case is asked at first: more often where there are few.
func (plan *Plan) firstLook(guards []guard) int {
	cases := 0
	for _, g := range guards {
		cases += len(g.cases)
	}
	return max(plan.Run.Repeat, min(lookTrials/max(cases, 1), mostRepeats/2))
}
